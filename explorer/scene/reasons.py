"""Why h_flip or h_box holds at a node, line by line."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from core.annotation.columns import Column
from core.searching.events import Reason
from core.searching.prefixes import Prefix
from explorer.scene.notation import Labels, counted
from explorer.scene.scale import Scale

Line = tuple[str, str, tuple[float, float], bool]


class _Line(NamedTuple):
    """A line with a bar from log `low` to log `high`. Without `low`, the bar starts at the left."""

    words: str
    numbers: str
    low: float | None
    high: float


def about(column: Column, reasons: Sequence[Reason], scale: Scale) -> str:
    if reasons[0].kind == "path":
        bound = "h_flip"
        text = scale.words("Every leaf is greedy’s, or departs from greedy’s path somewhere.")
        if any(any(reason.logs[2:]) for reason in reasons):
            text += " What follows a departure is bounded in the same way."
    elif any(reason.kind == "interval" for reason in reasons):
        bound = "h_box"
        text = (
            "Whatever the labels in between are, the model keeps each level’s edge in this range."
        )
    else:
        bound, text = "h_box", scale.words("With no model that it can read, each level counts {1}.")
    return text if column.key == bound else f"Here it is {bound}. {text}"


def explained(
    prefix: Prefix, reasons: Sequence[Reason], log_h: float, labels: Labels
) -> tuple[list[Line], str, list[Prefix]]:
    """The lines, the phrase that derives the bound from them, and the path that decides it."""
    scale = labels.scale
    end = prefix
    deciding = None
    if reasons[0].kind == "path":
        # A departure that was not followed has two logs, and cannot be what decides.
        deciding = next(r for r in reasons if len(r.logs) != 2 and sum(r.logs) >= log_h - 1e-9)
        leaf = prefix + reasons[0].values
        lines = [_way(leaf, reason, labels) for reason in reasons]
        end = leaf[: deciding.level] + deciding.values
        how = scale.words("the {highest} below")
    else:
        lines = [_interval(prefix, reason, len(reasons), labels) for reason in reasons]
        how = "the lower ends, added" if scale.costs else "the upper ends, multiplied"
    bars = _bars(lines, log_h if deciding else 0.0, scale)
    shown = [
        (line.words, line.numbers, bar, reason is deciding)
        for line, bar, reason in zip(lines, bars, reasons, strict=True)
    ]
    way = [end[: level + 1] for level in range(len(prefix), len(end))]
    result = f"{how} = {scale.value(log_h)}" if len(lines) > 1 else scale.value(log_h)
    return shown, result, way


def _bars(lines: list[_Line], log_whole: float, scale: Scale) -> list[tuple[float, float]]:
    """Each bar's ends, from 0 to 1. The full width is `log_whole`, or the highest finite cost."""
    logs = [log for line in lines for log in (line.low, line.high) if log and log > -math.inf]
    worst = min(logs, default=-1.0)

    def place(log: float | None) -> float:
        if log is None or (log == -math.inf and not scale.costs):
            return 0.0
        return round(min(1.0, abs(log / worst) if scale.costs else math.exp(log - log_whole)), 2)

    ends = [(place(line.low), place(line.high)) for line in lines]
    return [(min(pair), max(pair)) for pair in ends]


def _way(leaf: Prefix, reason: Reason, labels: Labels) -> _Line:
    scale = labels.scale
    total = sum(reason.logs)
    if reason.kind == "path":
        where = "" if labels.by_label and not labels.sketch else f", to {labels.node(leaf)}"
        return _Line(f"Greedy’s path{where}", scale.value(total), None, total)
    if labels.by_label:
        words = f"Departs with `{labels.decision(reason.level, reason.values[0])}`"
    else:
        words = f"Departs to {labels.node(leaf[: reason.level] + reason.values)}"
    numbers = scale.combined([log for log in reason.logs if log], total)
    if len(reason.logs) == 2:  # a departure that was not followed
        numbers += ", at best"
    return _Line(words, numbers, None, total)


def _interval(prefix: Prefix, reason: Reason, listed: int, labels: Labels) -> _Line:
    value = labels.scale.value
    high = reason.logs[-1]
    if reason.kind == "others":
        count = len(labels.names) - len(prefix) - listed + 1
        words = counted(count, "other level" if listed > 1 else "level")
        return _Line(words, f"{value(high)}, at best", -math.inf, high)
    low, _ = reason.logs
    if reason.kind == "unknown":
        return _Line(f"`{labels.label(reason.level)}`", "unknown model", low, high)
    ends = dict.fromkeys(map(value, (high, low) if labels.scale.costs else (low, high)))
    words = f"`{labels.decision(reason.level, reason.values[0])}`"
    return _Line(words, " to ".join(ends), low, high)
