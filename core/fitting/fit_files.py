"""The entries of the cache of fits: their keys, and the files that `joblib.Memory` keeps."""

import hashlib
import pickle
import platform
import sys
import zlib
from collections.abc import Sequence
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import scipy
import sklearn

from core.files import check_private
from core.stored.old_fits import delete_old_fits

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


def key_of(inputs: Sequence[object]) -> str:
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


def read(folder: Path, key: str) -> object:
    entry = _memory(folder).cache(_entry, ignore=["content"])
    return pickle.loads(zlib.decompress(entry(key)))


def write(folder: Path, key: str, result: object, most_bytes: int) -> None:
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


def delete_all(folder: Path) -> None:
    delete_old_fits(folder)
    joblib.Memory(folder / "joblib", verbose=0).clear(warn=False)
