"""Which fits are kept on disk, and under what key."""

import hashlib
import platform
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, TypeVar

import joblib
import numpy as np
import pandas as pd
import scipy
import sklearn

from core.chains.estimators.ingredients import known_parts
from core.fitting.disk_cache import stored

T = TypeVar("T")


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
_AFRESH = ContextVar("afresh", default=False)


@contextmanager
def afresh() -> Iterator[None]:
    """Fits in here neither read nor write the cache."""
    token = _AFRESH.set(True)
    try:
        yield
    finally:
        _AFRESH.reset(token)


def cached(compute: Callable[[], T], model: Any, *inputs: object) -> T:
    """The result of `compute`, stored under a hash of this unfitted model and these inputs.

    A model with a plug-in's own code in it is always fitted: that code may depend on anything.
    """
    if _AFRESH.get() or known_parts(model) is None:
        return compute()
    contents = [joblib.hash(part, "sha1") for part in (model, *map(_content, inputs))]
    return stored(repr((_SOFTWARE, sklearn.get_config(), contents)), compute)


def _content(given: object) -> object:
    """A table's values alone. Equal tables may differ in what pandas and scipy cache inside."""
    if isinstance(given, pd.DataFrame):
        return [(name, str(cells.dtype), repr(cells.tolist())) for name, cells in given.items()]
    if scipy.sparse.issparse(given):
        rows = scipy.sparse.csr_array(given)
        return rows.shape, rows.data, rows.indices, rows.indptr
    if isinstance(given, np.ndarray) and given.dtype == object:  # joblib would take far longer
        return repr(given.tolist())
    return given
