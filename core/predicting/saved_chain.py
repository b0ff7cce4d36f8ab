"""A chain from a file that was named on the command line. Nothing else is ever unpickled."""

import logging
import pickle
import warnings
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from core.chains.estimators.chain import ProbabilisticClassifierChain
from core.chains.estimators.label_model import labels_of
from core.chains.estimators.unwrapping import unwrapped
from core.data.dataset import Dataset
from core.data.formats.choices import Reading
from core.data.tables.aside import FREE_TEXT
from core.data.tables.features import Feature, encode
from core.errors import InputError, check_version
from core.files import AnyPath, write_whole
from core.predicting.foreign_chain import TEXT_OPTION, ForeignChain
from core.predicting.named_columns import LackingFeatureError
from core.predicting.new_rows import as_table, label_values, value_of
from core.predicting.schema import Schema, width
from core.stored.saved_chains import former_label_names, upgraded_reading, upgraded_schema

VERSION = 2
"""The version of the `schema_` that a saved chain carries."""


def save_chain(path: AnyPath, chain: ProbabilisticClassifierChain, schema: Schema) -> None:
    """The file is the chain itself, so that it is of use in Python too."""
    chain = copy(chain)
    chain.schema_ = {"version": VERSION, **schema.plain()}
    try:
        content = pickle.dumps(chain)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise InputError(f"This base model cannot be saved: {error}.") from error
    write_whole(path, content)


class SavedChain:
    def __init__(self, path: str | Path) -> None:
        self.name = Path(path).name
        with warnings.catch_warnings(record=True, action="always") as raised:
            saved = _unpickled(path)
            try:
                self.chain = unwrapped(saved)
            except InputError as error:
                message = f"{self.name} holds no chain that can be used: {error}"
                raise InputError(message) from error
        self.warnings = list(dict.fromkeys(str(warning.message) for warning in raised or []))
        self.schema = self._schema() if saved is self.chain else None
        """The schema of its training data, if `save_chain` wrote the file."""

    def _schema(self) -> Schema | None:
        plain = dict(getattr(self.chain, "schema_", {}))
        if not plain:
            return None
        check_version(f"{self.name} has chain", plain.pop("version", None), VERSION)
        schema: Schema = upgraded_schema(Schema.from_plain(plain), self.chain)
        # It may since have been fitted to other data, in Python.
        same_labels = labels_of(self.chain).names == list(schema.labels)
        same_width = getattr(self.chain, "n_features_in_", None) == width(schema.features)
        return schema if same_labels and same_width else None

    def reading(self, encoding: str | None, header: int | None) -> Reading:
        """How to read a file of new rows, given what the user has chosen for it."""
        if self.schema is None:
            reading = Reading(encoding, header, tuple(getattr(self.chain, "feature_names_in_", ())))
        else:
            reading = self.schema.reading(encoding, header)
        return upgraded_reading(reading, self.chain)

    def in_its_roles(self, data: Dataset) -> Dataset:
        """The data set with each column in the role that it had when the chain was fitted."""
        if data.table is None:
            return data
        if self.schema is None:
            return ForeignChain(self.name, self.chain).in_its_roles(data)
        table = self.schema.as_in_training(data.table)
        wanted = self.schema.features
        lacks_one = any(table.find(feature.name) is None for feature in wanted)
        if lacks_one or (table is data.table and _has_features(data, wanted)):
            return data
        data = data.with_features(table, wanted, as_sparse=self.schema.sparse)
        return replace(data, label_names=former_label_names(data, table))

    def on(self, data: Dataset) -> tuple[ProbabilisticClassifierChain, Any, Any]:
        """The chain with names for its labels, and the data's X and Y in the form that it takes."""
        notes: list[str] = []
        try:
            if self.schema is None:
                found = ForeignChain(self.name, self.chain).on(data, notes)
            else:
                Y = self._labels(self.schema, data)
                found = self.chain, _features(self.schema, data, notes), Y
        except LackingFeatureError as error:
            raise InputError(self._lacking(error.name, data)) from None
        for note in notes:
            if note not in self.warnings:  # the app asks again and again
                self.warnings.append(note)
                logging.getLogger(__name__).warning("%s: %s", data.name, note)
        return found

    def _lacking(self, feature: str, data: Dataset) -> str:
        opening = f"{self.name} takes the feature {feature!r:.60}, which {data.name}"
        why = data.set_aside.get(feature)
        if not why:
            return f"{opening} lacks."
        if why == FREE_TEXT:
            return f"{opening} sets aside as {why}. {TEXT_OPTION}"
        return f"{opening} sets aside as {why}."

    def _labels(self, schema: Schema, data: Dataset) -> NDArray[Any]:
        """Y in the chain's values, matched by the words that both files have for them."""
        Y = np.full((len(data.Y), len(schema.labels)), np.nan, object)
        for cells, (name, words) in zip(Y.T, label_values(self.chain, schema).items(), strict=True):
            if name not in data.label_names:
                if schema.tags is None or set(data.label_names).isdisjoint(schema.labels):
                    raise InputError(
                        f"{self.name} has the label {name!r:.60}, which {data.name} lacks."
                    )
                cells[data.labelled] = 0  # a tag that none of these rows has
                continue
            label = data.label_names.index(name)
            self._check_same_value_is_on(data, label, words)
            codes, values = pd.factorize(data.Y[:, label])
            for code, value in enumerate(values.tolist()):
                own = value_of(str(data.as_written(label, value)), words)
                cells[codes == code] = value if own is None else own
        return Y

    def _check_same_value_is_on(self, data: Dataset, label: int, words: dict[Any, Any]) -> None:
        """Otherwise the app would call the chain's 1 by the word that the chain has for 0."""
        if not data.spellings or not set(words) <= {0, 1}:
            return
        for value, word in data.spellings[label].items():
            if value in words and value_of(word, words) == 1 - value:
                raise InputError(
                    f"In the label {data.label_names[label]!r:.60}, {self.name} counts "
                    f"{words[1]!r:.40} as on, and {data.name} does not. "
                    "Choose as when it was fitted (--on VALUE)."
                )


def _unpickled(path: str | Path) -> Any:
    try:
        return joblib.load(path)
    except Exception as error:  # a pickle can raise anything
        message = f"Cannot open {Path(path).name} as a pickle: {error!r:.200}."
        if isinstance(error, ModuleNotFoundError):
            message += " If its base model is a plug-in’s, give that --plugin too."
        raise InputError(message) from error


def _has_features(data: Dataset, wanted: list[Feature]) -> bool:
    own = {(feature.name.casefold(), feature.role) for feature in data.features}
    return all((feature.name.casefold(), feature.role) in own for feature in wanted)


def _features(schema: Schema, data: Dataset, notes: list[str]) -> Any:
    """X as in training, whatever nominal values these rows have, and in whatever order."""
    if (data.features, sparse.issparse(data.X)) == (schema.features, schema.sparse):
        return data.X
    table = as_table(data)
    for feature in schema.features:
        if table.find(feature.name) is None:
            raise LackingFeatureError(feature.name, table)
    return encode(table, schema.features, notes, as_sparse=schema.sparse)
