"""A chain from a file that was named on the command line. Nothing else is ever unpickled."""

import warnings
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd

from core.chains.estimators.chain import ProbabilisticClassifierChain, unwrapped, with_names
from core.chains.estimators.label_model import labels_of
from core.data.dataset import Dataset
from core.data.tables.features import decode
from core.errors import InputError

SAVED_BASE = "chain"
"""Its name among the base models."""


class SavedChain:
    def __init__(self, path: str | Path) -> None:
        self.name = name = Path(path).name
        with warnings.catch_warnings(record=True, action="always") as raised:
            try:
                saved = joblib.load(path)
            except Exception as error:  # a pickle can raise anything
                raise InputError(f"Cannot open {name} as a pickle: {error!r:.200}.") from error
            try:
                self.chain = unwrapped(saved)
            except InputError as error:
                raise InputError(f"{name} holds no chain that can be used: {error}") from error
        self.warnings = list(dict.fromkeys(str(warning.message) for warning in raised or []))

    def on(self, data: Dataset) -> tuple[ProbabilisticClassifierChain, Any, Any]:
        """The chain with names for its labels; and X and Y in the form that it knows."""
        known = labels_of(self.chain)
        names = known.names
        if not (names and set(names) <= set(data.label_names)):
            names = data.label_names
        if len(names) != len(known.order):
            raise InputError(
                f"{self.name} has {len(known.order)} labels, and {data.name} has {len(names)}."
            )
        chain = with_names(self.chain, names)
        Y = np.empty((len(data.Y), len(names)), object)
        for column, (name, classes) in enumerate(zip(names, known.classes, strict=True)):
            label = data.label_names.index(name)
            own = {str(value).casefold(): value for value in classes.tolist()}
            Y[:, column] = [
                own.get(str(data.as_written(label, value)).casefold(), value)
                for value in data.Y[:, label].tolist()
            ]
        # Whether it wants yes and no as words or as numbers shows only by trying.
        for as_numbers in (False, True):
            X = self._features(chain, data, as_numbers)
            try:
                chain.tree(X[:1]).probabilities(())
                return chain, X, Y
            except (ValueError, TypeError, KeyError) as error:
                cause = str(error)
        raise InputError(f"{self.name} cannot take the rows of {data.name}: {cause}")

    def _features(
        self, chain: ProbabilisticClassifierChain, data: Dataset, as_numbers: bool
    ) -> Any:
        wanted = list(getattr(chain, "feature_names_in_", []))
        if not wanted:
            if (count := chain.n_features_in_) != data.X.shape[1]:
                raise InputError(
                    f"{self.name} takes {count} features, and {data.name} has {data.X.shape[1]}."
                )
            return data.X
        frame = decode(data.X, data.features)
        if set(wanted) - set(frame):  # it may have been fitted on one-hot columns
            dummies = (pd.get_dummies(frame, prefix_sep=mark, dtype=float) for mark in "=_")
            frame = pd.concat([frame, *dummies], axis=1)
            frame = frame.loc[:, ~frame.columns.duplicated()]
        for feature in data.features:
            if feature.values and feature.names == [feature.name] and as_numbers:
                frame[feature.name] = frame[feature.name].map(
                    dict(zip(feature.values, (0.0, 1.0), strict=True))
                )
        if lacking := [name for name in wanted if name not in frame]:
            raise InputError(
                f"{self.name} takes the feature {lacking[0]!r}, which {data.name} lacks."
            )
        return pd.DataFrame(frame[wanted])
