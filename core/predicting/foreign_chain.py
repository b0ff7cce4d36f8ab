"""Rows for a chain that was saved from Python, and so carries no schema of its training data."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.chains.estimators.chain import ProbabilisticClassifierChain
from core.chains.estimators.label_model import labels_of, rows_of
from core.chains.estimators.unwrapping import with_names
from core.chains.estimators.words import Words
from core.data.dataset import Dataset
from core.data.tables.aside import FREE_TEXT, IDENTIFIER, is_wordy
from core.data.tables.features import Feature, encode
from core.data.tables.label_choice import LabelChoice, no_such_column
from core.data.tables.labels import read_labels
from core.data.tables.table import Column, Table
from core.data.tables.truths import truth_values
from core.errors import InputError
from core.predicting.named_columns import NamedColumns
from core.predicting.new_rows import Rows, as_table, own_columns
from core.predicting.schema import Schema, width
from core.stored.saved_chains import former_features, with_former_features

TEXT_OPTION = "Name the column that holds the text (--text COLUMN)."


@dataclass(frozen=True)
class ForeignChain:
    """Such a chain takes columns by name, columns by position, or a list of texts."""

    name: str
    chain: ProbabilisticClassifierChain

    def on(self, data: Dataset, notes: list[str]) -> tuple[ProbabilisticClassifierChain, Any, Any]:
        """The chain with names for its labels, and the data's X and Y as it takes them."""
        chain = self._named(data.label_names, data.name)
        forms: Iterable[Any] = [data.X]
        if hasattr(chain, "feature_names_in_"):
            forms = _frames(NamedColumns(chain), as_table(data), [], notes)
        elif self._takes_texts:
            if len(data.text_columns) != 1:
                raise InputError(f"{self.name} takes one text for each row. {TEXT_OPTION}")
            forms = [data.X[:, data.text_columns[0]]]
        elif chain.n_features_in_ != data.X.shape[1]:
            message = (
                f"{self.name} takes {chain.n_features_in_} features, "
                f"and {data.name} has {data.X.shape[1]}."
            )
            if FREE_TEXT in data.set_aside.values():
                message += f" {TEXT_OPTION}"
            raise InputError(message)
        return chain, self._first_accepted(forms, f"the rows of {data.name}"), _labels(chain, data)

    def read(
        self, table: Table, choice: LabelChoice | None, text: Sequence[str], notes: list[str]
    ) -> tuple[ProbabilisticClassifierChain, Schema, Rows]:
        """A new file's rows. `choice` has its label columns, if that is known."""
        notes += table.notes
        tags = table.columns[choice.positions[0]].name if choice and choice.tags else None
        chain = self.chain
        if not labels_of(chain).names:
            chain = self._named(self._label_names(table, choice), "it")
        names = labels_of(chain).names or []
        label_columns = set(choice.positions if choice else map(table.find, names))
        others = [column for at, column in enumerate(table.columns) if at not in label_columns]
        texts = [_own_name(table, name) for name in text]
        if hasattr(chain, "feature_names_in_"):
            named = NamedColumns(chain)
            features = [Feature(name, text=name in (*named.texts, *texts)) for name in named.used]
            forms: Iterable[Any] = _frames(named, table, texts, notes)
        elif self._takes_texts:
            features = [Feature(self._text_column(table, others, texts, notes), text=True)]
            forms = [encode(table, features, notes)[:, 0]]
        else:
            features = self._features_by_position(table, others, texts, notes)
            forms = [encode(table, features, notes)]
        if unused := set(texts) - {feature.name for feature in features}:
            raise InputError(f"{self.name} takes no text from column {min(unused)!r:.60}.")
        identifiers = [column.name for column in others if column.aside == IDENTIFIER]
        schema = Schema(features, {name: {} for name in names}, identifiers, tags)
        shown = own_columns(table, schema, range(len(table)))
        return (
            chain,
            schema,
            Rows(self._first_accepted(forms, "these rows"), range(len(table)), shown),
        )

    def in_its_roles(self, data: Dataset) -> Dataset:
        """The data set with each column in the role that it had when the chain was fitted."""
        return data if self._takes_texts else with_former_features(data, self.chain, _feature)

    @property
    def _takes_texts(self) -> bool:
        count = getattr(self.chain, "n_features_in_", None)
        return count is None or (count == 1 and isinstance(self.chain.preprocessor_, Words))

    def _label_names(self, table: Table, choice: LabelChoice | None) -> list[str]:
        """Names for a chain's unnamed labels: those in the table, or else "label 1" and so on."""
        if choice is None:
            return [f"label {column + 1}" for column in range(len(self.chain.order_))]
        if choice.tags:
            return read_labels(table, choice, [])[0]
        return [table.columns[at].name for at in choice.positions]

    def _named(self, offered: list[str], where: str) -> ProbabilisticClassifierChain:
        known = labels_of(self.chain)
        names = known.names if known.names and set(known.names) <= set(offered) else offered
        if len(names) != len(known.order):
            raise InputError(
                f"{self.name} has {len(known.order)} labels, and {where} has {len(names)}."
            )
        return with_names(self.chain, names)

    def _text_column(
        self, table: Table, columns: list[Column], texts: list[str], notes: list[str]
    ) -> str:
        """The column that was named, or else the only one that can be meant."""
        wordy = [c.name for c in columns if len(columns) == 1 or is_wordy(c.values or [])]
        chosen = texts or wordy
        if len(chosen) != 1:
            raise InputError(
                f"{self.name} takes one text for each row. {TEXT_OPTION} {table.listing()}"
            )
        if not texts:
            notes.append(f"The text was taken from column {chosen[0]!r:.60}.")
        return chosen[0]

    def _features_by_position(
        self, table: Table, columns: list[Column], texts: list[str], notes: list[str]
    ) -> list[Feature]:
        """For a chain that knows only how many features it takes."""
        count = self.chain.n_features_in_
        usable = [_feature(c, texts) for c in columns if c.name in texts or not c.aside]
        # A feature may be empty in all of these rows.
        with_empty = [
            _feature(c, texts) for c in columns if c.name in texts or c.aside in (None, "empty")
        ]
        candidates = usable, with_empty, former_features(table, columns, texts, _feature)
        features = next((each for each in candidates if width(each) == count), None)
        if features is None:
            message = f"{self.name} takes {count} features, and it has {width(usable)}."
            if not texts and any(column.aside == FREE_TEXT for column in columns):
                message += f" {TEXT_OPTION}"
            if width(usable) > count:
                message += " If some of its columns are labels, say which with --labels."
            raise InputError(message)
        for feature in features:
            if feature.values is not None and len(feature.values) == 1:
                raise InputError(
                    f"{self.name} does not know its categories, and column {feature.name!r:.60} "
                    f"is always {feature.values[0]!r:.40} here, so it cannot be coded as before."
                )
        names = [name for feature in features for name in feature.names]
        if len(names) > 8:
            names = [*names[:4], "…", *names[-3:]]
        notes.append(
            f"{self.name} has no names for its features, so it was given these in order: "
            f"{', '.join(names)}."
        )
        return features

    def _first_accepted(self, forms: Iterable[Any], what: str) -> Any:
        """The first of these forms of X that the chain takes."""
        for X in forms:
            try:
                rows_of(self.chain, X).tree(0).probabilities(())
                return X
            except (ValueError, TypeError, KeyError, AttributeError) as error:
                cause = str(error).partition("\n")[0]
        raise InputError(f"{self.name} cannot take {what}: {cause}")


def _frames(named: NamedColumns, table: Table, texts: list[str], notes: list[str]) -> Iterator[Any]:
    """The table with yes and no as words, then as numbers. Only trying shows which is wanted."""
    yield named.frame(table, texts, False, notes)
    yield named.frame(table, texts, True, [])


def _own_name(table: Table, name: str) -> str:
    at = table.find(name)
    if at is None:
        raise no_such_column(table, name, "The text is to be in")
    return table.columns[at].name


def _feature(column: Column, texts: Sequence[str]) -> Feature:
    if column.name in texts:
        return Feature(column.name, text=True)
    if column.values and truth_values(column.values):  # a few rows may have just one of the two
        return Feature(column.name, ("no", "yes"))
    return Feature.of(column)


def _labels(chain: ProbabilisticClassifierChain, data: Dataset) -> NDArray[Any]:
    """Y for a chain that may have been fitted to the file's words, such as yes and no."""
    known = labels_of(chain)
    Y = np.empty((len(data.Y), len(known.classes)), object)
    for cells, name, classes in zip(Y.T, known.names or [], known.classes, strict=True):
        label = data.label_names.index(name)
        own = {str(value).casefold(): value for value in classes.tolist()}
        cells[:] = [
            own.get(str(data.as_written(label, value)).casefold(), value)
            for value in data.Y[:, label].tolist()
        ]
    return Y
