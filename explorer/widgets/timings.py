"""Measurements below the player, and their charts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import pandas as pd
import streamlit as st

from core.catalogue import GRAPH_LINEUP, LINEUP
from core.heuristics.bounds import all_monotone
from core.searching.budget import Budget
from core.searching.method import Method, run_search
from core.sources.problem import Problem
from core.sources.questions import Asked
from core.study.measure import Measurements, measure
from explorer.charts import timings as charts
from explorer.scene.notation import counted, not_comparable
from explorer.searches import PageSearch
from explorer.view import View
from explorer.widgets.cache import on_request, remembered
from explorer.widgets.charts import chart
from explorer.widgets.player import optimum_of
from explorer.widgets.session import session
from explorer.widgets.text import plain, say_left_out
from explorer.widgets.workspace import catalogue

SWEPT_HEURISTICS = ("h_nl", "h_l", "h_flip")
SWEPT_DEPTHS = range(7)
# Over many rows, one slow method would hold up all the others.
MANY_ROWS_NODES = 10_000
# With a nonlinear model a node costs about five times as much, so fewer nodes already take long.
NONLINEAR_NODES = 200

TIMES = "Times are the median of a few runs on this machine, with the row’s set-up included."


def all_methods_on_row(shown: PageSearch) -> None:
    view = shown.view
    outline = shown.tree.outline
    subject = "graph" if outline.graph else "prompt" if outline.running_text else "row"
    st.markdown(f"**All methods on this {subject}**")
    lineup = GRAPH_LINEUP if outline.graph and outline.graph.log_h else LINEUP
    if measured := _on_row(shown, _distinct(*lineup, view.method), "Time all methods"):
        chart(charts.nodes_against_time(measured.summary(), [catalogue().method(view.method).name]))
        _explain(measured, f"A hollow marker did not reach a known optimum. {TIMES}")


def depth_sweep(shown: PageSearch) -> None:
    depths = SWEPT_DEPTHS[: shown.tree.depth + 1]
    methods = [catalogue().method(f"astar:{h}:{d}") for h in SWEPT_HEURISTICS for d in depths]
    if measured := _on_row(shown, methods, "Sweep over d"):
        chart(charts.depth_sweep(measured.table))
        _explain(measured, f"At d = 0 each is uniform-cost search. {TIMES}")


def all_methods_on_rows(problem: Problem, view: View, count: int) -> None:
    rows = problem.held_out[:count]
    methods = _distinct(*LINEUP, view.versus, view.method)
    usual = problem.tree(rows[0]).budget
    budget = replace(usual, nodes=min(usual.nodes, MANY_ROWS_NODES))
    hard = problem.instant and _is_hard(problem, view, budget)
    key = view.source, tuple(rows)
    if measured := _measured(key, problem, view, rows, methods, budget, "Time all methods", hard):
        summary = measured.summary()
        st.html(f"<p>{charts.markup(charts.against_uniform_cost(summary))}</p>")
        by_noise = _noise_so_far(view, count, summary)
        if len(by_noise) > 1:
            chart(charts.noise_sweep(by_noise))
        chart(charts.bars(summary))
        for title in summary[summary["evaluations"].isna()]["title"]:
            st.caption(plain(not_comparable(title)))
        chosen = [catalogue().method(name).name for name in (view.versus, view.method)]
        chart(charts.nodes_against_time(summary, chosen))
        hollow = "A hollow marker did not reach a known optimum on every row."
        _explain(measured, f"Means over {counted(len(rows), 'row')}. {hollow} {TIMES}")


def _is_hard(problem: Problem, view: View, budget: Budget) -> bool:
    """Whether timing many rows would take minutes, judged by uniform-cost search on the first."""
    tree = problem.tree(problem.held_out[0])
    uniform_cost = catalogue().method("uniform-cost")
    result = remembered(("blind", view.source), lambda _: run_search(tree, uniform_cost, budget)[0])
    if result.exhausted_budget:
        return True
    return result.nodes > NONLINEAR_NODES and not all_monotone(tree)


@dataclass
class _NoiseTried:
    rows: object = None
    summaries: dict[float, pd.DataFrame] = field(default_factory=dict)


def _noise_so_far(view: View, count: int, summary: pd.DataFrame) -> dict[float, pd.DataFrame]:
    """The summary for each level of noise that this visitor has tried on these rows."""
    tried = session().own(_NoiseTried)
    settings = view.values()
    noise = settings.pop("noise", 0.0)
    of_source = {"data", *view.source.parameters()}
    source_settings = {name: value for name, value in settings.items() if name in of_source}
    rows = source_settings, count
    if tried.rows != rows:
        tried.rows = rows
        tried.summaries = {}
    tried.summaries[noise] = summary
    return tried.summaries


def _distinct(*names: str) -> list[Method]:
    methods = map(catalogue().method, names)
    return list({method.name: method for method in methods}.values())


def _on_row(shown: PageSearch, methods: list[Method], action: str) -> Measurements | None:
    problem, row = shown.row_on_screen.recipe
    # Uniform-cost search visits about 1/p nodes, where p is the optimum's probability. A strict
    # rule makes p tiny.
    tree = shown.tree
    large = tree.outline.conditions and tree.fewest_nodes > MANY_ROWS_NODES
    hard = bool(large) and optimum_of(shown).log_probability < -math.log(MANY_ROWS_NODES)
    return _measured(shown.tree_key, problem, shown.view, [row], methods, tree.budget, action, hard)


def _measured(
    trees: object,
    problem: Problem | Asked,
    view: View,
    rows: Sequence[int],
    methods: list[Method],
    budget: Budget,
    action: str,
    hard: bool = False,
) -> Measurements | None:
    """None while slow work waits for the visitor's click. `trees` is the rows' key in the cache."""
    key = "measure", trees, [method.name for method in methods], budget
    if (hard or not problem.instant) and not on_request(action, key):
        st.caption("This takes a while with this model and data, so it waits until you ask.")
        return None
    return remembered(
        key, lambda progress: measure(problem, rows, methods, budget, view.seed, progress)
    )


def _explain(measured: Measurements, caption: str) -> None:
    st.caption(caption)
    say_left_out(measured.left_out)
    for line in measured.summary().to_dict("records"):
        if line["out_of_budget"]:
            rows = counted(line["out_of_budget"], "row")
            st.caption(
                f"**{plain(line['title'])} ran out of budget** on {rows}, counted as it stood."
            )
    table = measured.table
    if unknown := table[table["optimal"].isna()]["row"].nunique():
        st.caption(
            f"On {counted(unknown, 'row')} the optimum is not known, so none counts as solved."
        )
