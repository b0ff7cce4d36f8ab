"""Smoke tests in Firefox, and in WebKit, which is Safari's engine. Chromium tests the details.

On a busy machine WebKitGTK needs over a minute to start the site's Python, so Firefox tests that.
"""

import pytest
from selenium.common import (
    JavascriptException,
    NoSuchFrameException,
    StaleElementReferenceException,
)
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

import explorer
from benchmarks import harness
from core import audit
from core.searching.prefixes import spell
from core.searching.tree_text import parse_tree
from core.sources.fair_trees import random_tree

TREE = parse_tree("0.6_0.8_0.6_0.9_0.6_0.9_0.5")
# In the app, the player is inside a shadow root.
_ALL = """const all = (root, selector) => [
  ...root.querySelectorAll(selector),
  ...[...root.querySelectorAll("*")].flatMap(({ shadowRoot: it }) => (it ? all(it, selector) : [])),
];
const found = all(document, arguments[0]).filter((it) => it.checkVisibility());
return found.filter((it) => it.textContent.includes(arguments[1]));"""


@pytest.fixture(scope="module", params=["firefox", "webkit"])
def driver(request):
    if request.param == "firefox":
        yield request.getfixturevalue("firefox")
        return
    if not harness.WEBKIT_DRIVER:
        pytest.skip("There is no WebKit: install webkit2gtk-driver and xvfb.")
    with harness.webkit() as driver:
        yield driver


def find(driver, selector, text=""):
    """The first visible element that matches and has that text, once there is one."""
    unloading = [NoSuchFrameException, JavascriptException]  # in WebKit, and in Firefox
    redrawn = StaleElementReferenceException  # the player replaces its nodes as it fits the window
    wait = WebDriverWait(driver, harness.START_SECONDS, 0.1, [*unloading, redrawn])
    found = wait.until(lambda _: driver.execute_script(_ALL, selector, text), f"{selector} {text}")
    return found[0]


def write(driver, code):
    """Key by key, so the editor does the indenting."""
    box = find(driver, '[role="textbox"][aria-label="Heuristic"]')
    box.click()
    ActionChains(driver).key_down(Keys.CONTROL).send_keys("a").key_up(Keys.CONTROL).perform()
    ActionChains(driver).send_keys(code.replace("\n", Keys.ENTER)).perform()


def test_the_one_file_player(driver, tmp_path):
    explorer.show(TREE).save(path := tmp_path / "run.html")
    driver.get(path.as_uri())
    assert find(driver, '.node[data-state="answer"]').get_attribute("data-prefix") == "101"
    ActionChains(driver).send_keys(Keys.HOME, Keys.RIGHT, Keys.RIGHT).perform()
    current = find(driver, '.node[data-state="current"][data-prefix="1"]')
    assert driver.execute_script("return arguments[0].getBoundingClientRect().width", current) > 40


def test_the_index_leads_through_a_lesson(driver, site):
    driver.get(site)
    find(driver, "a", "Start the first lesson").click()
    find(driver, ".lesson button", "Next").click()
    find(driver, ".lesson nav", "2 of")
    driver.get(f"{site}lesson-tree.html?slide=last")
    find(driver, "button", "Next lesson").click()
    find(driver, "h1", "2. Epsilon and beam")
    find(driver, ".tree .node")
    driver.back()
    # The page may be drawn again just after it comes back, which replaces the button.
    again = WebDriverWait(driver, harness.START_SECONDS, 0.1, [StaleElementReferenceException])
    again.until(lambda _: find(driver, "button", "Next lesson").click() or True)
    find(driver, "h1", "2. Epsilon and beam")


def test_an_exercise(firefox, site):
    firefox.get(f"{site}exercise.html?method=greedy&seed=7")
    find(firefox, ".task input")
    boxes = firefox.find_elements(By.CSS_SELECTOR, ".task input")
    for box, edge in zip(boxes, random_tree(7).probabilities(()), strict=True):
        box.send_keys(f"{edge:.2f}")
    find(firefox, "button", "Check").click()
    find(firefox, '.feedback [data-right="true"]')
    assert not firefox.find_elements(By.CSS_SELECTOR, '[data-right="false"]')


def test_the_playground(firefox, site):
    firefox.get(f"{site}playground.html")
    write(firefox, "def h(tree, prefix):\nprint('begun')\nwhile True: pass")
    find(firefox, ".desk button", "Search").click()
    find(firefox, ".desk pre", "begun")
    find(firefox, "button", "Stop").click()
    find(firefox, ".fault", "Stopped.")

    write(firefox, "def h(tree, prefix):\nreturn 0.9 * h_nl(tree, prefix, 2)")
    find(firefox, ".desk button", "Audit").click()
    find(firefox, ".player .badge", "Inadmissible")
    lines = firefox.find_elements(By.CSS_SELECTOR, "[data-violation]")
    expected = [spell(check.prefix) for check in audit(TREE, "0.9 * h_nl(2)").violations]
    assert [line.get_attribute("data-violation") for line in lines] == expected
    firefox.refresh()
    find(firefox, '[role="textbox"]', "0.9 * h_nl")


@pytest.mark.parametrize(
    ("path", "part"),
    [
        ("", ".tree .node"),
        ("compare", ".pane + .pane .node"),
        ("lab", "[data-standing]"),
        ("lessons", ".lesson"),
        ("chains", ".answers svg"),
        ("experiments", "table.figures"),
        ("data", ".js-plotly-plot"),
        ("trace", '[data-testid="stFileUploader"]'),
    ],
)
def test_a_page_of_the_app_opens(firefox, url, path, part):
    firefox.get(f"{url}/{path}")
    find(firefox, part)
    find(firefox, '[data-test-script-state="notRunning"]')
    faults = '[data-testid="stException"], [data-testid="stAlertContentError"], [role="dialog"]'
    assert [fault.text for fault in firefox.execute_script(_ALL, faults, "")] == []


def test_explore_plays(driver, url):
    driver.get(f"{url}/?data=paper-tree&step=3")
    find(driver, '.node[data-state="current"][data-prefix="10"]')
    find(driver, ".player button", "Play").click()
    find(driver, '.tree .node[data-state="answer"][data-prefix="101"]', "0.216")


def test_the_chart_lies_over_its_place_in_the_player(driver, url):
    driver.get(f"{url}/?data=paper-tree")
    find(driver, ".timing .cursor")
    chart = find(driver, ".st-key-timing .js-plotly-plot")
    assert chart.rect == pytest.approx(find(driver, ".timing").rect, abs=1)
