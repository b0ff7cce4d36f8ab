"""The player in somebody's own slides: a real deck of reveal.js, opened from the disk, offline."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

import explorer
from benchmarks.harness import served
from core import TableTree, audit
from explorer.exports import page as exported
from explorer.exports.embedding import snippet
from explorer.lessons.source import lesson_files
from explorer.player import assets
from tests.browser.parts import TEXT_SIZES, button, node, slider
from tests.browser.test_teaching import download
from tests.needs import need
from tests.oracle import PAPER
from tests.scenes import lesson_with_markup

ROOT = Path(__file__).parents[2]
REVEAL = ROOT / "node_modules/reveal.js/dist"
DECK = """<!doctype html><link rel="stylesheet" href="reveal.css">
<div class="reveal"><div class="slides">{}</div></div>
<script src="reveal.js"></script><script>Reveal.initialize({{transition: "none"}})</script>"""
NOTES = '<script src="notes.js"></script><script>Reveal.initialize({plugins: [RevealNotes], '
SCRIPT = f"<script>{assets.deck_script()}</script>"


def frame(address, attribute="src", width=960):
    return f'<iframe {attribute}="{address}" width="{width}" height="540"></iframe>'


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    need(REVEAL.exists(), "There is no reveal.js: make node_modules.")
    folder = tmp_path_factory.mktemp("talk")
    for name in ("reveal.js", "reveal.css"):
        shutil.copy(REVEAL / name, folder)
    explorer.show(TableTree(PAPER)).save(folder / "search.html")
    explorer.show(audit(TableTree(PAPER), "greedy")).save(folder / "audit.html")
    lesson = lesson_with_markup(lesson_files(None)["astar"])
    (folder / "lesson.html").write_text(exported.html("A*", {"lesson": lesson}), encoding="utf-8")
    return folder


@pytest.fixture
def open_file(browser, folder):
    context = browser.new_context(offline=True, reduced_motion="reduce")
    errors = []

    def opened(address, size=(1280, 720)):
        page = context.new_page()
        page.on("pageerror", errors.append)
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.goto(f"{folder.as_uri()}/{address}")
        return page

    yield opened
    context.close()
    assert errors == []


@pytest.fixture
def deck(folder, open_file):
    def opened(*slides, at=""):
        sections = "".join(f"<section>{it}</section>" for it in ("Before", *slides, "After"))
        (folder / "deck.html").write_text(DECK.format(sections), encoding="utf-8")
        page = open_file(f"deck.html{at}")
        page.wait_for_selector(".reveal.ready")
        return page

    return opened


def player(page, number=0):
    return page.frame_locator("iframe").nth(number)


def assert_on_slide(page, number):
    page.wait_for_function(f"Reveal.getIndices().h === {number}")
    # A player is known to the deck once it has answered.
    page.wait_for_function(
        """[...Reveal.getCurrentSlide().querySelectorAll("iframe:not([title=other])")]
        .every((frame) => pccPlayers.has(frame.contentWindow))"""
    )


def step_through(page, key, steps, number=0):
    for step in steps:
        page.keyboard.press(key)
        expect(slider(player(page, number))).to_have_value(str(step))


@pytest.mark.parametrize("lazy", [False, True])
def test_a_clicker_leads_into_a_search_through_it_and_out_again(deck, lazy):
    pasted = snippet("search.html", 0)
    page = deck(pasted.replace(" src=", " data-src=") if lazy else pasted)
    page.keyboard.press("PageDown")
    assert_on_slide(page, 1)
    expect(slider(player(page))).to_have_value("0")
    step_through(page, "PageDown", [1, 2, 3, 4])
    expect(node(player(page), "101")).to_have_attribute("data-state", "answer")
    assert_on_slide(page, 1)
    page.keyboard.press("PageDown")
    assert_on_slide(page, 2)
    page.keyboard.press("PageUp")
    assert_on_slide(page, 1)
    expect(slider(player(page))).to_have_value("4")
    step_through(page, "PageUp", [3, 2, 1, 0])
    assert_on_slide(page, 1)
    page.keyboard.press("PageUp")
    assert_on_slide(page, 0)


def test_coming_from_behind_it_is_at_its_end(deck):
    page = deck(snippet("search.html", 0), at="#/2")
    step_through(page, "PageUp", [4, 3])


def test_a_click_in_the_player_leaves_the_keys_with_the_deck(deck):
    page = deck(snippet("search.html", 2), at="#/1")
    assert_on_slide(page, 1)
    button(player(page), "Step forward").click()
    expect(slider(player(page))).to_have_value("3")
    for paused in ("true", "false"):
        page.keyboard.press("b")
        page.wait_for_function(f"Reveal.isPaused() === {paused}")
    step_through(page, "ArrowRight", [4])
    page.keyboard.press("PageDown")
    assert_on_slide(page, 2)


def test_without_the_script_it_gives_the_clicker_back_after_its_last_step(deck):
    page = deck(frame("search.html?embed=1&step=2"), at="#/1")
    button(player(page), "Step forward").click()
    step_through(page, "PageDown", [4, 4])
    page.wait_for_function("document.activeElement === document.body")
    page.keyboard.press("PageDown")
    page.wait_for_function("Reveal.getIndices().h === 2")


def test_several_players_take_their_turns_and_nothing_else_holds_the_deck_up(deck):
    two = [frame(f"search.html?embed=1&{it}", width=440) for it in ("from=1&to=2", "from=3")]
    missing = '<iframe title="other" src="gone.html?embed=1"></iframe>'
    lesson = frame("lesson.html?embed=1&from=2&to=3")
    page = deck("".join(two) + SCRIPT, missing, lesson + SCRIPT)
    page.keyboard.press("PageDown")  # the lesson has not taken the focus
    assert_on_slide(page, 1)
    step_through(page, "PageDown", [2])
    expect(slider(player(page, 1))).to_have_value("3")
    step_through(page, "PageDown", [4], number=1)
    expect(slider(player(page))).to_have_value("2")
    for slide in (2, 3):
        page.keyboard.press("PageDown")
        assert_on_slide(page, slide)
    title = player(page, 3).locator(".lesson h2")
    expect(title).to_have_text("A bound on the rest")
    page.keyboard.press("PageDown")
    expect(title).to_have_text("A* ranks by e")
    step_through(page, "PageDown", [2, 3, 4], number=3)
    page.keyboard.press("PageDown")
    assert_on_slide(page, 4)


def test_a_player_in_a_fragment_waits_for_it_and_typing_moves_none(deck):
    hidden = f'<input><div class="fragment">{frame("search.html?embed=1")}</div>'
    page = deck(hidden + SCRIPT, at="#/1")
    assert_on_slide(page, 1)
    page.keyboard.press("PageDown")
    expect(page.locator(".fragment.visible")).to_have_count(1)
    page.locator("section > input").press_sequentially("a b")
    expect(page.locator("section > input")).to_have_value("a b")
    page.locator("section > input").blur()
    step_through(page, "PageDown", [1, 2])


def test_the_speaker_view_leads_the_audiences_player(browser, folder):
    shutil.copy(REVEAL / "plugin/notes.js", folder)
    source = DECK.format(f"<section>{snippet('search.html', 2)}</section><section>After</section>")
    source = source.replace("<script>Reveal.initialize({", NOTES)
    (folder / "speaker.html").write_text(source, encoding="utf-8")
    with served(folder) as url, browser.new_page() as page:
        page.goto(f"{url}speaker.html")
        assert_on_slide(page, 0)
        with page.expect_popup() as opened:
            page.keyboard.press("s")
        speaker = opened.value
        preview = speaker.locator("#current-slide iframe").element_handle().content_frame()
        preview.wait_for_function("window.Reveal?.isReady() && window.pccPlayers")
        assert_on_slide(preview, 0)
        for step in ("3", "4"):
            speaker.keyboard.press("PageDown")
            expect(slider(player(page))).to_have_value(step)
            expect(slider(player(preview))).to_have_value(step)
        speaker.keyboard.press("PageDown")
        assert_on_slide(page, 1)
        assert_on_slide(preview, 1)


def test_a_formula_that_is_too_wide_is_made_to_fit(folder, open_file):
    terms = " + ".join(rf"\mathbf{{y}}_{{{n}}}" for n in range(20))
    text = f"# A\ngoal: B\n## C\nshow: /\n$$ {terms} $$\n\n- So ${terms}$."
    (folder / "wide.md").write_text(text, encoding="utf-8")
    lesson = lesson_with_markup(folder / "wide.md")
    (folder / "wide.html").write_text(exported.html("A", {"lesson": lesson}), encoding="utf-8")
    page = open_file("wide.html?embed=1", size=(960, 540))
    banner = page.locator(".lesson").bounding_box()
    expect(page.locator("msub")).to_have_count(40)
    for box in (term.bounding_box() for term in page.locator("msub").all()):
        assert banner["x"] < box["x"] < box["x"] + box["width"] < banner["x"] + banner["width"]


def test_the_messages(folder, open_file):
    listen = "<script>heard = []; onmessage = ({ data }) => heard.push(data)</script>"
    frames = frame("search.html?embed=1&step=1&to=3") + "<iframe srcdoc='other'></iframe>"
    (folder / "page.html").write_text(listen + frames, encoding="utf-8")
    page = open_file("page.html")

    def answer_to(*messages):
        page.evaluate("(all) => all.forEach((it) => frames[0].postMessage(it, '*'))", messages)
        page.wait_for_function("heard.length")
        return page.evaluate("heard.splice(0)")

    page.wait_for_function("heard.length === 2")
    assert answer_to() == [{"pcc": "at", "step": 1}, {"pcc": "ready"}]
    assert answer_to({"pcc": "end"}) == [{"pcc": "at", "step": 3}]
    assert answer_to({"pcc": "next"}) == [{"pcc": "next"}]
    assert answer_to({"pcc": "step", "step": -7}) == [{"pcc": "at", "step": 0}]
    assert answer_to({"pcc": "previous"}) == [{"pcc": "previous"}]
    assert answer_to({"pcc": "start"}) == [{"pcc": "at", "step": 1}]
    page.frames[2].evaluate("parent.frames[0].postMessage({ pcc: 'end' }, '*')")  # not its page
    nonsense = [None, "next", {"pcc": "constructor"}, {"pcc": "step", "step": "3"}]
    assert answer_to(*nonsense, {"pcc": "next"}) == [{"pcc": "at", "step": 2}]


def test_the_bare_player_is_legible_in_a_small_frame(open_file):
    page = open_file("search.html?embed=1&step=2", size=(960, 540))
    expect(node(page, "1")).to_have_attribute("data-state", "current")
    numbers = page.locator(".tree :is(.value, .label text)")
    expect(page.locator(".tree .label")).to_have_count(14)
    assert min(numbers.evaluate_all(TEXT_SIZES)) >= 14
    assert page.locator(".controls").bounding_box()["height"] < 36
    assert page.evaluate("document.documentElement.scrollHeight") == 540
    assert page.locator("button:visible").count() == 3
    expect(page.locator(".sentence")).to_contain_text("Visited 1")
    expect(page.locator(".headline, .panel, footer").locator("visible=true")).to_have_count(0)


def test_the_address_names_the_step_of_the_whole_player_too(open_file):
    page = open_file("search.html?step=2")
    expect(slider(page)).to_have_value("2")
    expect(page.locator(".headline")).not_to_contain_text("chain")


def test_an_audit_and_a_story_embed_too(open_file, visit_site):
    page = open_file("audit.html?embed=1", size=(960, 540))
    expect(page.locator(".headline")).to_contain_text("Inadmissible")
    expect(page.locator(".sentence")).to_contain_text("Node 1. Too low.")
    story = visit_site("story-a-wet-week.html?embed=1&step=3", size=(960, 540))
    expect(slider(story)).to_have_value("3")
    expect(story.get_by_role("navigation", name="Site")).to_be_hidden()
    assert story.evaluate("document.documentElement.scrollHeight") == 540


def test_a_lesson_draws_its_proof(open_file):
    page = open_file("lesson.html?slide=last")
    expect(page.locator(".lesson strong")).to_have_text("Theorem.")
    expect(page.locator(".lesson ol > li")).to_have_count(3)
    letter, star = (it.bounding_box() for it in page.locator(".lesson msup > *").all()[:2])
    assert star["y"] + star["height"] < letter["y"] + letter["height"] - 2


def test_export_offers_the_snippet_and_every_step(visit, tmp_path):
    page = visit("/?data=paper-tree&step=2")
    button(page, "Export").click()
    with page.expect_download() as started:
        button(page, "HTML player").click()
    page.get_by_text("Put the player into your slides").click()
    code = page.get_by_role("dialog").locator("code").last
    expect(code).to_contain_text("Reveal")
    assert code.text_content().strip() == snippet(started.value.suggested_filename, 2).strip()
    overlays = download(page, "Beamer overlays", tmp_path / "a.tikz").read_text("utf-8")
    assert re.findall(r"step (\d)", overlays) == list("01234")
    assert download(page, "A page for each", tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


def test_the_manual_has_the_same_script():
    assert assets.deck_script() in (ROOT / "docs/reference/embedding.md").read_text("utf-8")
