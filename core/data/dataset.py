"""A multi-label or multi-target data set in memory."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.data.tables.aside import IDENTIFIER, restating_labels
from core.data.tables.features import Feature, encode
from core.data.tables.free_text import text_offer, text_positions
from core.data.tables.label_choice import LabelChoice
from core.data.tables.labels import Spellings, read_labels
from core.data.tables.table import Table
from core.errors import InputError


class Period(NamedTuple):
    """How to split rows that are in order of time. A random split would leak the test's events."""

    held_out_from: int
    span: int
    """Rows that are at most so far apart tell of the same events."""


@dataclass(frozen=True, eq=False)
class Dataset:
    """X is (n_rows, n_features) floats, dense or CSR; Y is (n_rows, n_labels). Missing is NaN.

    With free text, X is an array of objects, in which each text stands as it is.
    """

    name: str
    X: Any = field(repr=False)
    Y: NDArray[Any] = field(repr=False)
    label_names: list[str]
    features: list[Feature] = field(repr=False)
    """The features as the file has them, before one-hot coding."""
    notes: list[str] = field(default_factory=list)
    set_aside: dict[str, str] = field(default_factory=dict)
    """The columns that are neither features nor labels, each with why."""
    spellings: list[Spellings] = field(default_factory=list, repr=False)
    identifiers: Any = field(default=None, repr=False)
    """What each row is called, such as its date, as a pandas Series named after its column."""
    period: Period | None = field(default=None, repr=False)
    sample: str | None = field(default=None, repr=False)
    """Its name among the samples, if it is one. A user's file may well have the same name."""
    tags: str | None = field(default=None, repr=False)
    """The column that listed each row's labels, if the labels were read as tags."""

    @cached_property
    def feature_names(self) -> list[str]:
        """The name of each column of X."""
        return [name for feature in self.features for name in feature.names]

    @cached_property
    def feature_columns(self) -> list[slice]:
        """Where each of `features` stands in X."""
        ends = accumulate((len(feature.names) for feature in self.features), initial=0)
        return [slice(*pair) for pair in pairwise(ends)]

    @cached_property
    def text_names(self) -> list[str]:
        return [feature.name for feature in self.features if feature.text]

    @cached_property
    def text_columns(self) -> tuple[int, ...]:
        """The columns of X that hold free text."""
        places = zip(self.features, self.feature_columns, strict=True)
        return tuple(place.start for feature, place in places if feature.text)

    @cached_property
    def numbers(self) -> Any:
        """X as floats, in which a text is 0, or NaN if it is empty."""
        if not self.text_columns:
            return self.X
        cells, texts = self.X.copy(), list(self.text_columns)
        cells[:, texts] = np.where(cells[:, texts] == "", np.nan, 0.0)
        return cells.astype(np.float64)

    @cached_property
    def labelled(self) -> NDArray[np.intp]:
        """The rows that have all their labels."""
        return np.flatnonzero(~pd.isna(self.Y).any(axis=1))

    @cached_property
    def on_values(self) -> dict[str, Any]:
        """For each two-valued label, the value that counts as on, in the file's own words."""
        return {self.label_names[at]: self.as_written(at, on) for at, (_, on) in self.pairs.items()}

    @cached_property
    def pairs(self) -> dict[int, list[Any]]:
        """Each two-valued label's values in Y, off and then on: 1, or else the rarer."""
        pairs: dict[int, list[Any]] = {}
        for at, column in enumerate(self.Y.T):
            counts = pd.Series(column).value_counts().to_dict()
            values = sorted(counts, key=lambda value: (-counts[value], value))
            if set(values) <= {0, 1}:
                pairs[at] = [0, 1]
            elif len(values) == 2:
                pairs[at] = [int(value) if isinstance(value, float) else value for value in values]
        return pairs

    def as_written(self, label: int, value: Any) -> Any:
        """A label's value in the file's own words, such as "yes" for 1."""
        return self.spellings[label].get(value, value) if self.spellings else value

    @classmethod
    def of(cls, name: str, table: Table, choice: LabelChoice) -> "Dataset":
        notes = [*table.notes, *filter(None, [choice.note])]
        label_names, Y, spellings = read_labels(table, choice, notes)
        texts = text_positions(table, choice, notes)
        taken, offer = {*choice.positions, *texts}, text_offer(table, choice, texts)
        others = [at for at in range(len(table.columns)) if at not in taken]
        usable = [at for at in others if not table.columns[at].aside]
        restated = restating_labels(table, usable, label_names, Y, notes)
        reasons = {at: table.columns[at].aside for at in others}
        reasons |= dict.fromkeys(restated, "the labels over again")
        set_aside = {table.columns[at].name: why for at, why in reasons.items() if why}
        found = {at: Feature.of(table.columns[at]) for at in usable if not reasons[at]}
        found |= {at: Feature(table.columns[at].name, text=True) for at in texts}
        if not (features := [found[at] for at in sorted(found)]):
            why = "".join(f" {n!r:.40} is {reason}." for n, reason in list(set_aside.items())[:3])
            refusal = f"Beside the labels, it has no column that can be a feature.{why}"
            raise InputError(" ".join([refusal, *offer]))
        X = encode(table, features, notes)
        notes += offer
        called = _identifiers(table, reasons)
        tags = table.columns[choice.positions[0]].name if choice.tags else None
        data = cls(
            name, X, Y, label_names, features, notes, set_aside, spellings, called, tags=tags
        )
        if lacking := len(Y) - len(data.labelled):
            notes.append(
                f"Rows that lack a label cannot be trained on: {lacking:,} of {len(Y):,}."
                + " If a blank means no, there is an option to say so"
                " (--blank-means-no; in Python, blank_means_no=True)."
                * (not choice.blank_means_no and not choice.tags)
            )
        if unsure := [(at, pair) for at, pair in data.pairs.items() if pair != [0, 1]]:
            at, (off, on) = unsure[0]
            notes.append(
                f"In the label {label_names[at]!r:.60}, {on!r:.40} counts as on and {off!r:.40} as "
                "off, only because it is rarer"
                + f"; likewise in {len(unsure) - 1:,} more"
                * (len(unsure) > 1)
                + ". A chain’s probabilities and F1 go by the value that sorts later. To settle "
                "both, say which value counts as on (--on VALUE; in Python, on=)."
            )
        return data


def _identifiers(table: Table, reasons: dict[int, str | None]) -> Any:
    found = [at for why in (IDENTIFIER, "a date") for at in reasons if reasons[at] == why]
    if not found:
        return None
    texts, codes = table.written(found[0])
    return pd.Series(np.array(texts, object)[codes], name=table.columns[found[0]].name)
