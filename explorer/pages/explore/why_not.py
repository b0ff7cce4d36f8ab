"""How a label set stands against the best one, in words."""

import math

from core.annotation.optimum import Optimum
from core.chains.leaf_rank import LeafRank
from core.rules.mask import MaskedTree
from core.searching.prefixes import Prefix
from core.searching.tree import BaseTree
from explorer.scene.notation import Labels, counted, listed
from explorer.scene.numbers import probability, told_apart


def rank_in_words(tree: BaseTree, leaf: Prefix, rank: LeafRank, best: Optimum) -> list[str]:
    labels = Labels.of(tree)
    name = f"The label set “{labels.text(leaf)}”"
    if isinstance(tree, MaskedTree) and (broken := tree.mask.broken(leaf)):
        unruled = probability(sum(tree.source.log_path(leaf)))
        return [
            f"{name} is ruled out: it does not fit {listed([f'“{text}”' for text in broken])}. "
            f"Otherwise its probability would be {unruled}."
        ]
    mine, theirs = told_apart(rank.log_g, best.log_probability)
    paragraphs = [f"{name} has the probability {mine}. {_rank_sentence(rank, labels.rules_out)}"]
    if (lost := rank.lost_at) is None or (parts := rank.parts_at) is None:
        return paragraphs
    edges, [fork] = tree.log_path(leaf), tree.log_edges([leaf[:parts]])
    own, other = (labels.decision(parts, path[parts]) for path in (leaf, best.prefix))
    then = told_apart(rank.log_g_then or 0.0, best.log_probability)[0]
    where = (
        "on that very edge"
        if lost == parts
        else (f"on the edge “{labels.decision(lost, leaf[lost])}” ({probability(edges[lost])})")
    )
    return [
        *paragraphs,
        f"It leaves the best path with “{own}” ({probability(edges[parts])}), where that has "
        f"“{other}” ({probability(fork[best.prefix[parts]])}).",
        f"It lost {where}. That takes its probability so far to {then}, below the {theirs} of the "
        f"best label set{'' if best.proven else ' found'}, and later edges can only lower it.",
    ]


def _rank_sentence(rank: LeafRank, among_fitting: bool) -> str:
    count, that_fit = rank.beaten_by, " among those that fit" * among_fitting
    if rank.log_g == -math.inf:
        return "The model holds it to be impossible."
    if rank.counted:
        return f"Its rank{that_fit} is {count + 1:,}."
    if not count:
        return "The budget did not suffice to find its rank."
    return f"Counting stopped after {counted(count, 'more probable label set')}{that_fit}."
