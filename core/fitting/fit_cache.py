"""Fits that outlast the process, kept by `joblib.Memory` in a folder that only the user can enter.

Whatever goes wrong with the folder or with a file, the fit is made as if there were no cache.
"""

import hashlib
import os
import pickle
import platform
import re
import sys
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar, cast

import joblib
import numpy as np
import pandas as pd
import scipy
import sklearn
from platformdirs import user_cache_path

from core.errors import InputError
from core.files import check_private
from core.fitting.bases import Base
from core.stored.old_fits import delete_old_fits

T = TypeVar("T")

FOLDER_VARIABLE = "PCC_CACHE_DIR"
LIMIT_VARIABLE = "PCC_CACHE_MB"
DEFAULT_MB = 500
# joblib lists all entries after each write, so there must not be too many.
MOST_ENTRIES = 1_000


def code_digest(folder: Path) -> str:
    """A digest of a folder's Python files. Take it on import, as they may be edited later."""
    files = sorted(folder.rglob("[!.]*.py"))
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in files)).hexdigest()


_SOFTWARE = (
    code_digest(Path(__file__).parents[1]),
    sys.version,
    platform.machine(),
    *(library.__version__ for library in (np, pd, scipy, sklearn)),
)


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
        key = _key(inputs)
        with suppress(Exception):  # a missing entry, or a damaged one, which can raise anything
            return cast(T, _read(self.folder, key))
        result = compute()
        if self.may_keep():
            with suppress(Exception):
                _write(self.folder, key, result, self.most_bytes)
            if not self.may_keep():  # the data was deleted during the write
                self.clear()
        return result

    def clear(self) -> None:
        """Delete every fit. An entry does not say which data it came from, so none is spared."""
        if self.folder is None or not self.folder.is_dir():
            return
        try:
            delete_old_fits(self.folder)
            joblib.Memory(self.folder / "joblib", verbose=0).clear(warn=False)
        except OSError as error:
            why = error.strerror or error
            raise InputError(f"Cannot delete the fits in {self.folder}: {why}.") from error


NO_CACHE = FitCache(None)


def _key(inputs: Sequence[object]) -> str:
    hashes = [joblib.hash(_values(each), "sha1") for each in inputs]
    return repr((_SOFTWARE, sklearn.get_config(), hashes))


def _values(given: object) -> object:
    """A table's values alone. Equal tables may differ in what pandas and scipy cache inside."""
    if isinstance(given, pd.DataFrame):
        return [(name, str(cells.dtype), repr(cells.tolist())) for name, cells in given.items()]
    if scipy.sparse.issparse(given):
        rows = scipy.sparse.csr_array(given)
        return rows.shape, rows.data, rows.indices, rows.indptr
    if isinstance(given, np.ndarray) and given.dtype == object:  # joblib would take far longer
        return repr(given.tolist())
    return given


def _entry(key: str, content: bytes | None = None) -> bytes:
    """What joblib memoizes. The fit is made outside it, so that its errors are not the cache's."""
    if content is None:
        raise KeyError(key)
    return content


def _memory(folder: Path) -> joblib.Memory:
    """Unpickling runs code, so a folder that others can enter is refused."""
    check_private(folder.stat())
    return joblib.Memory(folder / "joblib", verbose=0)


def _read(folder: Path, key: str) -> object:
    entry = _memory(folder).cache(_entry, ignore=["content"])
    return pickle.loads(zlib.decompress(entry(key)))


def _write(folder: Path, key: str, result: object, most_bytes: int) -> None:
    # Level 0 compresses nothing. It adds zlib's checksum, which reveals a damaged number.
    content = zlib.compress(pickle.dumps(result, pickle.HIGHEST_PROTOCOL), level=0)
    if len(content) > most_bytes:
        return
    folder.mkdir(0o700, parents=True, exist_ok=True)
    memory = _memory(folder)
    entry = memory.cache(_entry, ignore=["content"])
    entry.check_call_in_cache(key)  # in a new folder, this makes joblib note the function's code
    entry.call(key, content)
    memory.reduce_size(bytes_limit=most_bytes, items_limit=MOST_ENTRIES)
    delete_old_fits(folder)
