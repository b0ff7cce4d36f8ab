"""Orders and structures on the pages and in the commands."""

import json

import pytest

from core.study.folder import Folder
from core.study.results import Results
from explorer.cli.main import main
from explorer.lessons.source import lesson_files
from explorer.pages.chains import PARTS
from tests.explorer.test_pages import open_page
from tests.scenes import lesson_in


def test_every_part_takes_labels_with_classes():
    app = open_page("chains", data="solar-flare")
    for part in [*PARTS, "XOR"]:
        app.segmented_control[0].set_value(part).run()
        assert (list(app.exception), list(app.warning)) == ([], [])
        assert app.get("plotly_chart") or app.get("html")


@pytest.mark.parametrize("page", ["explore", "compare", "lab"])
def test_a_typed_order_and_structure_reach_each_page(page):
    app = open_page(page, data="xor", order="2,0,1", structure="2-0,0-1")
    assert (app.session_state.view.setup.design, list(app.warning)) == (
        {"order": [2, 0, 1], "structure": {0: [2], 1: [0]}},
        [],
    )
    app.selectbox("data").set_value("solar-flare").run()
    assert app.session_state.view.order == "given"


def test_monte_carlos_shares_stand_beside_the_exact_distribution():
    sets, marginals = (
        json.loads(c.proto.spec) for c in open_page(method="mc-mode:2000").get("plotly_chart")[:2]
    )
    exact, drawn = (series["x"] for series in sets["data"])
    assert exact[:2] == pytest.approx([0.216, 0.192])
    assert drawn == pytest.approx(exact, abs=0.03)
    assert marginals["data"][0]["x"][:2] == pytest.approx([0.6, 0.4 * 0.8 + 0.6 * 0.6])


def test_a_study_takes_a_structure(tmp_path):
    losses = []
    for structure in ("none", "full"):
        command = ["study", "xor", "--method", "uniform-cost", "--structure", structure]
        assert main([*command, "--out", str(tmp_path)]) == 0
        results = Results.of(Folder(tmp_path))
        assert results.design["structure"] == structure
        losses.append(results.folds["subset_loss"].mean())
    assert losses[0] > losses[1]


def test_the_xor_lesson_shows_binary_relevance_failing_and_the_chain_not():
    change = lesson_in(lesson_files(None)["xor"])["slides"][2]["variants"]
    assert [variant["text"][-6:] for variant in change[::2]] == ["`100`.", "`101`."]
