"""Sentences with the numbers in them: for each step, what just happened and why."""

from collections import defaultdict

from core.annotation.replay import Replay, Step
from core.search.method import Method, Moment
from core.search.run import Node, best_first, exceeds
from core.search.trace import Sampled, Visited
from explorer.scene.notation import Labels, listed
from explorer.scene.scale import Scale

_COMPLETING = {
    "dead-end": "the queue is empty and each dead end is completed greedily",
    "budget": "the budget is spent and the path is completed greedily",
}


def sentence(replay: Replay, step: Step, labels: Labels) -> str:
    named = [part.prefix for part in (step.cause, step.rival, *step.created) if part]
    named += [event.prefix for event in step.pruned]
    labels = labels.telling_apart(
        [*named, replay.result.prefix] if step.number == replay.last else named
    )
    match step.cause:
        case None:
            clauses = [_start(replay, step, labels.scale)]
        case Visited():
            clauses = [_visit(replay, step, step.cause, labels)]
            clauses += _consequences(replay, step, labels)
        case Sampled(prefix, log_g):
            times = step.draws[prefix]
            clauses = [
                f"Draw {step.number} took each edge with its probability and reached "
                f"{labels.node(prefix)} (g = {labels.scale.value(log_g)}), "
                + ("a new leaf" if times == 1 else f"now drawn {times} times")
            ]
    if step.number == replay.last:
        clauses.append(_ending(replay, step, labels))
    return "; ".join(clauses) + "."


def moment(replay: Replay, step: Step) -> Moment:
    """The kind of step, for marking its line in the pseudocode."""
    if step.cause is None:
        return "start"
    if step.number == replay.last:
        return "answer"
    if isinstance(step.cause, Sampled):
        return "sample"
    if step.cause.reason != "chosen":
        return "complete"
    has_line = {line.moment for line in replay.method.pseudocode}
    if "leaf" in has_line and len(step.cause.prefix) == len(replay.result.prefix):
        return "leaf"
    return "prune" if step.pruned and "prune" in has_line else "expand"


def _start(replay: Replay, step: Step, scale: Scale) -> str:
    text = f"The search starts at the `root`, where no label is chosen yet, so g = {scale.value(0)}"
    if replay.method.heuristic:
        text += f" and {scale.e} = h = {scale.value(step.created[0].log_h)}"
    return text


def _visit(replay: Replay, step: Step, visit: Visited, labels: Labels) -> str:
    method, name = replay.method, labels.node(visit.prefix)
    if not visit.prefix:
        return f"Visited the {name}, the only node so far"
    if visit.reason != "chosen":
        g = labels.scale.value(visit.log_g)
        return f"Visited {name} (g = {g}), as {_COMPLETING[visit.reason]}"
    why, by = labels.scale.words(method.why), labels.scale.e if method.heuristic else "g"
    mine, rival = visit.log_g + visit.log_h, step.rival
    if not (method.priority and rival):
        return f"Visited {name} ({by} = {labels.scale.value(mine)}), as {why}"
    theirs = rival.log_g + rival.log_h
    if exceeds(mine, theirs):
        a, b = labels.scale.apart(mine, theirs)
        against = f"{a}, against {b} for {labels.node(rival.prefix)}"
    else:
        wins = "deeper node" if len(visit.prefix) > len(rival.prefix) else "smaller prefix"
        against = (
            f"{labels.scale.value(mine)}, level with {labels.node(rival.prefix)}: the {wins} wins"
        )
    return f"Visited {name}, as {why} ({against})"


def _consequences(replay: Replay, step: Step, labels: Labels) -> list[str]:
    def valued(node: Node) -> str:
        value = labels.scale.value(node.log_g + node.log_h)
        estimated = replay.method.heuristic and not replay.result.exhausted_budget
        shown = (
            f"{labels.scale.e} = {value}" if estimated else f"g = {labels.scale.value(node.log_g)}"
        )
        return f"{labels.node(node.prefix)} ({shown})"

    clauses = []
    if step.created:
        clauses.append(
            f"created {listed([valued(n) for n in sorted(step.created, key=best_first)])}"
        )
    dropped = defaultdict[str, list[Node]](list)
    for event in step.pruned:
        dropped[event.reason].append(replay.stories[event.prefix].node)
    for reason, nodes in dropped.items():
        names = listed([labels.node(node.prefix) for node in nodes])
        why = labels.scale.words(_why_dropped(replay.method, reason, nodes, step))
        clauses.append(f"dropped {names} {why}".rstrip())
    return clauses


def _why_dropped(method: Method, reason: str, nodes: list[Node], step: Step) -> str:
    if reason != "greedy":
        return method.why_dropped
    kept = [node for node in step.created if node not in nodes]
    if any(not exceeds(a.log_g, b.log_g) for a in kept for b in nodes):
        return "as no likelier, and a tie goes to the smaller prefix"
    return "as less likely"


def _ending(replay: Replay, step: Step, labels: Labels) -> str:
    result = replay.result
    answer = f"{labels.node(result.prefix)} (g = {labels.scale.value(result.log_probability)})"
    if result.exhausted_budget:
        return f"with no {result.exhausted_budget} left to spend, the answer is {answer}"
    if replay.sampling:
        times = step.draws.get(result.prefix, 0)
        return f"the answer is {answer}" + (f", drawn {times:,} times" if times > 1 else "")
    if isinstance(step.cause, Visited) and step.cause.prefix == result.prefix:
        return "this leaf is the answer"
    return f"the answer is the best leaf reached, {answer}"
