"""The answer against the optimum."""

from dataclasses import replace

from core.annotation.optimum import Optimum
from core.annotation.replay import Replay
from core.searching.events import Result
from core.searching.prefixes import Prefix
from core.searching.tree import log
from explorer.scene.notation import Labels
from explorer.scene.numbers import probability, told_apart
from explorer.scene.types import Verdict

FULLER_NAME = 24  # characters: two answers may differ only far from their ends


def how_lost(replay: Replay, optimum: Prefix, labels: Labels) -> tuple[int, str]:
    """The step after which the search could no longer answer `optimum`, and what that step did."""
    path = [optimum[:level] for level in range(len(optimum), -1, -1)]
    reached = (replay.stories.get(prefix) for prefix in path)
    story = next(s for s in reached if s and (replay.sampling or s.state != "unreached"))
    deepest = story.node.prefix
    if story.state == "expanded" and deepest in replay.others:
        # The path goes on through a wide node's child that was never created.
        story = replay.others[deepest][-1]
        deepest = optimum[: len(deepest) + 1]
    step, state = story.states[-1]
    name = labels.node(deepest)
    if state == "pruned":
        return step, f"pruned {name}"
    if state == "merged" and (met := replay.meeting(deepest)):
        labels = labels.telling_apart([deepest, met[1].prefix])
        return step, f"merged {labels.node(deepest)} into {labels.node(met[1].prefix)}"
    if replay.result.exhausted_budget:
        return replay.ledger.last_within_budget, "was the last that the budget allowed"
    if replay.sampling and deepest == optimum and state == "expanded":
        return replay.last, labels.scale.words(
            "ended the draws with another leaf at least as frequent"
        )
    if replay.sampling:
        return replay.last, "ended the draws before it came up"
    if replay.is_stuck:
        return replay.last, f"gave up before it got past {name}"
    leaf = labels.scale.words("leaf")
    if state == "expanded":
        return replay.last, f"ended with another {leaf}, although {name} had been visited"
    blamed = replay.method.priority == "e" and replay.method.weight == 1
    blame = labels.scale.words(", its h being too {low}") if blamed else ""
    return replay.last, f"took a {leaf} while {name} was still queued{blame}"


def verdict(replay: Replay, best: Optimum, labels: Labels) -> Verdict:
    result = replay.result
    scale = labels.scale
    mine = scale.worth(result.log_probability, best.log_probability)
    optimal = best.reached_by(result)
    lost_at = None
    if optimal is None:
        headline = "not known to be the optimum"
        text = "No exact search has been completed on this tree."
        if not scale.of_graph:
            text += f" No leaf is more probable than {probability(log(result.upper_bound))}."
    elif not optimal:
        lost_at, how = how_lost(replay, best.prefix, labels)
        name = "The optimum" if best.proven else scale.words("A better leaf")
        theirs = scale.worth(best.log_probability, result.log_probability)
        if not scale.costs:
            theirs = theirs.removeprefix("probability ")
        headline = "not the optimum"
        text = (
            f"{name} is {labels.in_full(best.prefix)}, with {theirs}. "
            f"It was lost at step {lost_at:,}, which {how}."
        )
    elif result.proven_optimal:
        rival = f"{labels.nouns[1]} that fits" if labels.rules_out else labels.nouns[1]
        headline = "proven optimum"
        better = scale.words("{more probable}") if scale.of_graph else "more probable"
        text = f"No {rival} is {better}, as this search proves."
    else:
        headline = "the optimum, unproven"
        text = "An exact search confirms the answer, but this search alone does not prove it."
    answer = f"Answer {labels.in_full(result.prefix)} with {mine}"
    if replay.is_stuck:
        headline = "no goal reached"
        answer = f"No answer: it got stuck at {labels.in_full(result.prefix)}"
    if result.exhausted_budget and not optimal:
        headline = "out of budget"
        if labels.graph and not replay.ledger.meetings:
            text += " Graph search would visit each place only once."
    return {
        "answer": answer,
        "optimal": optimal,
        "headline": headline,
        "text": text,
        "lostAt": lost_at,
    }


def missed(replay: Replay, greedy: Result, labels: Labels) -> str:
    """What a search has found that greedy search does not, without the closing full stop."""
    result = replay.result
    who = "A*" if replay.method.title.startswith("A*") else "This search"
    mine, theirs = told_apart(result.log_probability, greedy.log_probability)
    mine += labels.scale.cost_note(result.log_probability)
    theirs += labels.scale.cost_note(greedy.log_probability)
    named = replace(labels, name_length=FULLER_NAME).telling_apart([result.prefix, greedy.prefix])
    return (
        f"{who} found {named.node(result.prefix)}, with probability {mine}. Greedy search, "
        "which takes the likeliest branch each time and never turns back, misses it: that ends at "
        f"{named.node(greedy.prefix)}, with only {theirs}"
    )
