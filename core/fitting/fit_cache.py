"""Fits that outlast the process, kept by `joblib.Memory` in a folder that only the user can enter.

Whatever goes wrong with the folder or with a file, the fit is made as if there were no cache.
"""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar, cast

from platformdirs import user_cache_path

from core.errors import InputError
from core.fitting.bases import Base

T = TypeVar("T")

FOLDER_VARIABLE = "PCC_CACHE_DIR"
LIMIT_VARIABLE = "PCC_CACHE_MB"
DEFAULT_MB = 500


@dataclass(frozen=True)
class FitCache:
    folder: Path | None
    most_bytes: int = DEFAULT_MB * 1_000_000
    """With 0, nothing is read or written, but `clear` still empties the folder."""
    may_keep: Callable[[], bool] = lambda: True
    """Asked once a fit is made, because its data may have been deleted in the meantime."""

    @classmethod
    def from_environment(cls) -> "FitCache":
        """The user's own cache."""
        megabytes = os.environ.get(LIMIT_VARIABLE, "").strip() or str(DEFAULT_MB)
        if not re.fullmatch("[0-9]{1,9}", megabytes):
            raise InputError(
                f"{LIMIT_VARIABLE} is a whole number of megabytes, or 0 for no cache; "
                f"not {megabytes!r:.40}."
            )
        place = os.environ.get(FOLDER_VARIABLE) or user_cache_path("pcc-explorer", appauthor=False)
        return cls(Path(place).expanduser() / "fits", int(megabytes) * 1_000_000)

    def cached(self, compute: Callable[[], T], base: Base, inputs: Sequence[object]) -> T:
        """The result of `compute`, which must depend on nothing but `inputs` and our own code.

        A base model of the user's own is always fitted, because its code may depend on anything.
        """
        if self.folder is None or self.most_bytes == 0 or base.own:
            return compute()
        from core.fitting import fit_files

        key = fit_files.key_of(inputs)
        with suppress(Exception):  # a missing entry, or a damaged one, which can raise anything
            return cast(T, fit_files.read(self.folder, key))
        result = compute()
        if self.may_keep():
            with suppress(Exception):
                fit_files.write(self.folder, key, result, self.most_bytes)
            if not self.may_keep():  # the data was deleted during the write
                self.clear()
        return result

    def clear(self) -> None:
        """Delete every fit. An entry does not say which data it came from, so none is spared."""
        if self.folder is None or not self.folder.is_dir():
            return
        from core.fitting import fit_files

        try:
            fit_files.delete_all(self.folder)
        except OSError as error:
            why = error.strerror or error
            raise InputError(f"Cannot delete the fits in {self.folder}: {why}.") from error


NO_CACHE = FitCache(None)
