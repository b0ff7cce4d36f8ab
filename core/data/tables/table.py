"""A file's rows and columns, whatever its format, before any column is called a label."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from core.data.tables.truths import number_text
from core.errors import InputError, UndecidedError

Floats = NDArray[np.float64]
Texts = Any
"""A pyarrow array of strings."""
Place = Callable[[int], str]
"""Where a row stands in its file, such as "line 12"."""


def counted_row(row: int) -> str:
    return f"row {row + 1:,}"


@dataclass(slots=True)
class Column:
    """Describes a column. Its cells are numbers or, if it has `values`, indices into those."""

    name: str
    values: list[str] | None = None
    aside: str | None = None
    """Why it is no feature, such as "an identifier"."""
    problem: str | None = None
    """Why it cannot be read. That matters only if it is used."""
    written: tuple[Texts, NDArray[np.intp]] | None = None
    """Its distinct cells as typed but for spaces at their ends, and each row's index into them."""
    unit: str = ""
    """The unit that all its numbers have, such as " kg", with any space before it."""
    own: Any = None
    """An array of its cells just as the file has them, where `written` is not that."""


@dataclass
class Table:
    """`cells` has NaN for what is missing. It is sparse, by column, if the file was."""

    columns: list[Column]
    cells: Any
    notes: list[str] = field(default_factory=list)
    labels: list[int] | None = None
    """The label columns, if the file names them."""
    omits_zeros: bool = False
    """Whether a column that it lacks is simply all 0."""
    place: Place = counted_row
    encoding: str | None = None
    """None unless it was a text file."""
    header: int | None = None
    """The number of the row with the columns' names, or 0. None unless it was CSV or xlsx."""
    is_spreadsheet: bool = False
    """Whether it is CSV, xlsx or Parquet, whose predictions stand beside its own columns."""

    def __post_init__(self) -> None:
        if not self.cells.shape[0]:
            raise InputError("It has no rows.")
        if len(self._positions) < len(self.columns):
            twice = next(c for i, c in enumerate(self.columns) if self._positions[c.name] != i)
            raise UndecidedError(
                f"It has two columns named {twice.name!r:.60}. Rename one or, if it has two header "
                "rows, choose the lower (--header N; in Python, header=)."
            )

    def __len__(self) -> int:
        return int(self.cells.shape[0])

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {column.name: position for position, column in enumerate(self.columns)}

    @cached_property
    def _by_folded_name(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for name, position in self._positions.items():
            found.setdefault(name.casefold(), []).append(position)
        return found

    def find(self, name: str) -> int | None:
        """A column by its name; in another letter case, if only one fits."""
        if name in self._positions:
            return self._positions[name]
        alike = self._by_folded_name.get(name.strip().casefold(), [])
        return alike[0] if len(alike) == 1 else None

    def listing(self) -> str:
        """Lists its first and last columns, for the error about a column that it lacks."""
        names = [f"{column.name!r:.40}" for column in self.columns]
        shown = names if len(names) <= 20 else [*names[:8], "…", *names[-12:]]
        return " ".join([f"Its columns are {', '.join(shown)}.", *self.notes[:1]])

    def numbers(self, position: int) -> Floats:
        cells = self.cells[:, [position]]
        numbers: Floats = (cells.toarray() if sparse.issparse(cells) else cells).ravel()
        return numbers

    def texts(self, position: int, rows: int | None = None) -> tuple[list[str], NDArray[np.intp]]:
        """A column's distinct cells as text, and each row's index into them; -1 if missing."""
        column = self.columns[position]
        numbers = self.numbers(position)[:rows]
        if column.values is not None:
            return column.values, np.nan_to_num(numbers, nan=-1).astype(np.intp)
        codes, distinct = pd.factorize(numbers, sort=True)
        return list(map(number_text, distinct)), codes

    def written(self, position: int, rows: int | None = None) -> tuple[list[str], NDArray[np.intp]]:
        """`texts`, but as typed: an identifier or a tag such as 007 is not the number 7."""
        written = self.columns[position].written
        if written is None:
            texts, codes = self.texts(position, rows)
            return [*texts, ""], np.where(codes < 0, len(texts), codes)
        distinct, all_codes = written
        used, codes = np.unique(all_codes[:rows], return_inverse=True)
        return distinct.take(used).to_pylist(), codes

    def own(self, position: int, rows: Sequence[int]) -> list[Any]:
        """These rows' cells, unchanged: texts, or a typed file's numbers, dates and truths."""
        chosen = np.asarray(rows, np.intp)
        own = self.columns[position].own
        if own is not None:
            return list(own.take(chosen).tolist())
        texts, codes = self.written(position)
        return [texts[code] for code in codes[chosen]]

    def preview(self, rows: int, positions: list[int]) -> pd.DataFrame:
        shown = {self.columns[at].name: self.written(at, rows) for at in positions}
        return pd.DataFrame(
            {name: [texts[i] for i in codes] for name, (texts, codes) in shown.items()}
        )
