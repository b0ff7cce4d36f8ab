"""The scores of linear models and of RBF machines, into which scalers and calibration fold."""

from dataclasses import dataclass, replace
from typing import Any

from scipy import sparse

from core.chains.coding import Floats, Indices
from core.chains.links.scalers import Scaler


@dataclass(frozen=True)
class Linear:
    """Scores of `inputs @ weights + intercepts`: one for two values, else one per value."""

    weights: Floats
    intercepts: Floats

    def behind(self, scaler: Scaler) -> "Linear":
        weights = self.weights * scaler.scale[:, None]
        return Linear(weights, self.intercepts + scaler.shift @ self.weights)

    def calibrated(self, slope: float, offset: float) -> "Linear":
        return Linear(slope * self.weights, slope * self.intercepts + offset)

    def among(self, inputs: Indices, count: int) -> "Linear":
        """The same score of `count` inputs, of which it sees only `inputs`."""
        return Linear(_spread(self.weights.T, inputs, count).T, self.intercepts)


@dataclass(frozen=True)
class Radial:
    """A score of Σ weight · exp(−gamma · |inputs · scale + shift − vector|²) + intercept."""

    vectors: Any
    weights: Floats
    intercept: float
    gamma: float
    scale: Floats
    shift: Floats

    def behind(self, scaler: Scaler) -> "Radial":
        shift = scaler.shift * self.scale + self.shift
        return replace(self, scale=scaler.scale * self.scale, shift=shift)

    def calibrated(self, slope: float, offset: float) -> "Radial":
        return replace(
            self, weights=slope * self.weights, intercept=slope * self.intercept + offset
        )

    def among(self, inputs: Indices, count: int) -> "Radial":
        scale, shift = (_spread(part[None], inputs, count)[0] for part in (self.scale, self.shift))
        return replace(self, vectors=_spread(self.vectors, inputs, count), scale=scale, shift=shift)


def _spread(matrix: Any, columns: Indices, count: int) -> Any:
    """With its columns moved to these places, and 0 in the others."""
    if len(columns) == count:
        return matrix
    return matrix @ sparse.eye_array(count, format="csr")[columns]
