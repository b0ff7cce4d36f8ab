"""Exact marginals under a mask when each link sees few labels: variable elimination.

The variables are the free labels, and the state of the rules after each label that they mention.
Each link is a table over its parents and itself, and each such label has a table of the steps
between states. The variables are summed out one at a time, and a pass back gives their marginals.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.chains.batch.distribution import DRAWS, WeightedLeaves, drawn, no_leaves
from core.chains.batch.evidence import Evidence
from core.chains.coding import Floats, Indices
from core.rules.mask import BARRED

MOST_CELLS = 2**16  # of one table


class Table(NamedTuple):
    """Logarithms, with an axis for each variable. A label's variable is its level."""

    variables: Sequence[int]
    logs: Floats

    def along(self, variables: Sequence[int]) -> Floats:
        """With an axis for each of these variables, which include its own."""
        others = [each for each in variables if each not in self.variables]
        padded = self.logs.reshape(self.logs.shape + (1,) * len(others))
        axes = [*self.variables, *others]
        return padded.transpose([axes.index(each) for each in variables])


def eliminated(evidence: Evidence, most: int, chance: np.random.Generator) -> WeightedLeaves | None:
    """Exact marginals, with leaves that are drawn from the exact distribution.

    None if a link would be asked about over `most` nodes, or a table would be too large.
    """
    sizes = {level: evidence.arities[level] for level in evidence.free}
    seen = [[parent for parent in parents if parent in sizes] for parents in evidence.parents]
    if any(math.prod(map(sizes.__getitem__, parents)) > most for parents in seen):
        return None
    tables = _rule_tables(evidence)
    if tables is None:
        return None
    for table in tables:
        sizes.update(zip(table.variables, table.logs.shape, strict=True))
    families = [[*own, level] if level in sizes else own for level, own in enumerate(seen)]
    cliques = _cliques([*families, *(table.variables for table in tables)], sizes)
    if cliques is None:
        return None
    tables += [_link_table(evidence, level, parents) for level, parents in enumerate(seen)]
    conditionals = []
    for clique in cliques:
        joint = np.zeros([sizes[each] for each in clique])
        for table in tables:
            if clique[0] in table.variables:
                joint += table.along(clique)
        summed = np.logaddexp.reduce(joint, axis=0)
        tables = [table for table in tables if clique[0] not in table.variables]
        tables.append(Table(clique[1:], summed))
        conditionals.append(Table(clique, joint - np.where(summed > -np.inf, summed, 0)))
    log_mass = float(sum(table.logs for table in tables))
    if log_mass == -math.inf:
        return no_leaves(evidence.arities)
    found = _marginals(conditionals)
    leaves = _drawn_leaves(evidence, conditionals, chance)
    marginals = [
        found[level][None] if level in found else np.eye(arity)[leaves[:1, level]]
        for level, arity in enumerate(evidence.arities)
    ]
    return WeightedLeaves(
        leaves[None], np.full((1, DRAWS), 1 / DRAWS), marginals, log_mass=log_mass
    )


def _rule_tables(evidence: Evidence) -> list[Table] | None:
    """The states' variables are numbered after the labels'. None if there are too many states."""
    states = np.array([evidence.mask.start])
    tables = []
    for before, level in enumerate(evidence.ruled, len(evidence.arities)):
        after = evidence.states_after(states, level)
        states = np.unique(after[after != BARRED])
        if after.size * len(states) > MOST_CELLS:
            return None
        steps = np.where(after[..., None] == states, 0, -np.inf)
        tables.append(Table([before, level, before + 1], steps))
    return tables


def _link_table(evidence: Evidence, level: int, parents: list[int]) -> Table:
    shape = [evidence.arities[parent] for parent in parents]
    prefixes = _known_values(evidence, math.prod(shape))[:, :level]
    prefixes[:, parents] = np.indices(shape).reshape(len(shape), len(prefixes)).T
    logs = evidence.edges(prefixes).reshape(*shape, -1)
    if level in evidence.free:
        return Table([*parents, level], logs)
    return Table(parents, logs[..., evidence.mask.known.get(level, 0)])


def _known_values(evidence: Evidence, count: int) -> Indices:
    """So many leaves that have the known labels, and 0 for the others."""
    known = evidence.mask.known
    leaves = np.zeros((count, len(evidence.arities)), np.int16)
    leaves[:, list(known)] = list(known.values())
    return leaves


def _cliques(scopes: list[Sequence[int]], sizes: dict[int, int]) -> list[list[int]] | None:
    """Each variable in its turn, followed by those that then share a table with it.

    The variable whose table is smallest goes next. None if that is too large.
    """
    near = {variable: {variable} for variable in sizes}
    for scope in scopes:
        for variable in scope:
            near[variable].update(scope)

    def cells_of(variable: int) -> int:
        return math.prod(map(sizes.__getitem__, near[variable]))

    cells = {variable: cells_of(variable) for variable in near}
    cliques = []
    while cells:
        variable = min(cells, key=cells.__getitem__)
        if cells.pop(variable) > MOST_CELLS:
            return None
        others = near[variable] - {variable}
        for other in others:
            near[other] = (near[other] | others) - {variable}
            cells[other] = cells_of(other)
        cliques.append([variable, *sorted(others)])
    return cliques


def _marginals(conditionals: list[Table]) -> dict[int, Floats]:
    """Each table gives its first variable's probability, given the others.

    Those others are all in some later table, so the pass goes from the last table to the first.
    """
    joints: list[Table] = []
    found = {}
    for variables, logs in reversed(conditionals):
        if given := set(variables[1:]):
            holder = next(each for each in reversed(joints) if given.issubset(each.variables))
            spare = tuple(at for at, each in enumerate(holder.variables) if each not in given)
            kept = [each for each in holder.variables if each in given]
            logs = logs + Table(kept, np.logaddexp.reduce(holder.logs, spare)).along(variables)
        joints.append(Table(variables, logs))
        shares = np.exp(logs).reshape(len(logs), -1).sum(axis=1)
        found[variables[0]] = shares / shares.sum()
    return found


def _drawn_leaves(
    evidence: Evidence, conditionals: list[Table], chance: np.random.Generator
) -> Indices:
    values: dict[int, Indices] = {}
    for (variable, *given), logs in reversed(conditionals):
        own = np.moveaxis(logs, 0, -1)[tuple(values[each] for each in given)]
        values[variable] = drawn(np.atleast_2d(own), chance.random((DRAWS,)))
    leaves = _known_values(evidence, DRAWS)
    for level in evidence.free:
        leaves[:, level] = values[level]
    return leaves
