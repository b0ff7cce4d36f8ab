"""What one visitor may ask of the app: anything on one's own machine, little on a public host."""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from core.errors import UnaffordableError
from core.searching.budget import Budget
from core.searching.trace import MAX_BYTES
from core.sources.kinds.data_set import DataSource

if TYPE_CHECKING:
    from core.data.dataset import Dataset

PUBLIC_VARIABLE = "PCC_PUBLIC"
AT_HOME = "On your own machine, PCC Explorer has no such limit."

QUICK_BASES = ("logistic", "bayes")
SLOWER_BY = 100  # how much longer any other base model takes
OUT_OF_FOLD_FITS = 4  # the fits needed to learn an order or a structure from the errors
# Smaller data counts as this large, since boosting and the SVM are hardly quicker on it.
_FEWEST_ROWS = 500
_FEWEST_COLUMNS = 50
_COLUMNS_PER_TEXT = 500  # a text column has more words, but few of them in any one row


@dataclass(frozen=True)
class Limits:
    """The defaults are those of one's own machine."""

    public: bool = False
    """Whether visitors are strangers, who run no study and learn nothing of the server."""
    upload_megabytes: int = MAX_BYTES // 2**20
    upload: Mapping[str, int] = field(default_factory=dict)
    """The limits of `core.data.limits` that are lower for an upload."""
    uploads_kept: int = 4
    budget: Budget | None = None
    fit_cells: float = math.inf
    """The most rows × columns × labels that a quick base model is fitted to."""
    seconds: float = math.inf
    """The processor time allowed for any one piece of work that reports its progress."""
    rows: float = math.inf
    """How many rows are audited or timed at once."""
    gif_steps: float = math.inf
    # Fits are slow to redo, and audits and traces are large.
    kept: Mapping[str, int] = field(
        default_factory=lambda: {"data": 8, "fit": 12, "large": 6, "result": 96}
    )
    """How many results of each kind stay in memory."""

    def row_counts(self, counts: Sequence[int]) -> list[int]:
        return [count for count in counts if count <= self.rows]

    def check_fit(self, source: DataSource, data: "Dataset", fits: int = 1) -> None:
        """Refuse beforehand what would take long, since one link's fit cannot be interrupted."""
        if not self.public:
            return
        if source.protocol == "paper":
            raise _refusal("the paper’s protocol, which tunes every link", "the quick protocol")
        if source.order == "search":
            raise _refusal("a searched order, which fits many chains", "another order")
        cells = fits * _cells(data)
        if cells > self.fit_cells:
            raise _refusal(f"this on data as large as {data.name}", "a smaller data set")
        if source.base not in QUICK_BASES:
            cells *= SLOWER_BY
        if cells > self.fit_cells:
            slow = f"the base model {source.base} on data as large as {data.name}"
            raise _refusal(slow, "logistic regression or naive Bayes")
        learnt = source.order == "easiest" or "conditional" in source.structure
        if learnt and cells * OUT_OF_FOLD_FITS > self.fit_cells:
            slow = f"an order or a structure that is learnt from the errors on {data.name}"
            raise _refusal(slow, "another order or structure")


PUBLIC = Limits(
    public=True,
    upload_megabytes=2,
    upload={
        "bytes": 8 * 2**20,
        "rows": 5_000,
        "columns": 1_000,
        "cells": 500_000,
        "labels": 30,
        "classes": 10,
    },
    uploads_kept=2,
    budget=Budget(5_000, 30_000),
    fit_cells=100_000_000,
    seconds=20,
    rows=20,
    gif_steps=40,
    kept={"data": 8, "fit": 12, "large": 3, "result": 48},
)


def is_public() -> bool:
    """Any value but 0 counts, so that `true` does not leave a host open."""
    return os.environ.get(PUBLIC_VARIABLE, "") not in ("", "0")


def _cells(data: "Dataset") -> int:
    """Rows × columns × labels. A label with more than two values counts once for each."""
    arities = (len(set(column.tolist())) for column in data.Y[data.labelled].T)
    links = sum(arity if arity > 2 else 1 for arity in arities)
    columns = int(data.X.shape[1]) + _COLUMNS_PER_TEXT * len(data.text_columns) + links
    return max(len(data.Y), _FEWEST_ROWS) * max(columns, _FEWEST_COLUMNS) * links


def _refusal(what: str, instead: str) -> UnaffordableError:
    return UnaffordableError(
        f"This public host does not fit {what}: it would take too long. Pick {instead}. {AT_HOME}"
    )
