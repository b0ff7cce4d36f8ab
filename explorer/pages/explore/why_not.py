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
    if isinstance(tree, MaskedTree):
        broken = [f"“{rule}”" for rule in tree.mask.broken(leaf)]
        if broken:
            without_rules = probability(sum(tree.source.log_path(leaf)))
            return [
                f"{name} is ruled out: it does not fit {listed(broken)}. "
                f"Otherwise its probability would be {without_rules}."
            ]
    mine, theirs = told_apart(rank.log_g, best.log_probability)
    paragraphs = [f"{name} has the probability {mine}. {_rank_sentence(rank, labels.rules_out)}"]
    lost = rank.lost_at
    fork = rank.parts_at
    if lost is None or fork is None:
        return paragraphs
    edges = tree.log_path(leaf)
    [edges_at_fork] = tree.log_edges([leaf[:fork]])
    own = labels.decision(fork, leaf[fork])
    other = labels.decision(fork, best.prefix[fork])
    then, _ = told_apart(rank.log_g_then or 0.0, best.log_probability)
    if lost == fork:
        where = "on that very edge"
    else:
        where = f"on the edge “{labels.decision(lost, leaf[lost])}” ({probability(edges[lost])})"
    return [
        *paragraphs,
        f"It leaves the best path with “{own}” ({probability(edges[fork])}), where that has "
        f"“{other}” ({probability(edges_at_fork[best.prefix[fork]])}).",
        f"It lost {where}. That takes its probability so far to {then}, below the {theirs} of the "
        f"best label set{'' if best.proven else ' found'}, and later edges can only lower it.",
    ]


def _rank_sentence(rank: LeafRank, among_fitting: bool) -> str:
    count = rank.beaten_by
    that_fit = " among those that fit" if among_fitting else ""
    if rank.log_g == -math.inf:
        return "The model holds it to be impossible."
    if rank.counted:
        return f"Its rank{that_fit} is {count + 1:,}."
    if not count:
        return "The budget did not suffice to find its rank."
    return f"Counting stopped after {counted(count, 'more probable label set')}{that_fit}."
