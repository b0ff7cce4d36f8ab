"""Choosing a chain's order, and its structure: which earlier labels each link sees."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from numbers import Integral
from typing import Any

import numpy as np
from pandas.api.types import is_list_like

from core.chains.coding import Floats, Indices
from core.chains.estimators.dependence import mutual_information, spanning_tree, strongest
from core.errors import InputError

Structure = dict[int, tuple[int, ...]]
"""Each label's parents, with the labels in chain order."""

Predict = Callable[[Structure, Indices, Indices], Indices]
"""Fits a chain of a structure to some rows, and predicts the value indices of other rows."""

FOLDS = 3
GRAPH_PARENTS = 2
_NO_NAMES = (
    "Only a DataFrame Y gives them names, and cross_val_predict drops those when it is asked for "
    "probabilities: give the columns' positions there"
)


@dataclass(frozen=True)
class Trial:
    """One order that a search tried, and its exact match on held-out training rows."""

    order: tuple[int, ...]
    score: float


def check_columns(
    order: Any, structure: Any, n_labels: int, names: list[str] | None = None
) -> None:
    """An order and a structure that are spelled out must fit the labels, and each other."""
    spelled = order is not None and not isinstance(order, str)
    columns = _checked_order(order if spelled else None, n_labels, names).tolist()
    if not isinstance(structure, Mapping):
        return
    for label, parents in _given(structure, columns).items():
        late = [parent for parent in parents if columns.index(parent) > columns.index(label)]
        if spelled and late:
            raise InputError(f"order puts column {label} before one of its parents, {late[0]}.")


def by_position(given: Any, names: list[str] | None) -> Any:
    """An order or a structure, with each label's name replaced by its column."""

    def column(label: Any) -> Any:
        if not isinstance(label, str):
            return label
        if names is None or label not in names:
            known = f"They are {names!r:.200}" if names else _NO_NAMES
            raise InputError(f"There is no label {label!r:.60}. {known}.")
        return names.index(label)

    if isinstance(given, Mapping):
        return {column(label): by_position(parents, names) for label, parents in given.items()}
    named = is_list_like(given) and any(isinstance(label, str) for label in given)
    return list(map(column, given)) if named else given


def _checked_order(
    order: Sequence[int] | None, n_labels: int, names: list[str] | None = None
) -> Indices:
    if order is None:
        return np.arange(n_labels)
    rule = f"order must hold each of the columns 0 to {n_labels - 1} once"
    if np.ndim(order) != 1 or not all(isinstance(column, Integral) for column in order):
        raise InputError(f"{rule}, not {order!r}.")
    times = Counter(map(int, order))
    for column in (*times, *range(n_labels)):
        if not 0 <= column < n_labels:
            raise InputError(f"{rule}; there is no column {column}.")
        if times[column] != 1:
            which = f"{column} ({names[column]!r:.60})" if names else column
            raise InputError(f"{rule}; {which} is {'repeated' if times[column] else 'missing'}.")
    return np.array(order, dtype=np.intp)


class Designer:
    """Chooses an order and a structure from the training rows.

    It knows only their labels' `values`, and can try a structure out with `predict`.
    """

    def __init__(
        self, values: Indices, weights: Floats | None, predict: Predict, seed: int
    ) -> None:
        self._weights = np.ones(len(values)) if weights is None else weights
        self._values = values
        self._predict = predict
        self._seed = seed
        self._labels = list(range(values.shape[1]))
        self.trials: list[Trial] = []

    def design(self, order: Any, structure: Any, steps: int) -> Structure:
        searched = isinstance(order, str) and order == "search"
        chosen = self._search(structure, steps) if searched else self._order(order)
        return self._structure_for(chosen, structure)

    def dependence(self, by: str) -> Floats:
        """How strongly each two labels depend on each other, by one of the three measures."""
        if by == "random":
            count = len(self._labels)
            upper = np.triu(self._chance(1).random((count, count)), 1)
            return upper + upper.T
        return mutual_information(self._values if by == "marginal" else self._errors, self._weights)

    def _chance(self, purpose: int) -> np.random.Generator:
        """Each purpose has its own random numbers, so that one choice does not shift another."""
        return np.random.default_rng([self._seed, purpose])

    @cached_property
    def _folds(self) -> Indices:
        if len(self._values) < FOLDS:
            raise InputError(
                f"This choice needs {FOLDS} rows; there is {len(self._values)} sample."
            )
        return self._chance(2).permutation(len(self._values)) % FOLDS

    def _split(self, fold: int) -> tuple[Indices, Indices]:
        """The rows to fit to, and the rows that are held out."""
        return np.flatnonzero(self._folds != fold), np.flatnonzero(self._folds == fold)

    @cached_property
    def _errors(self) -> Indices:
        """Which labels of held-out rows are predicted wrongly by links that see no other label."""
        wrong = np.zeros(self._values.shape, np.uint8)
        alone = self._structure_for(self._labels, "none")
        for fold in range(FOLDS):
            rest, held = self._split(fold)
            wrong[held] = self._predict(alone, rest, held) != self._values[held]
        return wrong

    def _order(self, order: Any) -> list[int]:
        if not isinstance(order, str):
            return list(map(int, _checked_order(order, len(self._labels))))
        if order == "random":
            return list(map(int, self._chance(0).permutation(self._labels)))
        if order == "easiest":
            return list(map(int, np.argsort(self._weights @ self._errors, kind="stable")))
        weights = self.dependence("marginal")
        return list(spanning_tree(weights, int(weights.sum(axis=1).argmax())))

    def _search(self, structure: Any, steps: int) -> list[int]:
        """Swap two positions, and keep the swap only if the held-out score improves."""
        rest, held = self._split(0)

        def tried(order: list[int]) -> Trial:
            found = self._predict(self._structure_for(order, structure), rest, held)
            right = (found == self._values[held]).all(axis=1)
            score = float(np.average(right, weights=self._weights[held]))
            self.trials.append(Trial(tuple(order), score))
            return self.trials[-1]

        best = tried(self._labels)
        chance = self._chance(3)
        for _ in range(steps if len(self._labels) > 1 else 0):
            order = list(best.order)
            a, b = chance.choice(len(order), 2, replace=False)
            order[a], order[b] = order[b], order[a]
            best = max(best, tried(order), key=lambda trial: trial.score)
        return list(best.order)

    def _structure_for(self, order: Sequence[int], structure: Any) -> Structure:
        """Each label's parents, for this order.

        A tree grows from the order's first label. Parents that the user gave move a label only if
        it would come before one of them.
        """
        if isinstance(structure, Mapping):
            return _given(structure, order)
        kind, _, rest = structure.partition(":")
        by, _, most = rest.partition(":")
        if kind == "full":
            return {label: tuple(order[:at]) for at, label in enumerate(order)}
        if kind == "none":
            return dict.fromkeys(order, ())
        if kind == "markov":
            back = int(rest or 1)
            return {label: tuple(order[max(0, at - back) : at]) for at, label in enumerate(order)}
        weights = self.dependence(by)
        if kind == "tree":
            return spanning_tree(weights, order[0])
        count = int(most or GRAPH_PARENTS)
        return {n: strongest(weights[n], list(order[:at]), count) for at, n in enumerate(order)}


def _given(parents: Mapping[Any, Any], order: Sequence[int]) -> Structure:
    """The user's parents, with the labels as near to `order` as those allow."""
    for label, own in parents.items():
        named = [label, *own] if isinstance(own, Iterable) else [own, None]
        if not all(isinstance(column, Integral) and column in order for column in named):
            raise InputError(
                f"In structure, {label!r}: {own!r} must be a column and a list of its parents, "
                f"each from 0 to {len(order) - 1}."
            )
    graph = {label: tuple(sorted(set(map(int, parents.get(label, ()))))) for label in order}
    sorter = TopologicalSorter(graph)
    try:
        sorter.prepare()
    except CycleError as error:
        raise InputError(
            f"The structure has a cycle: {' to '.join(map(str, error.args[1]))}."
        ) from None
    ready: set[int] = set()
    found = {}
    while sorter.is_active():
        ready |= set(sorter.get_ready())
        label = min(ready, key=list(order).index)
        ready.remove(label)
        found[label] = graph[label]
        sorter.done(label)
    return found
