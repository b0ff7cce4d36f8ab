"""Two tempting variants of h_l. Neither is admissible, and formulas offer them to show why."""

import math
from statistics import fmean

from core.errors import InputError
from core.heuristics.bounds import Bound, LevelMaxima
from core.searching.cache import CachedTree
from core.searching.prefixes import Prefix
from core.searching.tree import BaseTree, log


class LevelMeans(Bound):
    """h_mean: h_l with each level's mean edge in place of its largest."""

    admissible = False
    symbol = "h_mean"

    def log_h(self, tree: CachedTree, prefix: Prefix) -> float:
        log_means = []
        for _, below in LevelMaxima(self.d).each_level(tree, prefix, None):
            numbers = [tree.number(edge) for edges in below for edge in edges]
            if not numbers:  # every path has come to a dead end
                return -math.inf
            log_means.append(-fmean(numbers) if tree.in_costs else log(fmean(numbers)))
        return sum(log_means)


class FlippedSigns(Bound):
    """h_signs: h_l's weight-sign shortcut, for a link that may have no weights.

    Each sign comes from flipping that parent once. That finds a linear link's largest edge, but
    misses one that needs two parents to change together.
    """

    admissible = False
    symbol = "h_signs"

    def log_h(self, tree: CachedTree, prefix: Prefix) -> float:
        if tree.outline.ends_early:
            raise InputError("h_signs needs a tree whose paths all have the same length.")
        start = len(prefix)
        total = 0.0
        arities: list[int] = []
        for level in self.levels(tree, start):
            plain = prefix + (0,) * (level - start)
            # [parent][its value]: the edges when only that parent differs from `plain`.
            flips = [
                tree.log_edges([(*plain[:at], value, *plain[at + 1 :]) for value in range(arity)])
                for at, arity in enumerate(arities, start)
            ]
            arities.append(len(tree.log_edges([plain])[0]))
            extremes = [
                prefix + tuple(_argmax([edges[value] for edges in flip]) for flip in flips)
                for value in range(arities[-1])
            ]
            total += max(map(max, tree.log_edges(extremes)))
        return total

    def cost(self, tree: BaseTree, level: int) -> int:
        levels = self.levels(tree, level)
        return sum(sum(tree.arities[level : deeper + 1]) for deeper in levels)


def _argmax(values: list[float]) -> int:
    return values.index(max(values))
