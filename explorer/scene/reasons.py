"""Why h_flip or h_box holds at a node, line by line."""

import math
from collections.abc import Sequence

from core.search.events import Reason
from core.search.nodes import exceeds
from core.search.prefixes import Prefix
from explorer.scene.notation import Labels, counted

Line = tuple[str, str, tuple[float, float], bool]


def explained(
    prefix: Prefix, reasons: Sequence[Reason], log_h: float, labels: Labels
) -> tuple[list[Line], str, list[Prefix]]:
    """The lines; how they give the bound; and the nodes on the way that decides it, if one does."""
    scale, value = labels.scale, labels.scale.value(log_h)
    if reasons[0].kind != "path":
        lines = [_interval(prefix, reason, len(reasons), labels) for reason in reasons]
        ends = "the lower ends, added" if scale.costs else "the upper ends, multiplied"
        return lines, f"{ends} = {value}" if lines[1:] else value, []
    leaf = prefix + reasons[0].values
    # A departure that was not followed has two logs, and cannot be what decides.
    deciding = next(
        r for r in reasons if len(r.logs) != 2 and not exceeds(log_h - 1e-9, sum(r.logs))
    )
    lines = [_way(leaf, reason, log_h, reason is deciding, labels) for reason in reasons]
    end = leaf[: deciding.level] + deciding.values
    way = [end[: level + 1] for level in range(len(prefix), len(end))]
    return lines, f"{scale.words('the {highest}')} below = {value}" if lines[1:] else value, way


def _way(leaf: Prefix, reason: Reason, log_h: float, decides: bool, labels: Labels) -> Line:
    scale, total = labels.scale, sum(reason.logs)
    bar = 0.0, round(math.exp(min(0.0, total - log_h)), 2) if log_h > -math.inf else 0.0
    if reason.kind == "path":
        where = "" if labels.by_label and not labels.sketch else f", to {labels.node(leaf)}"
        return f"Greedy’s path{where}", scale.value(total), bar, decides
    if labels.by_label:
        words = f"Departs with `{labels.decision(reason.level, reason.values[0])}`"
    else:
        words = f"Departs to {labels.node(leaf[: reason.level] + reason.values)}"
    numbers = scale.combined([log for log in reason.logs if log], total)
    return words, numbers + ", at best" * (len(reason.logs) == 2), bar, decides


def _interval(prefix: Prefix, reason: Reason, listed: int, labels: Labels) -> Line:
    value = labels.scale.value
    if reason.kind == "others":
        count = len(labels.names) - len(prefix) - listed + 1
        words = counted(count, "other level" if listed > 1 else "level")
        return words, f"{value(reason.logs[0])}, at best", (0, _share(reason.logs[0])), False
    low, high = reason.logs
    if reason.kind == "unknown":
        return f"`{labels.label(reason.level)}`", "unknown model", (0, 1), False
    ends = list(dict.fromkeys(map(value, (high, low) if labels.scale.costs else (low, high))))
    words = f"`{labels.decision(reason.level, reason.values[0])}`"
    return words, " to ".join(ends), (_share(low), _share(high)), False


def _share(log_probability: float) -> float:
    return round(math.exp(log_probability), 2)
