"""The known labels and the rules that a chain's answers must meet."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like
from scipy import sparse

from core.chains.batch.masks import UNKNOWN, RowMasks
from core.chains.chain_tree import ChainLabels
from core.chains.coding import Floats
from core.chains.estimators.targets import known_indices, plain_labels
from core.errors import InputError
from core.rules.language import Rules
from core.rules.mask import BARRED, RuleBook
from core.rules.vocabulary import Vocabulary

Spellings = Sequence[Mapping[Any, Any]]

IMPOSSIBLE = "The chain gives the probability 0 to every label set that fits."


@dataclass(frozen=True)
class Constraints:
    """The known labels and the rules of some rows, checked and turned into masks.

    `masks` is None if nothing is barred. `unfit` has the reason for each row that no label set
    fits.
    """

    masks: RowMasks | None
    unfit: dict[int, str]

    @classmethod
    def of(
        cls, labels: ChainLabels, count: int, given: Any, rules: Rules, spellings: Spellings = ()
    ) -> "Constraints":
        """Read `given` and `rules` for `count` rows. A fault in all rows alike is an error."""
        if given is None and rules is None:
            return cls(None, {})
        words = Vocabulary(labels.outline(), spellings)
        book = RuleBook(rules, words)
        columns, same_for_all = _by_level(given, words, count)
        known = np.full((1 if same_for_all else count, len(labels.order)), UNKNOWN)
        unfit: dict[int, str] = {}
        for level, cells in columns.items():
            name = words.names[level]
            rows = np.flatnonzero(pd.notna(cells.to_numpy()))
            values = np.array(labels.values[level], object)
            indices = known_indices(name, cells.take(rows), values)
            known[rows, level] = indices
            for row in rows[indices < 0].tolist():
                unfit[row] = (
                    f"The label {name!r:.60} is given as {cells.iloc[row]!s:.40}, and in training "
                    f"it was only ever {' or '.join(map(str, values)):.100}."
                )
        if not book.rules and not unfit and (known == UNKNOWN).all():
            return cls(None, {})
        masks = RowMasks(book, known)
        for row in np.flatnonzero(masks.starts == BARRED).tolist():
            unfit.setdefault(row, book.conflict(masks.row(row).known))
        if same_for_all and unfit:
            raise InputError(unfit[0])
        masks.starts[list(unfit)] = BARRED
        if same_for_all:
            masks = masks.only(np.zeros(count, np.intp))
        return cls(masks, unfit)

    def unanswered(self, logs: Floats, *, sure: Any) -> dict[int, str]:
        """The reason for each row whose answer has the log probability -inf.

        `sure` tells whether the search was exact, and so whether a better answer can be ruled out.
        """
        if self.masks is None:
            return {}
        missed = "This search found no label set that fits and has a probability above 0."
        whys = np.broadcast_to(np.where(sure, IMPOSSIBLE, missed), logs.shape)
        rows = np.flatnonzero(~(logs > -np.inf)).tolist()
        return {row: self.unfit.get(row, str(whys[row])) for row in rows}


def _by_level(given: Any, words: Vocabulary, count: int) -> tuple[dict[int, Any], bool]:
    """Each given label's cells as a Series; and whether they are the same for all rows."""
    order = list(words.outline.order)

    def level(label: Any) -> int:
        if isinstance(label, str) or (words.outline.named_labels and words.knows(str(label))):
            return words.level(str(label))
        if isinstance(label, Integral) and label in order:
            return order.index(int(label))
        raise InputError(f"given has a column {label!r:.40}, and Y has 0 to {len(order) - 1}.")

    def by_level(columns: Iterable[tuple[Any, Any]]) -> dict[int, Any]:
        found = {}
        for label, cells in columns:
            at = level(label)
            if at in found:
                raise InputError(f"given has the label {words.names[at]!r:.60} twice.")
            found[at] = cells
        return found

    given = plain_labels(given)
    if isinstance(given, pd.Series) and (count == 1 or len(order) > 1):
        named = all(isinstance(label, str) for label in given.index)
        given = given.to_dict() if named and len(order) > 1 else given.to_numpy()
    if given is None or isinstance(given, Mapping):
        cells = by_level((given or {}).items())
        if any(map(is_list_like, cells.values())):
            raise InputError("A dict gives a label one value for all rows. Else give a DataFrame.")
        return {at: pd.Series([value], dtype=object) for at, value in cells.items()}, True
    if not isinstance(given, pd.DataFrame):
        table = np.array(given.toarray() if sparse.issparse(given) else given, object)
        if table.ndim == 1 and 1 in (count, len(order)):
            table = table[None] if count == 1 else table[:, None]
        if table.shape != (count, len(order)):
            raise InputError(
                f"given is a dict, or is shaped like Y: {(count, len(order))}, not {table.shape}."
            )
        return {at: pd.Series(table[:, column]) for at, column in enumerate(order)}, False
    if len(given) != count:
        raise InputError(f"X has {count} rows, and given has {len(given)}.")
    recognised = all(words.knows(str(label)) for label in given) or set(given) == set(order)
    if not (words.outline.named_labels or recognised) and given.shape[1] == len(order):
        given = given.set_axis(range(len(order)), axis=1)  # Y had no names to match these with
    return by_level(given.items()), False
