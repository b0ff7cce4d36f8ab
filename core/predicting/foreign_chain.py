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
from core.data.tables.roles import feature_in_role
from core.data.tables.table import Column, Table
from core.data.tables.truths import truth_values
from core.errors import InputError
from core.predicting.named_columns import NamedColumns
from core.predicting.new_rows import Rows, as_table, own_columns
from core.predicting.schema import Schema, width
from core.stored.former_reading import former_roles

TEXT_OPTION = "Name the column that holds the text (--text COLUMN)."


@dataclass(frozen=True)
class ForeignChain:
    """Such a chain takes columns by name, columns by position, or a list of texts."""

    name: str
    chain: ProbabilisticClassifierChain

    def on(self, data: Dataset, notes: list[str]) -> tuple[ProbabilisticClassifierChain, Any, Any]:
        """As `SavedChain.on`."""
        chain = self._named(data.label_names, data.name)
        forms: Iterable[Any] = [data.X]
        if hasattr(chain, "feature_names_in_"):
            forms = _frames(NamedColumns(chain), as_table(data), [], notes)
        elif self._takes_texts:
            if len(data.text_columns) != 1:
                raise InputError(f"{self.name} takes one text for each row. {TEXT_OPTION}")
            forms = [data.X[:, data.text_columns[0]]]
        elif (count := chain.n_features_in_) != data.X.shape[1]:
            raise InputError(
                f"{self.name} takes {count} features, and {data.name} has {data.X.shape[1]}."
                + f" {TEXT_OPTION}" * (FREE_TEXT in data.set_aside.values())
            )
        return chain, self._taken(forms, f"the rows of {data.name}"), _labels(chain, data)

    def read(
        self, table: Table, choice: LabelChoice | None, text: Sequence[str], notes: list[str]
    ) -> tuple[ProbabilisticClassifierChain, Schema, Rows]:
        """A new file's rows. `choice` has its label columns, if that is known."""
        notes += table.notes
        tags = table.columns[choice.positions[0]].name if choice and choice.tags else None
        chain = self.chain
        if not labels_of(chain).names:
            chain = self._named(self._offered(table, choice), "it")
        names = labels_of(chain).names or []
        taken = {*(choice.positions if choice else map(table.find, names))}
        others = [column for at, column in enumerate(table.columns) if at not in taken]
        texts = [_own_name(table, name) for name in text]
        if hasattr(chain, "feature_names_in_"):
            named = NamedColumns(chain)
            features = [Feature(name, text=name in (*named.texts, *texts)) for name in named.used]
            forms: Iterable[Any] = _frames(named, table, texts, notes)
        elif self._takes_texts:
            features = [Feature(self._text(table, others, texts, notes), text=True)]
            forms = [encode(table, features, notes)[:, 0]]
        else:
            features = self._in_order(table, others, texts, notes)
            forms = [encode(table, features, notes)]
        if idle := set(texts) - {feature.name for feature in features}:
            raise InputError(f"{self.name} takes no text from column {min(idle)!r:.60}.")
        identifiers = [column.name for column in others if column.aside == IDENTIFIER]
        schema = Schema(features, {name: {} for name in names}, identifiers, tags)
        shown = own_columns(table, schema, range(len(table)))
        return chain, schema, Rows(self._taken(forms, "these rows"), range(len(table)), shown)

    def in_its_roles(self, data: Dataset) -> Dataset:
        """The data set as release 1.1.0 read it, if the chain was evidently fitted to that."""
        if data.table is None or self._takes_texts or not former_roles(data.table):
            return data
        others = [column for column in data.table.columns if data.roles[column.name] != "label"]
        former = _former_features(data.table, others, data.text_names)
        if hasattr(self.chain, "feature_names_in_"):
            then = {name for feature in former for name in (feature.name, *feature.names)}
            today = {*data.feature_names, *(feature.name for feature in data.features)}
            fits = bool((then - today) & set(self.chain.feature_names_in_))
        else:
            fits = width(former) == self.chain.n_features_in_ != data.X.shape[1]
        return data.with_features(data.table, former) if fits else data

    @property
    def _takes_texts(self) -> bool:
        count = getattr(self.chain, "n_features_in_", None)
        return count is None or (count == 1 and isinstance(self.chain.preprocessor_, Words))

    def _offered(self, table: Table, choice: LabelChoice | None) -> list[str]:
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

    def _text(self, table: Table, columns: list[Column], texts: list[str], notes: list[str]) -> str:
        """The column that was named, or else the only one that can be meant."""
        wordy = [c.name for c in columns if len(columns) == 1 or is_wordy(c.values or [])]
        if len(chosen := texts or wordy) != 1:
            raise InputError(
                f"{self.name} takes one text for each row. {TEXT_OPTION} {table.listing()}"
            )
        notes += [] if texts else [f"The text was taken from column {chosen[0]!r:.60}."]
        return chosen[0]

    def _in_order(
        self, table: Table, columns: list[Column], texts: list[str], notes: list[str]
    ) -> list[Feature]:
        """The features, as a data set would have them."""
        count = self.chain.n_features_in_
        usable = [_feature(c, texts) for c in columns if c.name in texts or not c.aside]
        # A feature may be empty in all of these rows.
        wider = [
            _feature(c, texts) for c in columns if c.name in texts or c.aside in (None, "empty")
        ]
        ways = usable, wider, _former_features(table, columns, texts)
        if (features := next((way for way in ways if width(way) == count), None)) is None:
            raise InputError(
                f"{self.name} takes {count} features, and it has {width(usable)}."
                + f" {TEXT_OPTION}" * any(c.aside == FREE_TEXT for c in columns if not texts)
                + " If some of its columns are labels, say which with --labels."
                * (width(usable) > count)
            )
        for feature in features:
            if feature.values is not None and len(feature.values) == 1:
                raise InputError(
                    f"{self.name} does not know its categories, and column {feature.name!r:.60} "
                    f"is always {feature.values[0]!r:.40} here, so it cannot be coded as before."
                )
        names = [name for feature in features for name in feature.names]
        notes.append(
            f"{self.name} has no names for its features, so it was given these in order: "
            f"{', '.join(names if len(names) < 9 else [*names[:4], '…', *names[-3:]])}."
        )
        return features

    def _taken(self, forms: Iterable[Any], what: str) -> Any:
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
    if (at := table.find(name)) is None:
        raise no_such_column(table, name, "The text is to be in")
    return table.columns[at].name


def _feature(column: Column, texts: list[str]) -> Feature:
    if column.name in texts:
        return Feature(column.name, text=True)
    if column.values and truth_values(column.values):  # a few rows may have just one of the two
        return Feature(column.name, ("no", "yes"))
    return Feature.of(column)


def _former_features(table: Table, columns: list[Column], texts: list[str]) -> list[Feature]:
    """As `load_dataset` of release 1.1.0 gave them, to which the chain may have been fitted."""
    former = {
        table.columns[at].name: feature_in_role(table, at, role, [])
        for at, role in former_roles(table).items()
        if table.columns[at].name not in texts
    }
    used = [c for c in columns if c.name in (*former, *texts) or not c.aside]
    return [former.get(column.name) or _feature(column, texts) for column in used]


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
