"""The trace table of the textbooks: a line per step, with the queue that it leaves."""

import math

from core.annotation.replay import Replay
from core.searching.events import Visited
from core.searching.prefixes import Prefix
from core.searching.trace import Trace
from core.spreadsheet import csv_text
from explorer.exports.quoting import latex_table, latex_text
from explorer.scene.notation import Labels
from explorer.scene.scale import Scale

QUEUE_SHOWN = 40


def csv(trace: Trace, scale: Scale, last_step: int | None = None) -> str:
    scale = scale.on(trace.tree)
    rows = [
        [step, node, *map(_number, values), queue]
        for step, node, *values, queue in _lines(trace, scale, last_step, 6)
    ]
    return csv_text(["step", "node", "g", "h", scale.e, "queue"], rows, marked=True)


def _number(text: str) -> float | str:
    if text == "∞":
        return math.inf
    text = text.replace("−", "-")
    # Below the range of a float, the text is all there is.
    return text if float(text) == 0 and text != "0" else float(text)


def latex(trace: Trace, scale: Scale, last_step: int | None = None) -> str:
    scale = scale.on(trace.tree)
    rows = [list(map(latex_text, line)) for line in _lines(trace, scale, last_step, 3)]
    head = ["step", "node", "$g$", "$h$", f"${scale.e}$", "queue"]
    return latex_table("rlrrrp{0.45\\linewidth}", head, rows)


def _lines(trace: Trace, scale: Scale, last_step: int | None, digits: int) -> list[list[str]]:
    replay = Replay(trace, QUEUE_SHOWN)
    labels = Labels.of(trace.tree)

    def name(prefix: Prefix) -> str:
        # The brackets keep a spreadsheet from reading 011 as eleven.
        return f"[{labels.text(prefix)}]"

    lines = []
    for step in replay.steps[1:][:last_step]:
        assert step.cause is not None
        log_g = step.cause.log_g
        log_h = step.cause.log_h if isinstance(step.cause, Visited) else 0
        nodes = [replay.stories[prefix].node for prefix in step.frontier]
        queue = [f"{name(n.prefix)} {scale.value(replay.log_e(n.log_g, n.log_h))}" for n in nodes]
        if more := step.frontier_size - len(queue):
            queue.append(f"and {more:,} more")
        values = [
            scale.value(value, digits) for value in (log_g, log_h, replay.log_e(log_g, log_h))
        ]
        lines.append([str(step.number), name(step.cause.prefix), *values, ", ".join(queue)])
    return lines
