"""The best leaves found for many rows, and the floor on g that keeps their search small."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from core.annotation.optimum import Optimum
from core.chains.coding import Floats, Indices, Marks

# A round looks only at nodes whose g reaches a floor. Once a row's best leaf reaches it too,
# nothing better was left out. Without a floor, a poor first leaf would let the work explode.
FIRST_FLOOR = 1 / 128
FLOOR_STEP = 4


@dataclass
class FoundLeaves:
    """Each row's best leaf so far, as value indices in chain order."""

    best: Indices
    log_best: Floats
    proven: Marks

    def only(self, rows: Indices) -> "FoundLeaves":
        return FoundLeaves(self.best[rows], self.log_best[rows], self.proven[rows])

    def unproven(self) -> Indices:
        return np.flatnonzero(~self.proven)

    def optimum(self, row: int) -> Optimum:
        leaf = tuple(self.best[row].tolist())
        return Optimum(leaf, float(self.log_best[row]), bool(self.proven[row]))

    def update(self, rows: Indices, found: "FoundLeaves") -> None:
        self.best[rows] = found.best
        self.log_best[rows] = found.log_best
        self.proven[rows] = found.proven

    def improve(self, rows: Indices, found: "FoundLeaves") -> None:
        """Take what another search of these rows has proven, or has found to be better."""
        better = np.flatnonzero(found.proven | (found.log_best > self.log_best[rows]))
        self.update(rows[better], found.only(better))

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        parts = list(parts)
        names = [field.name for field in fields(cls)]
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in names))
