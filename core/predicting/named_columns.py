"""A table's columns for a chain that was fitted to a DataFrame, and may do its own coding."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import Pipeline

from core.chains.estimators.chain import ProbabilisticClassifierChain
from core.data.tables.aside import FREE_TEXT
from core.data.tables.cells import as_numbers
from core.data.tables.table import Table
from core.data.tables.truths import canonical, truth_values
from core.errors import InputError


class LackingFeatureError(InputError):
    def __init__(self, name: str, table: Table) -> None:
        super().__init__(f"It lacks the feature {name!r:.60}. {table.listing()}")
        self.name = name


class NamedColumns:
    """What the chain does with each of its columns."""

    def __init__(self, chain: ProbabilisticClassifierChain) -> None:
        self.names: list[str] = list(chain.feature_names_in_)
        self.texts: list[str] = []
        """The columns that go to a text vectoriser."""
        used = set[str]()
        self._categories: dict[str, list[Any]] = {}
        # Without a preprocessor, each link may do its own coding. The first sees no other label.
        first = chain.estimators_[0] if chain.preprocessor_ is None else chain.preprocessor_
        for step, columns in _first_steps(first, self.names):
            if step == "drop" or not columns:
                continue
            used.update([columns] if isinstance(columns, str) else columns)
            if isinstance(columns, str):
                self.texts.append(columns)
            elif len(getattr(step, "categories_", ())) == len(columns):
                for name, categories in zip(columns, step.categories_, strict=True):
                    self._categories[name] = list(categories)
        self.used = [name for name in self.names if name in used]

    def frame(
        self, table: Table, texts: Sequence[str], numeric: bool, notes: list[str]
    ) -> pd.DataFrame:
        """The chain's columns. With `numeric`, yes and no become 1 and 0, and 4G becomes 4."""
        used = set(self.used)
        text_positions = set(map(table.find, [*texts, *self.texts]))
        columns: dict[str, Any] = {}
        for name in self.names:
            at = table.find(name)
            if name not in used:
                columns[name] = np.zeros(len(table))
            elif at is None:
                columns[name] = _one_hot_column(table, name, notes)
            elif name in self._categories:
                columns[name] = _categories(table, at, self._categories[name])
            elif at in text_positions or table.columns[at].aside == FREE_TEXT:
                columns[name] = _documents(table, at)
            else:
                columns[name] = _cells(table, at, numeric)
        return pd.DataFrame(columns)


def _documents(table: Table, position: int) -> Any:
    """A missing text is an empty one, as a vectoriser takes no NaN."""
    texts, codes = table.written(position)
    return np.array(texts, object)[codes]


def _first_steps(model: Any, columns: Any) -> Iterator[tuple[Any, Any]]:
    """The steps that are given the raw columns, each with its column or its list of them."""
    if calibrated := getattr(model, "calibrated_classifiers_", None):
        model = calibrated[0].estimator
    model = getattr(model, "best_estimator_", model)
    if isinstance(model, Pipeline):
        # An imputer passes values on as they are.
        steps = (step for _, step in model.steps if not hasattr(step, "statistics_"))
        yield from _first_steps(next(steps, None), columns)
    elif isinstance(model, ColumnTransformer):
        names = pd.Series(columns, index=columns)
        for _, step, chosen in model.transformers_:
            named = isinstance(chosen, str) or np.asarray(chosen).dtype.kind in "UO"
            if isinstance(chosen, slice):
                named = isinstance(chosen.start or chosen.stop, str)
            own = (names.loc if named else names.iloc)[chosen]
            yield from _first_steps(step, own if isinstance(own, str) else list(own))
    else:
        yield model, columns


def _cells(table: Table, position: int, numeric: bool) -> Any:
    column = table.columns[position]
    if column.problem:
        raise InputError(column.problem)
    if column.values is None:
        return table.numbers(position)
    texts, codes = table.texts(position)
    if numeric:
        if truths := truth_values(texts):
            return np.array([*truths, np.nan])[codes]
        with suppress(InputError):
            return as_numbers(table, position)[0]
    return pd.Series(np.array([*texts, np.nan], object)[codes])


def _categories(table: Table, position: int, known: list[Any]) -> Any:
    """A column in the encoder's own values. It might ignore the text "True" if it knew True."""
    own = {canonical(str(value)): value for value in known}
    own.update({str(value): value for value in known})  # the exact spelling wins
    texts, codes = table.written(position)
    cells = [own.get(text, own.get(canonical(text), text)) for text in texts]
    found = pd.Series(np.array(cells, object)[codes]).where(~np.isnan(table.numbers(position)))
    if any(isinstance(value, str) for value in known):
        return found
    return found if found.dtype.kind == "b" else pd.to_numeric(found)


def _one_hot_column(table: Table, name: str, notes: list[str]) -> Any:
    """The 0s and 1s for a name such as kind_u or kind=u, as `pandas.get_dummies` makes them."""
    for cut in reversed(range(len(name))):
        column, value = name[:cut], name[cut + 1 :]
        at = table.find(column) if name[cut] in "=_" else None
        if at is None or not table.columns[at].values:
            continue
        texts, codes = table.texts(at)
        is_value = [canonical(text) == canonical(value) for text in texts]
        if not any(is_value):
            notes.append(
                f"No row has {value!r:.40} in column {column!r:.60}, so the "
                f"chain’s feature {name!r:.60} is 0 throughout."
            )
        return np.array([*is_value, False], np.float64)[codes]
    raise LackingFeatureError(name, table)
