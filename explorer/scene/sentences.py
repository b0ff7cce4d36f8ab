"""Sentences with the numbers in them: for each step, what just happened and why."""

import math
from collections import defaultdict
from collections.abc import Iterator

from core.annotation.ledger import COMPLETING
from core.annotation.replay import Replay, Step
from core.searching.events import Sampled, Visited
from core.searching.nodes import Node, exceeds
from explorer.scene import meetings
from explorer.scene.notation import Labels, counted, listed
from explorer.scene.scale import Scale

_COMPLETING = {
    "dead-end": "the queue is empty and each dead end is completed greedily",
    "draws": "every draw was ruled out and greedy’s path stands in",
    "budget": "the budget is spent and the path is completed greedily",
}
PHRASES = {
    "drawn": "took each edge with its probability",
    "new leaf": "a new leaf",
    "no leaf": "and then fell into what is ruled out",
    "tie": "smaller prefix",
    "greedy's tie": "as no likelier, and a tie goes to the smaller prefix",
    "greedy": "as less likely",
}
"""The parts of a sentence that read otherwise for a graph. The player gets them too."""


def phrases(scale: Scale) -> dict[str, str]:
    if not scale.of_graph:
        return PHRASES
    changed = {
        "drawn": "took each edge at random",
        "no leaf": "which is a dead end",
        "greedy's tie": "as no {likelier}, and a tie goes to the smaller prefix",
        "greedy": "as {less likely}",
    }
    return {key: scale.words(text) for key, text in (PHRASES | changed).items()}


def clauses(replay: Replay, step: Step, labels: Labels) -> list[str]:
    """The parts of a step's sentence: the visit, then what followed from it."""
    rival = step.rival if replay.method.priority else None
    named = [part.prefix for part in (step.cause, rival, *step.created, *step.pruned) if part]
    if labels.graph is None:  # in a graph, nodes that meet are meant to read the same
        named += [node.prefix for pair in meetings.told(replay, step) for node in pair]
    if step.number == replay.last:
        named.append(replay.result.prefix)
    labels = labels.telling_apart(named)
    match step.cause:
        case None:
            found = [_start(replay, step, labels)]
        case Visited():
            found = [_visit(replay, step, step.cause, labels), *_consequences(replay, step, labels)]
        case Sampled():
            found = [_draw(step, step.cause, labels)]
    return [*found, _ending(replay, step, labels)] if step.number == replay.last else found


def moment(replay: Replay, step: Step) -> str:
    """The kind of step, for marking its line in the pseudocode."""
    if step.cause is None or step.number == replay.last:
        return "answer" if step.cause else "start"
    if isinstance(step.cause, Sampled):
        return "sample"
    if step.cause.reason in COMPLETING:
        return "complete"
    kinds = {
        "again": step.again and not step.cause.prefix,
        "leaf": replay.stories[step.cause.prefix].node.leaf,
        "prune": step.pruned
        or step.merged
        or any(each.pruned is not None for each in step.others.values()),
    }
    has_line = {line.moment for line in replay.method.pseudocode}
    return next((kind for kind, holds in kinds.items() if holds and kind in has_line), "expand")


def _start(replay: Replay, step: Step, labels: Labels) -> str:
    scale = labels.scale
    where = f"the `root`, where no {labels.nouns[0]} is chosen yet"
    text = f"The search starts at {labels.node(()) if labels.graph else where}, so g = "
    text += scale.value(0)
    if replay.method.heuristic:
        h = scale.words("h" if replay.method.weight == 1 else "{h^W}")
        text += f" and {scale.e} = {h} = {scale.value(replay.log_e(0, step.created[0].log_h))}"
    return text


def _draw(step: Step, draw: Sampled, labels: Labels) -> str:
    words = phrases(labels.scale)
    times = step.draws[draw.prefix]
    fate = {0: words["no leaf"], 1: words["new leaf"]}.get(times, f"now drawn {times} times")
    end = f"{labels.node(draw.prefix)} (g = {labels.scale.value(draw.log_g)}), {fate}"
    if not draw.selected:
        return f"Draw {step.number} {words['drawn']} and reached {end}"
    if draw.selected == len(draw.prefix):
        return f"Round {step.number} selected {end}"
    selected = labels.node(draw.prefix[: draw.selected])
    return (
        f"Round {step.number} selected {selected}, from there {words['drawn']}, and reached {end}"
    )


def _visit(replay: Replay, step: Step, visit: Visited, labels: Labels) -> str:
    method = replay.method
    scale = labels.scale
    name = labels.node(visit.prefix)
    if not visit.prefix and visit.reason == "chosen":
        root = f"the {name}" if labels.graph is None else f"the start, {name}"
        return f"Visited {root}" + (" again" if step.again else ", the only node so far")
    why = why_visited(replay, visit.reason, scale)
    if visit.reason in COMPLETING:
        return f"Visited {name} (g = {scale.value(visit.log_g)}){why}"
    if step.again:
        name += " again"
    rival = step.rival
    mine = replay.log_e(visit.log_g, visit.log_h)
    theirs = replay.log_e(rival.log_g, rival.log_h) if rival else 0.0
    if not (method.priority and rival) or exceeds(theirs, mine):
        return f"Visited {name} ({scale.e if method.heuristic else 'g'} = {scale.value(mine)}){why}"
    if exceeds(mine, theirs):
        a, b = scale.apart(mine, theirs)
        against = f"{a}, against {b} for {labels.node(rival.prefix)}"
    else:
        wins = "deeper node" if len(visit.prefix) > len(rival.prefix) else phrases(scale)["tie"]
        against = f"{scale.value(mine)}, level with {labels.node(rival.prefix)}: the {wins} wins"
    return f"Visited {name}{why} ({against})"


def why_visited(replay: Replay, reason: str, scale: Scale) -> str:
    """The words that follow a visit's node, with the sign that joins them to it."""
    if reason in COMPLETING:
        return f", as {_COMPLETING['draws' if replay.sampling and reason != 'budget' else reason]}"
    if reason != "chosen":
        return f": {reason}"
    return f", as {scale.words(replay.method.why)}" if replay.method.why else ""


def _consequences(replay: Replay, step: Step, labels: Labels) -> Iterator[str]:
    def valued(node: Node) -> str:
        if replay.rules_out(node):
            return f"{labels.node(node.prefix)} (ruled out)"
        estimated = replay.method.heuristic and not replay.result.exhausted_budget
        value = labels.scale.value(replay.log_e(node.log_g, node.log_h if estimated else 0))
        return f"{labels.node(node.prefix)} ({labels.scale.e if estimated else 'g'} = {value})"

    if step.created:
        yield f"created {listed(list(map(valued, sorted(step.created, key=replay.method.rank))))}"
    pruned = defaultdict[str, list[str]](list)
    for event in step.pruned:
        if not replay.rules_out(replay.stories[event.prefix].node):
            pruned[event.reason].append(labels.node(event.prefix))
    for reason, names in pruned.items():
        why = _why_pruned_in(step, replay, reason, labels.scale)
        yield f"pruned {listed(names)} {why}".rstrip()
    yield from meetings.clauses(replay, step, labels)
    if step.cause and replay.is_dead_end(step.cause.prefix):
        yield "it is a dead end"
    yield from about_others(replay, step, labels)


def about_others(replay: Replay, step: Step, labels: Labels) -> Iterator[str]:
    """What a step does with the uncreated children of wide nodes."""
    for others in filter(lambda each: each.count, step.others.values()):
        them = f"{counted(others.count, 'other')} below {labels.node(others.prefix)}"
        if labels.rules_out and others.log_best == -math.inf:
            # A trace does not say which of a wide node's zeros are the model's own.
            yield (
                f"{them} are ruled out" if labels.running else f"{them} are ruled out or impossible"
            )
        elif others.pruned is None:
            yield f"{them} are created only when their turn comes"
        else:
            why = _why_pruned_in(step, replay, others.pruned, labels.scale)
            yield f"pruned {them} {why}".rstrip()


def why_pruned(replay: Replay, reason: str, scale: Scale) -> str:
    """A reason of one word names the rule, which the method's `why_pruned` may put in words."""
    if replay.method.why_pruned and " " not in reason:
        return scale.words(replay.method.why_pruned)
    return f"({reason})" if reason else ""


def _why_pruned_in(step: Step, replay: Replay, reason: str, scale: Scale) -> str:
    """The step tells whether greedy search broke a tie."""
    if reason != "greedy":
        return why_pruned(replay, reason, scale)
    pruned = {event.prefix: replay.stories[event.prefix].node.log_g for event in step.pruned}
    best = max([*pruned.values(), *(each.log_best for each in step.others.values())])
    if any(not exceeds(node.log_g, best) for node in step.created if node.prefix not in pruned):
        return phrases(scale)["greedy's tie"]
    return phrases(scale)["greedy"]


def _ending(replay: Replay, step: Step, labels: Labels) -> str:
    result = replay.result
    if replay.is_stuck:
        return "the search ends without reaching a goal"
    answer = f"{labels.node(result.prefix)} (g = {labels.scale.value(result.log_probability)})"
    if result.exhausted_budget:
        return f"with no {result.exhausted_budget} left to spend, the answer is {answer}"
    if replay.sampling:
        times = step.draws.get(result.prefix, 0)
        return f"the answer is {answer}" + (f", drawn {times:,} times" if times > 1 else "")
    if isinstance(step.cause, Visited) and step.cause.prefix == result.prefix:
        return labels.scale.words("this leaf is the answer")
    is_best = replay.visits(result.prefix) and not exceeds(
        replay.best_leaf_visited(), result.log_probability
    )
    reached = labels.scale.words("the best leaf reached, ") if is_best else ""
    return f"the answer is {reached}{answer}"
