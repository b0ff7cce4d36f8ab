"""The answer against the optimum and against the truth."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from core.annotation.optimum import Optimum
from core.annotation.replay import Replay
from core.search.trace import Result
from core.search.tree import Prefix, log
from explorer.scene.geometry import Json
from explorer.scene.notation import Labels
from explorer.scene.numbers import probability, told_apart


@dataclass(frozen=True)
class Loss:
    step: int
    how: str


def how_lost(replay: Replay, optimum: Prefix, labels: Labels) -> Loss:
    """The step after which the search could no longer answer `optimum`."""
    path = (optimum[:level] for level in range(len(optimum), -1, -1))
    deepest = next(prefix for prefix in path if prefix in replay.stories)
    (step, state), name = replay.stories[deepest].states[-1], labels.node(deepest)
    if state == "pruned":
        return Loss(step, f"dropped {name}")
    if replay.result.exhausted_budget:
        causes = ((step.number, step.cause) for step in replay.steps)
        within = max(n for n, cause in causes if getattr(cause, "reason", "") != "budget")
        return Loss(within, "was the last that the budget allowed")
    if not replay.sampling:
        blame = labels.scale.words(", its h being too low") * (replay.method.priority == "e")
        return Loss(replay.last, f"took a leaf while {name} still waited{blame}")
    if deepest == optimum and state == "expanded":
        return Loss(replay.last, "ended the draws with another leaf at least as frequent")
    return Loss(replay.last, "ended the draws before it came up")


def verdict(replay: Replay, best: Optimum, labels: Labels) -> Json:
    result = replay.result
    mine, theirs = told_apart(result.log_probability, best.log_probability)
    optimal, lost_at = best.reached_by(result), None
    if optimal is None:
        headline = "not known to be the optimum"
        text = (
            "No exact search has been completed on this tree. No leaf is more probable than "
            f"{probability(log(result.upper_bound))}."
        )
    elif not optimal:
        loss = how_lost(replay, best.prefix, labels)
        name = "The optimum" if best.proven else "A better leaf"
        theirs = "probability " * labels.scale.costs + theirs
        headline, lost_at = "not the optimum", loss.step
        text = (
            f"{name} is {labels.in_full(best.prefix)}, with {theirs}. "
            f"It was lost at step {loss.step:,}, which {loss.how}."
        )
    elif result.proven_optimal:
        headline, text = "proven optimum", "No label set is more probable, as this search proves."
    else:
        headline = "the optimum, unproven"
        text = "An exact search confirms the answer, but this search alone does not prove it."
    if result.exhausted_budget and not optimal:
        headline = "out of budget"
    return {
        "answer": f"Answer {labels.in_full(result.prefix)} with probability {mine}"
        + f" (cost {labels.scale.value(result.log_probability)})" * labels.scale.costs,
        "optimal": optimal,
        "headline": headline,
        "text": text,
        "lostAt": lost_at,
    }


def label_table(
    result: Result,
    best: Optimum,
    truth: Sequence[Any] | None,
    names: Sequence[str],
    truth_title: str,
) -> Json:
    """Label by label: the answer, a better leaf if there is one, and the truth if it is known."""
    rows: list[tuple[str, Sequence[Any]]] = [("Answer", result.labels)]
    if best.reached_by(result) is False:
        rows.append(("Optimum" if best.proven else "Better", best.labels))
    summary = "There are no true labels to compare it with."
    if truth is not None:
        rows.append((truth_title, truth))
        right = sum(a == b for a, b in zip(result.labels, truth, strict=True))
        summary = f"The answer has {right} of {len(truth)} labels right."
    if any(tuple(values) != result.labels for _, values in rows):
        summary += " Values that differ from the answer are marked."
    return {
        "summary": summary,
        "names": list(names),
        "rows": [
            {
                "title": title,
                "values": list(map(str, values)),
                "differs": [a != b for a, b in zip(values, result.labels, strict=True)],
            }
            for title, values in rows
        ],
    }
