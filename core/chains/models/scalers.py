"""The scalers that may stand between a link's inputs and its model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn import preprocessing

from core.chains.coding import Floats, Indices


@dataclass(frozen=True)
class Scaler:
    """`(inputs - centre) / spread * factor + offset`, column by column."""

    centre: Floats
    spread: Floats
    factor: Floats
    offset: Floats

    @classmethod
    def of(cls, step: Any) -> "Scaler | None":
        """None if this step of a pipeline is no such scaler."""
        if getattr(step, "clip", False):
            return None
        kind = type(step)
        centre = spread = factor = offset = None
        if kind is preprocessing.MinMaxScaler:
            factor = step.scale_
            offset = step.min_
        elif kind is preprocessing.StandardScaler:
            centre = step.mean_ if step.with_mean else None
            spread = step.scale_
        elif kind is preprocessing.RobustScaler:
            centre = step.center_
            spread = step.scale_
        elif kind is preprocessing.MaxAbsScaler:
            spread = step.scale_
        else:
            return None

        def filled(values: Floats | None, default: float) -> Floats:
            return np.full(step.n_features_in_, default if values is None else values, np.float64)

        return cls(filled(centre, 0), filled(spread, 1), filled(factor, 1), filled(offset, 0))

    @property
    def scale(self) -> Floats:
        """But for rounding, the scaler gives `inputs * scale + shift`."""
        return self.factor / self.spread

    @property
    def shift(self) -> Floats:
        return self.offset - self.centre * self.scale


def scaled(inputs: Floats, scalers: Sequence[Scaler], columns: slice | Indices) -> Floats:
    """These columns, rounded just as the scalers do it, since the last digit can decide a split."""
    for scaler in scalers:
        inputs = (inputs - scaler.centre[columns]) / scaler.spread[columns]
        inputs = inputs * scaler.factor[columns] + scaler.offset[columns]
    return inputs
