"""The site and the one-file player in Firefox. The details are tested in Chromium."""

from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

import explorer
from benchmarks.harness import START_SECONDS
from core import audit
from core.data.own_tree import parse_tree
from core.data.random_tree import random_tree
from core.search.prefixes import spell

TREE = parse_tree("0.6_0.8_0.6_0.9_0.6_0.9_0.5")


def find(firefox, selector, text=""):
    """The first such element with that text, once there is one."""
    script = """return [...document.querySelectorAll(arguments[0])]
        .find((it) => it.checkVisibility() && it.textContent.includes(arguments[1]))"""
    wait = WebDriverWait(firefox, START_SECONDS, poll_frequency=0.1)
    return wait.until(
        lambda _: firefox.execute_script(script, selector, text), f"{selector} {text}"
    )


def write(firefox, code):
    """Key by key, so the editor does the indenting."""
    box = find(firefox, '[role="textbox"][aria-label="Heuristic"]')
    box.click()
    ActionChains(firefox).key_down(Keys.CONTROL).send_keys("a").key_up(Keys.CONTROL).perform()
    ActionChains(firefox).send_keys(code.replace("\n", Keys.ENTER)).perform()


def test_the_one_file_player(firefox, tmp_path):
    explorer.show(TREE).save(path := tmp_path / "run.html")
    firefox.get(path.as_uri())
    assert find(firefox, '.node[data-state="answer"]').get_attribute("data-prefix") == "101"
    ActionChains(firefox).send_keys(Keys.HOME, Keys.RIGHT, Keys.RIGHT).perform()
    assert find(firefox, '.node[data-state="current"][data-prefix="1"]').size["width"] > 40


def test_the_index_leads_through_a_lesson(firefox, site):
    firefox.get(site)
    find(firefox, "a", "Start the first lesson").click()
    find(firefox, ".lesson button", "Next").click()
    find(firefox, ".lesson nav", "2 of")
    firefox.get(f"{site}lesson-tree.html?slide=last")
    find(firefox, "button", "Next lesson").click()
    find(firefox, "h1", "2. Epsilon and beam")
    find(firefox, ".tree .node")
    firefox.back()
    find(firefox, "button", "Next lesson").click()
    find(firefox, "h1", "2. Epsilon and beam")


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
