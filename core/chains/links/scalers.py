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
        kind = type(step)
        centre = spread = factor = offset = None
        if getattr(step, "clip", False):
            return None
        if kind is preprocessing.MinMaxScaler:
            factor, offset = step.scale_, step.min_
        elif kind is preprocessing.StandardScaler:
            centre, spread = step.mean_ if step.with_mean else None, step.scale_
        elif kind is preprocessing.RobustScaler:
            centre, spread = step.center_, step.scale_
        elif kind is preprocessing.MaxAbsScaler:
            spread = step.scale_
        else:
            return None
        parts = zip((centre, spread, factor, offset), (0.0, 1.0, 1.0, 0.0), strict=True)
        shape = step.n_features_in_
        return cls(*(np.full(shape, idle if p is None else p, np.float64) for p, idle in parts))

    @property
    def scale(self) -> Floats:
        """With `shift`, the same as `inputs * scale + shift`, but for rounding."""
        return self.factor / self.spread

    @property
    def shift(self) -> Floats:
        return self.offset - self.centre * self.scale


def scaled(inputs: Floats, scalers: Sequence[Scaler], columns: slice | Indices) -> Floats:
    """Rounded just as the scalers do it, since the last digit can decide a split."""
    for scaler in scalers:
        inputs = (inputs - scaler.centre[columns]) / scaler.spread[columns]
        inputs = inputs * scaler.factor[columns] + scaler.offset[columns]
    return inputs
