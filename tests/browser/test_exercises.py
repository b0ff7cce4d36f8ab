"""The exercises, as a student does them."""

import csv

from playwright.sync_api import expect

from explorer.cli.main import main
from tests.browser.parts import button, node, type_into
from tests.browser.test_teaching import download
from tests.explorer.test_exercises import A_STAR


def work(page, answers):
    """By keyboard alone for the numbers: each box has the focus when its turn comes."""
    keys = list(answers)
    for key, following in zip(keys, [*keys[1:], "visit"], strict=True):
        if key[0] not in "ghe":
            prompt = "answer" if key == "answer" else f"step {key.split()[1]}"
            choice = answers[key].replace("stop", "None: it stops")
            button(page.get_by_role("group", name=prompt), choice).press("Enter")
            continue
        box = page.get_by_label(key.replace(" ", " at "), exact=True)
        if key == "g 0":
            box.focus()
        expect(box).to_be_focused()
        page.keyboard.type(answers[key])
        page.keyboard.press("Tab" if following[0] in "ghe" else "Enter")


def test_the_app_goes_on_after_a_mistake_and_a_reload(visit):
    page = visit("/lessons?lesson=be-the-algorithm&seed=3")
    task, answers = page.get_by_role("region", name="Exercise"), list(A_STAR.items())
    expect(node(page, "1")).not_to_contain_text("0.81")
    work(page, dict(answers[:6]))
    expect(node(page, "1")).to_contain_text("0.81")
    node(page, "0").click()
    expect(task).to_contain_text("went by g instead of e")
    page.reload()
    page.get_by_label("g at 10", exact=True).focus()
    work(page, dict(answers[7:]))
    expect(task).to_contain_text("You scored 18 of 19")
    button(page, "Watch the model answer").click()
    button(page, "Step forward").click()
    expect(node(page, "1")).to_have_attribute("data-state", "current")
    button(page, "Back to the exercise").click()
    button(page, "Another tree").click()
    expect(page.get_by_label("g at 0", exact=True)).to_be_visible()
    page.wait_for_url(lambda url: "seed=" in url and not url.endswith("seed=3"))


def test_a_heuristic_is_broken_by_changing_edges(visit):
    page = visit("/lessons?lesson=break-the-heuristic")
    task = page.get_by_role("region", name="Exercise")
    type_into(page, "Below the root", "2")
    expect(task).to_contain_text("give a number from 0 to 1")
    for name, edge in {"the root": "0,45", "0": "0.55", "00": "1", "01": "0.5"}.items():
        type_into(page, f"Below {name}", edge)
    expect(task).to_contain_text("Not yet")
    type_into(page, "Below 1", "0.6")
    expect(task).to_contain_text("You broke it. A* answers 111 with 0.216, but 001 has 0.248")


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_homework_from_the_link_to_the_mark(site, visit_site, tmp_path):
    roster, week, handed_in = tmp_path / "roster.csv", tmp_path / "week", tmp_path / "in"
    roster.write_text("name\nZoë <b> & Co\nNobody Yet\n", encoding="utf-8")
    flags = ["--students", roster, "--seed", 3, "--site", site, "--out", week]
    assert main(["exercise", *map(str, flags)]) == 0
    page = visit_site(rows(week / "links.csv")[0]["link"].removeprefix(site), size=(390, 844))
    expect(page.get_by_text("homework for Zoë <b> & Co")).to_be_visible(timeout=60_000)
    work(page, A_STAR | {"g 10": "1.3"})
    expect(page.get_by_role("region", name="Exercise")).to_contain_text("You scored 18 of 19")
    button(page, "Another tree").click()
    button(page, "Skip the blanks").dblclick()  # the second click falls on the next question
    expect(page.get_by_text("0 of 6 right")).to_be_visible()
    page.go_back()
    download(page, "Save my answers", handed_in / "saved.json")

    assert main(["mark", str(week), str(handed_in)]) == 0
    marked, missing = rows(week / "marks.csv")
    assert (marked["points"], marked["out of"], missing["status"]) == ("18", "19", "missing")
    assert marked["first mistake"] == (
        "g at 10 is 0.4 × 0.9 = 0.36, not 1.3. Probably added instead of multiplying."
    )
