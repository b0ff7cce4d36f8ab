"""Variable elimination: the sum or the maximum of a product of small tables, for many rows at once.

Each variable is taken out in its turn. That leaves a message: a table over the variables that
shared one with it. A pass back then gives the best values, the marginals, or draws.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from core.chains.batch.distribution import drawn
from core.chains.coding import Floats, Indices
from core.searching.nodes import ROUNDING

Clique = Sequence[int]
"""A variable, followed by those that share a table with it when its turn comes."""


class Table(NamedTuple):
    """Logarithms, with an axis for each variable, and a last one for the rows."""

    variables: Sequence[int]
    logs: Floats

    def along(self, variables: Sequence[int]) -> Floats:
        """With an axis for each of these variables, which include its own."""
        others = [each for each in variables if each not in self.variables]
        padded = self.logs.reshape((1,) * len(others) + self.logs.shape)
        axes = [*others, *self.variables]
        return padded.transpose([*map(axes.index, variables), len(axes)])

    def given(self, values: Mapping[int, Indices], rows: Indices) -> Floats:
        """Over its first variable, in these rows, with the others at their values."""
        others = [values[each] for each in self.variables[1:]]
        places = np.ravel_multi_index((*others, rows), self.logs.shape[1:])
        return self.logs.reshape(len(self.logs), -1).take(places, axis=1)


def cliques_of(
    scopes: Iterable[Sequence[int]], sizes: Mapping[int, int], most_cells: int
) -> list[Clique] | None:
    """The variable whose table is smallest goes next. None if that is too large.

    Among equals the last goes first. The pass back then decides the labels of a Markov chain in
    their own order, and so breaks a tie as the searches do.
    """
    near = {variable: {variable} for variable in sizes}
    for scope in scopes:
        for variable in scope:
            near[variable].update(scope)

    def entry(variable: int) -> tuple[int, int]:
        return math.prod(map(sizes.__getitem__, near[variable])), -variable

    queue = sorted(map(entry, near))
    cliques: list[Clique] = []
    while near:
        cells, rank = heapq.heappop(queue)
        variable = -rank
        if variable not in near or (cells, rank) != entry(variable):  # it has a newer entry
            continue
        if cells > most_cells:
            return None
        others = near.pop(variable) - {variable}
        for other in others:
            near[other] = (near[other] | others) - {variable}
            heapq.heappush(queue, entry(other))
        cliques.append([variable, *sorted(others)])
    return cliques


class Elimination:
    """`combine` is `np.logaddexp` for sum-product, or `np.maximum` for max-product."""

    def __init__(
        self, tables: Iterable[Table], cliques: Sequence[Clique], n_rows: int, combine: np.ufunc
    ) -> None:
        self._rows = np.arange(n_rows)
        self._turns = {clique[0]: turn for turn, clique in enumerate(cliques)}
        self._conditionals: list[Table] = []
        """Each gives its first variable's share, given the others."""
        waiting: dict[int, list[Table]] = defaultdict(list)
        for table in tables:
            waiting[self._first_turn(table.variables)].append(table)
        for turn, clique in enumerate(cliques):
            joint = sum((table.along(clique) for table in waiting.pop(turn)), np.zeros(n_rows))
            message = combine.reduce(joint, axis=0)
            waiting[self._first_turn(clique[1:])].append(Table(clique[1:], message))
            shares = joint - np.where(message > -np.inf, message, 0)
            self._conditionals.append(Table(clique, shares))
        self.log_total: Floats = sum(
            (table.logs for table in waiting[len(cliques)]), np.zeros(n_rows)
        )
        """For each row, the sum or the maximum over all values of all variables."""

    def _first_turn(self, variables: Sequence[int]) -> int:
        return min(map(self._turns.__getitem__, variables), default=len(self._turns))

    def best_values(self) -> dict[int, Indices]:
        """After max-product: each variable's value in each row."""
        return self._chosen(self._rows, lambda logs: (logs >= -ROUNDING).argmax(axis=0))

    def drawn_values(self, count: int, chance: np.random.Generator) -> dict[int, Indices]:
        """After sum-product: `count` draws for each row in turn, with the same random numbers."""

        def choose(logs: Floats) -> Indices:
            chances = (chance.permutation(count) + chance.random(count)) / count
            return drawn(logs.T, np.tile(chances, len(self._rows))).astype(np.int16)

        return self._chosen(self._rows.repeat(count), choose)

    def _chosen(self, rows: Indices, choose: Callable[[Floats], Indices]) -> dict[int, Indices]:
        values: dict[int, Indices] = {}
        for table in reversed(self._conditionals):
            values[table.variables[0]] = choose(table.given(values, rows))
        return values

    def marginals(self) -> dict[int, Floats]:
        """After sum-product: each variable's (rows, values) probabilities."""
        joints: dict[int, Table] = {}
        found = {}
        for variables, logs in reversed(self._conditionals):
            if given := variables[1:]:
                holder = joints[self._first_turn(given)]  # the table that its message went to
                spare = tuple(at for at, each in enumerate(holder.variables) if each not in given)
                kept = [each for each in holder.variables if each in given]
                logs = logs + Table(kept, np.logaddexp.reduce(holder.logs, spare)).along(variables)
            joints[self._turns[variables[0]]] = Table(variables, logs)
            shares = np.exp(logs).reshape(len(logs), -1, len(self._rows)).sum(axis=1)
            found[variables[0]] = (shares / shares.sum(axis=0)).T
        return found
