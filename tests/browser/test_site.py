"""The published site in Chromium. Python takes seconds to start, so tests share a playground."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks import harness
from core import audit, search
from core.heuristics.formula import Formula
from core.searching.prefixes import spell
from core.searching.tree_text import parse_tree
from explorer.course.site import openings, pyodide
from explorer.course.site.pages import Pages
from explorer.course.site.results import audited
from tests.browser.parts import button, in_state, slider

HEAD = "def heuristic(tree, prefix):\n"
TOO_LOW = HEAD + "    return max(tree.probabilities(prefix)) ** (tree.depth - len(prefix))\n"
ENDLESS = HEAD + "    print('begun')\n    while True:\n        pass\n"
PAPERS = "0.6_0.8_0.6_0.9_0.6_0.9_0.5"


def editor(page):
    return page.get_by_role("textbox", name="Heuristic", exact=True)


def press(page, name, code=None):
    if code is not None:
        editor(page).fill(code)
    button(page, name).click()
    expect(button(page, "Stop")).to_be_hidden(timeout=60_000)


def fault(page):
    return page.locator(".desk .fault:not(:empty)")


def native_violations(tree, code):
    exec(code, names := {})
    return audit(parse_tree(tree), names["heuristic"]).violations


@pytest.fixture(scope="module")
def playground(visit_site):
    return visit_site("playground.html")


def test_lessons_and_stories_play_without_python(visit_site, site):
    page = visit_site("")
    page.get_by_role("link", name="Start the first lesson").click()
    button(page, "Next").click()
    expect(page).to_have_url(f"{site}lesson-tree.html?slide=2")
    page.reload()
    expect(page.get_by_label("Slides")).to_contain_text("2 of")
    page.goto(f"{site}lesson-epsilon-beam.html")
    page.keyboard.press("PageUp")
    button(page, "Next lesson").click()
    expect(page).to_have_url(f"{site}lesson-epsilon-beam.html")

    page.get_by_role("link", name="PCC Explorer").click()
    page.get_by_role("link", name="A wet week").click()
    expect(slider(page)).to_have_value("0")
    page.keyboard.press("End")
    expect(page).to_have_url(re.compile("step=last$"))
    page.reload()
    expect(in_state(page, "answer")).to_have_count(1)
    page.get_by_role("link", name="Playground").click()
    expect(editor(page)).to_contain_text("def heuristic")
    expect(in_state(page, "answer")).to_have_attribute("data-prefix", "101")
    assert not [url for url in page.requested if re.search("pyodide|worker|zip", url)]


def test_from_a_disk_lessons_play_and_the_rest_says_why_not(browser, site_folder):
    with browser.new_page() as page:
        page.goto((site_folder / "lesson-tree.html").as_uri())
        expect(page.locator(".tree .node").first).to_be_visible()
        page.get_by_role("link", name="Playground").click()
        expect(page.locator("main")).to_contain_text("python -m http.server")


def test_one_click_loads_the_tree_on_which_a_lucky_heuristic_fails(playground):
    playground.get_by_label("Tree", exact=True).select_option(PAPERS)
    press(playground, "Audit", TOO_LOW)
    verdict = playground.locator(".headline")
    expect(verdict).to_contain_text("Right by luck")
    button(playground, "Play a counter-example").click()
    expect(verdict).to_contain_text("Inadmissible")
    button(playground, "Back to the tree before").click()
    expect(verdict).to_contain_text("Right by luck")
    expect(playground.get_by_label("Tree", exact=True)).to_have_value(PAPERS)


def test_an_inadmissible_heuristic_has_the_native_violations(playground):
    box = playground.get_by_label("Below 1", exact=True)
    box.fill("0,55")
    press(playground, "Audit", TOO_LOW)
    tree = PAPERS.replace("0.8_0.6", "0.8_0.55")
    expected = native_violations(tree, TOO_LOW)
    lines = playground.locator("[data-violation]").all()
    assert [it.get_attribute("data-violation") for it in lines] == [
        spell(c.prefix) for c in expected
    ]
    assert expected
    for line, check in zip(lines, expected, strict=True):
        shown = map(float, re.findall(r"= ([\d.]*\d)", line.inner_text()))
        assert list(shown) == pytest.approx([check.h, check.h_star], abs=6e-4)
    playground.get_by_role("tab", name="Audit").click()
    expect(playground.locator(".player table.violations tr")).to_have_count(len(expected) + 1)

    box.fill("2")
    press(playground, "Audit")
    expect(box).to_be_focused()
    expect(playground.get_by_label("Result")).to_be_empty()
    playground.get_by_label("Tree", exact=True).first.select_option(PAPERS)


def test_the_browsers_graphviz_draws_what_the_native_one_does(playground):
    press(playground, "Audit", "greedy")
    playground.locator(".player").press("Escape")  # an open node's edges hide the arrows
    scene = audited(parse_tree(PAPERS), Formula("greedy"))["scene"]
    drawn = playground.eval_on_selector_all(
        ".tree path", "all => all.map(p => p.getAttribute('d'))"
    )
    edges = {node["edge"]["path"] for node in scene["tree"]["nodes"][1:]}
    arrows = {arrow["line"] for arrow in scene["panes"][0]["arrows"]}
    assert edges | arrows <= set(drawn)


def test_an_error_marks_its_line(playground):
    press(playground, "Search", HEAD + "    print('<b>', prefix)\n    return 1 / len(prefix)\n")
    expect(fault(playground)).to_contain_text("ZeroDivisionError at the root, in line 3")
    expect(playground.locator(".at-fault")).to_have_text("return 1 / len(prefix)")
    expect(playground.get_by_label("Printed")).to_have_text("<b> ()")
    expect(playground.locator(".outdated")).to_contain_text("before your last change")
    press(playground, "Search", HEAD + "    return heuristic(tree, prefix)\n")
    expect(fault(playground)).to_contain_text("RecursionError")


def test_a_whole_method_by_keyboard_and_no_example_loses_text(playground):
    editor(playground).fill("0.25")
    playground.get_by_label("Example").select_option("own_method.py")
    editor(playground).focus()
    for key in ("Tab", "Tab", "Enter"):  # past the method's menu, to Search
        playground.keyboard.press(key)
    expect(playground.get_by_label("Result")).to_contain_text("my search answered 101")
    playground.get_by_label("Example").select_option(index=0)
    expect(editor(playground)).to_have_text("0.25")


def test_an_endless_loop_is_stopped_and_work_outlasts_a_reload(visit_site):
    page = visit_site("playground.html", size=(390, 700))
    page.clock.install()
    editor(page).fill(ENDLESS)
    button(page, "Search").click()
    page.clock.fast_forward(60_000)  # loading does not count
    expect(page.get_by_label("Printed")).to_have_text("begun", timeout=60_000)
    page.clock.fast_forward(10_000)
    expect(fault(page)).to_contain_text("stopped after 10 seconds")

    page.get_by_label("Labels").select_option("5")
    tree = "_".join(box.input_value() for box in page.locator(".edges input").all())
    press(page, "Search", "h_star")
    best = search(parse_tree(tree), "exhaustive").prefix
    expect(page.get_by_label("Result")).to_contain_text(f"answered {spell(best)}")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390

    editor(page).fill(ENDLESS)
    button(page, "Audit").click()
    expect(page.get_by_label("Printed")).to_have_text("begun")
    button(page, "Stop").click()
    expect(fault(page)).to_have_text("Stopped.")
    page.reload()
    expect(editor(page)).to_contain_text("while True")
    assert "_".join(box.input_value() for box in page.locator(".edges input").all()) == tree
    expect(page.locator(".outdated")).to_contain_text("Press Search")
    expect(button(page, "Stop")).to_be_hidden()


def test_without_storage_or_code_from_a_link(visit_site):
    refuse = "Object.defineProperty(window, 'localStorage', {get() { throw new Error('no'); }})"
    page = visit_site("playground.html?code=0.125&heuristic=0.125#0.125", script=refuse)
    expect(editor(page)).to_contain_text("return max(edges)")
    editor(page).fill("0.25")
    expect(fault(page)).to_contain_text("copy your code")
    for index in (1, 0):
        page.get_by_label("Example").select_option(index=index)
    expect(editor(page)).to_have_text("0.25")
    page.close()


def test_an_exercise_opens_at_once_and_takes_a_plugins_method(visit_site):
    page = visit_site("exercise.html?lesson=be-the-algorithm")
    expect(page.get_by_role("heading", name="Be the algorithm")).to_be_visible()
    expect(page.get_by_role("progressbar", name="Loading Python")).to_be_visible()
    page.get_by_label("Method").select_option("timid")
    expect(page).to_have_url(re.compile("method=timid"), timeout=60_000)


def test_by_default_python_comes_from_the_cdn(browser, site):
    """The test answers in the CDN's place: first with a failure, and then with the npm package."""
    python = pyodide.location(local=False) | {"stamp": "0"}
    content = {"python": python, "playground": openings.playground()}
    html, failing, elsewhere = Pages("0", False).played("Playground", content), True, []

    def answer(route):
        name = route.request.url.removeprefix(pyodide.CDN)
        if name == route.request.url:
            elsewhere.append(name)
            route.abort()
        elif failing and name.endswith(".wasm"):
            route.abort()
        else:
            route.fulfill(path=harness.PYODIDE / name, headers={"access-control-allow-origin": "*"})

    with browser.new_context() as context:
        context.route(lambda url: not url.startswith((site, "blob:")), answer)
        context.route(
            "**/playground.html", lambda it: it.fulfill(body=html, content_type="text/html")
        )
        (page := context.new_page()).goto(f"{site}playground.html")
        press(page, "Audit")
        expect(fault(page)).to_contain_text("Python could not be loaded")
        failing = False
        press(page, "Audit")
        expect(page.get_by_label("Result")).to_contain_text("Admissible on this tree")
    assert elsewhere == []
