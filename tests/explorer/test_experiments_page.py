"""The Experiments page and its tables."""

import io

import numpy as np
import pandas as pd
import pytest

from core.study import tables
from core.study.results import Results
from explorer.exports import study_tables
from explorer.pages.experiments import PARTS
from explorer.pages.experiments.study_list import STORED
from tests.explorer.test_lab import click
from tests.explorer.test_pages import open_page


@pytest.fixture(scope="module")
def stored():
    return Results.of(STORED)


def test_ours_stands_beside_the_published_figure_and_never_in_its_place(stored):
    figures = tables.by_method(stored, "logistic", "subset_loss")
    folds = stored.folds.query("dataset == 'yeast' and noise == 0 and method == 'greedy'")
    ours = 100 * np.average(folds["subset_loss"], weights=folds["rows"])
    settings = {"protocol": "quick"}
    shown = study_tables.shown(figures, "{:.2f}")
    assert shown.loc["yeast", "greedy"] == f"{ours:.2f} (79.77)"
    assert "(" not in shown.loc["solar-flare", "greedy"]
    line = pd.read_csv(io.StringIO(study_tables.csv(figures, settings)), index_col=0).loc["yeast"]
    assert line[["greedy", "greedy (published)", "protocol"]].tolist() == [
        pytest.approx(ours),
        79.77,
        "quick",
    ]
    assert "(79.77)" in study_tables.latex(stored, "Loss", figures, "{:.2f}", settings)
    nodes = study_tables.latex(
        stored, "Nodes", tables.by_method(stored, "logistic", "nodes"), "{}", settings
    )
    assert nodes.startswith("% Nodes; protocol quick.")
    assert "& Uniform-cost & $h_{nl}^{1}$ &" in nodes
    assert tables.by_method(stored, "logistic", "subset_loss", 0.1).paper.isna().all(axis=None)
    assert tables.significance(stored, "logistic").paper.isna().all(axis=None)


def test_the_page_opens_on_the_stored_study_with_every_part(stored):
    app = open_page("experiments")
    assert (stored.missing, list(app.warning)) == (0, [])
    assert any("Made by ` pcc-explorer study yeast" in caption.value for caption in app.caption)
    for part, charts in zip(PARTS, (0, 2, 2, 1), strict=True):
        app.segmented_control[0].set_value(part).run()
        assert (list(app.exception), len(app.get("plotly_chart"))) == ([], charts)


def test_the_menu_of_methods_is_in_plain_words():
    options = open_page("experiments", data="xor").multiselect[2].options
    assert "IDA* with best path, 2 levels" in options
    assert [option for option in options if "h_" in option and "h = " not in option] == []


def test_a_study_runs_from_the_page():
    app = open_page("experiments")
    app.multiselect[0].set_value(["xor"])
    click(app, "Run")
    assert (app.segmented_control[0].value, list(app.warning)) == ("Your run", [])
    app.segmented_control[0].set_value("The stored study").run()
    app.selectbox[2].set_value("none")
    click(app, "Run")
    assert app.segmented_control[0].value == "Your run"
    assert any("binary relevance" in text.value for text in app.markdown)
    app.multiselect[1].set_value(["forest"])
    app.selectbox[0].set_value("paper")
    click(app, "Run")
    assert "not forest" in app.warning[0].value


def test_a_study_starts_from_the_data_and_the_heuristic_on_screen():
    app = open_page("experiments", data="xor", method="astar:formula:greedy")
    click(app, "Run")
    assert app.segmented_control[0].value == "Your run"
    nodes = app.get("html")[2].proto.body
    assert ("h = greedy" in nodes, "xor" in nodes, "yeast" in nodes) == (True, True, False)
