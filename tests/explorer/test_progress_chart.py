"""The chart of nodes against time, and the part below the player, as a page draws them."""

import json

import pytest

from core.catalogue import KINDS
from core.study.timeline import timeline
from explorer.searches import SingleSearch
from explorer.view import View
from tests.explorer.test_pages import open_page
from tests.sources import opened


def lines(app):
    figures = [json.loads(chart.proto.spec) for chart in app.get("plotly_chart")]
    [figure] = [figure for figure in figures if "search" in figure["layout"].get("meta", {})]
    return figure["data"]


@pytest.mark.parametrize("method", [kind.default for kind in KINDS])
def test_the_chart_ends_at_the_players_last_step(method):
    view = View.of(data="paper-tree", method=method, seed=3)
    shown = SingleSearch(view, opened(view.source))
    [line] = lines(open_page(data="paper-tree", method=method, seed="3"))
    assert line["customdata"][-1] == shown.scene()["steps"][-1]
    assert line["y"][-1] == shown.trace().result.nodes


def test_a_long_search_is_timed_to_its_end_once_and_then_remembered(monkeypatch):
    finished = []

    def too_long_to_be_quick(*arguments):
        if arguments[-1] < float("inf"):
            return None
        finished.append(timeline(*arguments))
        return finished[-1]

    monkeypatch.setattr("explorer.widgets.progress_chart.timeline", too_long_to_be_quick)
    app = open_page(data="paper-tree", method="greedy", seed="5150")
    [line] = lines(app.run())
    assert [line["y"]] == [measured.nodes for measured in finished]


def test_a_link_to_a_part_that_is_not_there_says_so():
    app = open_page(data="paper-tree", method="greedy")
    app.query_params["part"] = "rows"
    app.run()
    assert app.segmented_control("explore-part").value == "Why, and why not"
    assert any("part was ignored" in caption.value for caption in app.caption)
