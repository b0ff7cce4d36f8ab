"""Plotly figures of an audit. A point's custom data names its node."""

import math
import random
from collections import defaultdict
from collections.abc import Callable, Sequence

import plotly.graph_objects as go

from core.auditing.report import TOLERANCE, Check, Report
from core.searching.prefixes import spell
from explorer.charts.style import GREY, RED, TEAL, as_text, finish
from explorer.scene.notation import Labels
from explorer.scene.numbers import told_apart

POINTS_PER_KIND = 900
_HEIGHT = 380
_LOG_RANGE = math.log(1e100)

Groups = dict[bool, list[Check]]
"""The nodes to plot, by whether they are violations."""


def thinned(report: Report) -> Groups:
    """No more than a browser draws at once: from each level, its two extremes and a sample."""
    violated = {check.prefix for check in report.violations}
    levels = defaultdict[tuple[bool, int], list[Check]](list)
    for check in report.checks:
        levels[check.prefix in violated, len(check.prefix)].append(check)
    groups: Groups = {False: [], True: []}
    chance = random.Random(0)
    for kind, group in groups.items():
        mine = sorted((level for key, level in levels.items() if key[0] == kind), key=len)
        for done, level in enumerate(mine):
            room = max(2, (POINTS_PER_KIND - len(group)) // (len(mine) - done))
            if len(level) > room:
                low, *middle, high = sorted(level, key=lambda check: check.slack)
                level = [low, *chance.sample(middle, room - 2), high]
            group += level
    if report.culprit and report.culprit not in groups[True]:
        groups[True].append(report.culprit)
    return groups


def h_against_h_star(groups: Groups, labels: Labels) -> go.Figure:
    figure = _points(groups, labels, lambda check: (check.h_star, _plotted(check.log_h)))
    ends = [min(min(trace.x) for trace in figure.data if trace.x) * 0.9, 1]
    figure.add_trace(_where_exact(ends, ends))
    figure.update_xaxes(_scale(figure, "x", "h*, the truth"))
    return finish(figure.update_yaxes(_scale(figure, "y", "h, the estimate")), _HEIGHT)


def slack_by_level(groups: Groups, labels: Labels) -> go.Figure:
    def place(check: Check) -> tuple[float, float]:
        # Spread sideways, so that equal slacks can be told apart and clicked.
        shift = random.Random(spell(check.prefix)).uniform(-0.25, 0.25) if check.prefix else 0
        log_slack = check.log_h - check.log_h_star
        return len(check.prefix) + shift, _plotted(log_slack if abs(log_slack) > TOLERANCE else 0)

    figure, depth = _points(groups, labels, place), len(labels.names)
    figure.add_trace(_where_exact([-0.5, depth - 0.5], [1, 1]))
    figure.update_xaxes(title="Level", dtick=math.ceil(depth / 10), tick0=0, zeroline=False)
    return finish(figure.update_yaxes(_scale(figure, "y", "Slack, h ÷ h*")), _HEIGHT)


def _where_exact(x: list[float], y: list[float]) -> go.Scatter:
    dashed = {"color": GREY, "dash": "dash", "width": 1.5}
    return go.Scatter(x=x, y=y, mode="lines", name="h = h*", line=dashed, hoverinfo="skip")


def _plotted(log_value: float) -> float:
    return math.exp(min(log_value, _LOG_RANGE))


def _scale(figure: go.Figure, axis: str, title: str) -> dict[str, object]:
    values = [value for trace in figure.data for value in trace[axis]]
    layout: dict[str, object] = {"title": title, "exponentformat": "e"}
    if max(values) > 20 * min(values) > 0:
        decades = math.log10(max(values)) - math.log10(min(values))
        return layout | {"type": "log", "dtick": math.ceil(decades / 6)}
    return layout


def _points(
    groups: Groups, labels: Labels, place: Callable[[Check], tuple[float, float]]
) -> go.Figure:
    figure = go.Figure()
    for violated, checks in groups.items():
        few = len(checks) <= 130
        places = list(map(place, checks))
        figure.add_scatter(
            x=[x for x, _ in places],
            y=[y for _, y in places],
            customdata=[[spell(check.prefix)] for check in checks],
            text=_hover(checks, labels),
            mode="markers",
            name="violation" if violated else "holds",
            marker={
                "color": RED if violated else TEAL,
                "symbol": "x" if violated else "circle",
                "size": 10 if few else 6,
                "opacity": 0.9 if few else 0.6,
            },
            unselected={"marker": {"opacity": 0.9 if few else 0.6}},
            hovertemplate="%{text}<extra></extra>",
        )
    return figure.update_layout(dragmode="pan")


def _hover(checks: Sequence[Check], labels: Labels) -> list[str]:
    return [
        "{}<br>h = {}, h* = {}".format(
            as_text(labels.text(check.prefix, 30)), *told_apart(check.log_h, check.log_h_star)
        )
        for check in checks
    ]
