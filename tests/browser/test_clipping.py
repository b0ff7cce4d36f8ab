"""A clicker cannot scroll, so no slide of a lesson may cut anything off, at any of its steps."""

import pytest

from benchmarks.harness import settle
from explorer.lessons.source import lesson_files

LAPTOP, FRAME = (1366, 650), (960, 540)

# It presses PageDown to the end of the lesson, and lists what is wrong on the way.
WALK = """async (root, least) => {
  const shows = (it) => it.checkVisibility({ visibilityProperty: true });
  const all = (selector) => [...root.querySelectorAll(selector)].filter(shows);
  const faults = new Set();
  const slides = new Set();
  const note = (fault) => faults.add(`${root.querySelector(".lesson h2").textContent}: ${fault}`);
  const look = () => {
    const boxes = ".lesson, .panel .body, .sentence, .row, .row .fields, .pane > header, .controls";
    for (const box of all(boxes)) {
      const { scrollHeight, clientHeight, scrollWidth, clientWidth } = box;
      const hidden = Math.max(scrollHeight - clientHeight, scrollWidth - clientWidth);
      const { bottom, right } = box.getBoundingClientRect();
      if (hidden > 2 || bottom > innerHeight + 1 || right > innerWidth + 1)
        note(`${box.className || box.localName} is cut off`);
    }
    const subject = root.querySelector("[data-about-panel=true] ~ .panel .body");
    if (subject?.clientHeight < 60) note("no panel");
    // A long trellis is wider than a small view, which moves along it.
    if (all('.tree:not(.trellis) [data-cut="true"]').length) note("a node is cut off");
    for (const text of all(".lesson p, .panel :is(p, td, li, text)")) {
      const size = parseFloat(getComputedStyle(text).fontSize) * (text.getScreenCTM?.().a ?? 1);
      if (size < least) note(`some ${text.localName} has less than ${least} px`);
    }
  };
  for (let before = null; ; ) {
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    look();
    const now = all(".lesson, .counter").map((it) => it.textContent).join();
    slides.add(root.querySelector(".lesson h2").textContent);
    const isOver = now.includes("Lesson finished") && /Step (\\S+) of \\1$/.test(now);
    if (isOver || now === before) return { faults: [...faults], slides: slides.size };
    before = now;
    root.dispatchEvent(new KeyboardEvent("keydown", { key: "PageDown" }));
  }
}"""


def assert_nothing_is_cut_off(page, name, least):
    found = page.locator(".player").evaluate(WALK, least)
    assert found["faults"] == []
    assert found["slides"] == lesson_files(None)[name].read_text("utf-8").count("\n## ")


@pytest.mark.parametrize("name", lesson_files(None))
def test_in_the_app_on_a_laptop(visit, name):
    page = visit(f"/lessons?lesson={name}", size=LAPTOP)
    settle(page)
    assert_nothing_is_cut_off(page, name, least=11)


@pytest.mark.parametrize("name", lesson_files(None))
def test_in_presenter_mode(visit_site, name):
    page = visit_site(f"lesson-{name}.html#present", size=LAPTOP)
    page.evaluate("() => { Element.prototype.requestFullscreen = undefined }")
    assert_nothing_is_cut_off(page, name, least=13)


@pytest.mark.parametrize("name", lesson_files(None))
def test_in_a_frame(visit_site, name):
    assert_nothing_is_cut_off(visit_site(f"lesson-{name}.html?embed=1", size=FRAME), name, least=11)


def test_it_would_notice_a_panel_that_is_cut_off(visit_site):
    page = visit_site("lesson-beyond.html?slide=5", size=LAPTOP)
    page.add_style_tag(content=".reasons li > * { padding-block: 2em }")
    faults = page.locator(".player").evaluate(WALK, 11)["faults"]
    assert "Ask the model for its range: body is cut off" in faults
