"""Choosing a chain's order, and its structure: which earlier labels each link sees."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from numbers import Integral
from typing import Any

import numpy as np

from core.chains.coding import Floats, Indices
from core.chains.estimators.dependence import mutual_information, spanning_tree, strongest
from core.chains.estimators.inputs import checked_order
from core.errors import InputError

Structure = dict[int, tuple[int, ...]]
"""Each label's parents, with the labels in chain order."""

Predict = Callable[[Structure, Indices, Indices], Indices]
"""Fits a structure to some training rows, and gives its value indices for others."""

ORDERS = ("random", "easiest", "dependence", "search")
_NAMED = re.compile(r"full|none|(tree|graph):(marginal|conditional|random)(?::([1-9][0-9]{0,3}))?")
FOLDS = 3
GRAPH_PARENTS = 2


@dataclass(frozen=True)
class Trial:
    """One order that a search tried, and its exact match on held-out training rows."""

    order: tuple[int, ...]
    score: float


def check_names(order: object, structure: object) -> None:
    if isinstance(order, str) and order not in ORDERS:
        raise InputError(
            f"order is a list of columns or label names, or one of {', '.join(ORDERS)}; "
            f"not {order!r:.40}."
        )
    named = isinstance(structure, str) and _NAMED.fullmatch(structure)
    if not isinstance(structure, Mapping) and not (named and not (named[1] == "tree" and named[3])):
        raise InputError(
            "structure is full, none, tree:BY, graph:BY:K or each label's parents, where BY is "
            f"marginal, conditional or random; not {structure!r:.40}."
        )


def check_columns(
    order: Any, structure: Any, n_labels: int, names: list[str] | None = None
) -> None:
    """An order and a structure that are spelled out must fit the labels, and each other."""
    spelled = order is not None and not isinstance(order, str)
    columns = checked_order(order if spelled else None, n_labels, names).tolist()
    if not isinstance(structure, Mapping):
        return
    for label, parents in _given(structure, columns).items():
        if spelled and (late := [p for p in parents if columns.index(p) > columns.index(label)]):
            raise InputError(f"order puts column {label} before one of its parents, {late[0]}.")


class Designer:
    """Chooses an order and a structure from the training rows.

    It knows only their labels' `values`, and can try a structure out with `predict`.
    """

    def __init__(
        self, values: Indices, weights: Floats | None, predict: Predict, seed: int
    ) -> None:
        self._weights = np.ones(len(values)) if weights is None else weights
        self._values, self._predict, self._seed = values, predict, seed
        self._labels = list(range(values.shape[1]))
        self.trials: list[Trial] = []

    def design(self, order: Any, structure: Any, steps: int) -> Structure:
        searched = isinstance(order, str) and order == "search"
        chosen = self._search(structure, steps) if searched else self._order(order)
        return self._along(chosen, structure)

    def dependence(self, by: str) -> Floats:
        if by == "random":
            upper = np.triu(self._chance(1).random((len(self._labels),) * 2), 1)
            return upper + upper.T
        return mutual_information(self._values if by == "marginal" else self._errors, self._weights)

    def _chance(self, purpose: int) -> np.random.Generator:
        return np.random.default_rng([self._seed, purpose])

    @cached_property
    def _folds(self) -> Indices:
        if len(self._values) < FOLDS:
            raise InputError(
                f"This choice needs {FOLDS} rows; there is {len(self._values)} sample."
            )
        return self._chance(2).permutation(len(self._values)) % FOLDS

    @cached_property
    def _errors(self) -> Indices:
        """Which labels of held-out rows are predicted wrongly by links that see no other label."""
        wrong, alone = np.zeros(self._values.shape, np.uint8), self._along(self._labels, "none")
        for fold in range(FOLDS):
            rest, held = np.flatnonzero(self._folds != fold), np.flatnonzero(self._folds == fold)
            wrong[held] = self._predict(alone, rest, held) != self._values[held]
        return wrong

    def _order(self, order: Any) -> list[int]:
        if not isinstance(order, str):
            return list(map(int, checked_order(order, len(self._labels))))
        if order == "random":
            return list(map(int, self._chance(0).permutation(self._labels)))
        if order == "easiest":
            return list(map(int, np.argsort(self._weights @ self._errors, kind="stable")))
        weights = self.dependence("marginal")
        return list(spanning_tree(weights, int(weights.sum(axis=1).argmax())))

    def _search(self, structure: Any, steps: int) -> list[int]:
        """Swap two positions, and keep the swap only if the held-out score improves."""
        rest, held = np.flatnonzero(self._folds != 0), np.flatnonzero(self._folds == 0)

        def tried(order: list[int]) -> Trial:
            found = self._predict(self._along(order, structure), rest, held)
            right = (found == self._values[held]).all(axis=1)
            score = float(np.average(right, weights=self._weights[held]))
            self.trials.append(Trial(tuple(order), score))
            return self.trials[-1]

        best, chance = tried(self._labels), self._chance(3)
        for _ in range(steps if len(self._labels) > 1 else 0):
            order, (a, b) = list(best.order), chance.choice(len(self._labels), 2, replace=False)
            order[a], order[b] = order[b], order[a]
            best = max(best, tried(order), key=lambda trial: trial.score)
        return list(best.order)

    def _along(self, order: Sequence[int], structure: Any) -> Structure:
        """Each label's parents, for this order.

        A tree grows from the order's first label. Parents that the user gave move a label only if
        it would come before one of them.
        """
        if isinstance(structure, Mapping):
            return _given(structure, order)
        kind, _, rest = structure.partition(":")
        by, _, most = rest.partition(":")
        if kind in ("full", "none"):
            return {
                label: tuple(order[:at] if kind == "full" else ()) for at, label in enumerate(order)
            }
        weights, count = self.dependence(by), int(most or GRAPH_PARENTS)
        if kind == "tree":
            return spanning_tree(weights, order[0])
        return {n: strongest(weights[n], list(order[:at]), count) for at, n in enumerate(order)}


def _given(parents: Mapping[Any, Any], order: Sequence[int]) -> Structure:
    for label, own in parents.items():
        named = [label, *own] if isinstance(own, Iterable) else [own, None]
        if not all(isinstance(column, Integral) and column in order for column in named):
            raise InputError(
                f"In structure, {label!r}: {own!r} must be a column and a list of its parents, "
                f"each from 0 to {len(order) - 1}."
            )
    graph = {label: tuple(sorted(set(map(int, parents.get(label, ()))))) for label in order}
    sorter, ready, found = TopologicalSorter(graph), set[int](), {}
    try:
        sorter.prepare()
    except CycleError as error:
        raise InputError(
            f"The structure has a cycle: {' to '.join(map(str, error.args[1]))}."
        ) from None
    while sorter.is_active():
        ready |= set(sorter.get_ready())
        ready.remove(label := min(ready, key=list(order).index))
        found[label] = graph[label]
        sorter.done(label)
    return found
