"""The row on which the user's own data opens."""

import math

import pandas as pd
import pytest

from core import load_dataset, search
from core.sources.kinds.data_set import DataSource
from explorer import tree_from_link
from tests.explorer.test_own_data import launch
from tests.explorer.test_pages import open_page, view_of


@pytest.fixture
def flags(tmp_path):
    """For a file with some of yeast's rows and labels. Greedy is right on its first row."""
    data = load_dataset("yeast")
    table = pd.concat([pd.DataFrame(data.X[:300, :8]), pd.DataFrame(data.Y[:300, :5])], axis=1)
    table.to_csv(tmp_path / "genes.csv", header=list("abcdefghijklm"), index=False)
    return "--data", str(tmp_path / "genes.csv"), "--labels", "last:5"


def greedy_misses(view, workspace):
    problem = DataSource("genes").open(workspace)
    tree = problem.tree(problem.held_out[0] if view.row is None else view.row)
    assert view.row is None or view.row in problem.held_out
    return not math.isclose(
        search(tree, "greedy").probability, search(tree, "exhaustive").probability
    )


@pytest.mark.parametrize("page", ["explore", "compare", "lab"])
def test_the_data_named_at_launch_opens_where_greedy_goes_wrong(flags, page):
    workspace = launch(*flags)
    assert greedy_misses(view_of(open_page(page, workspace)), workspace)


def test_so_does_data_from_the_picker(flags):
    workspace = launch(*flags)
    app = open_page("explore", workspace, data="paper-tree")
    app.selectbox("data").set_value("genes").run()
    assert greedy_misses(view_of(app), workspace)


@pytest.mark.parametrize("link", [{"data": "genes"}, {"step": "1"}])
def test_a_link_without_a_row_means_the_first(flags, link):
    workspace = launch(*flags)
    view = view_of(open_page("explore", workspace, **link))
    assert (view.data, view.row, greedy_misses(view, workspace)) == ("genes", None, False)


def test_the_bare_address_gives_python_the_same_row(flags):
    row = view_of(open_page("explore", launch(*flags))).row
    bare, named = (tree_from_link(link, flags) for link in ("/", f"/?row={row}"))
    assert bare.linear == named.linear != tree_from_link("/?data=genes", flags).linear
