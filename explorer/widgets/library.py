"""The data sets that this visitor can pick: the app's own, and the visitor's uploads."""

import hashlib

import streamlit as st

from core.data.dataset import Dataset
from core.errors import InputError
from core.progress import Progress
from explorer.view import UPLOAD, upload_title
from explorer.widgets.cache import remembered
from explorer.widgets.workspace import limits, workspace


def _uploads() -> dict[str, Dataset]:
    uploads: dict[str, Dataset] = st.session_state.setdefault("uploads", {})
    return uploads


def titles() -> dict[str, str]:
    return {name: title(name) for name in (*_uploads(), *workspace().sources)}


def title(name: str) -> str:
    """No two are the same: a picker tells its options apart by their titles."""
    if not name.startswith(UPLOAD):
        return name
    own = upload_title(name)
    while own in workspace().sources:
        own += " (upload)"
    return own


def add(data: Dataset, origin: object) -> str:
    """Its name. That holds a digest of `origin`, as fits are shared between visitors by name."""
    digest = hashlib.sha256(repr(origin).encode()).hexdigest()[:24]
    uploads, name = _uploads(), f"{UPLOAD}{data.name}@{digest}"
    # The same file with other labels takes the place of the first reading.
    others = [(key, kept) for key, kept in uploads.items() if kept.name != data.name]
    st.session_state.uploads = dict([(name, data), *others][: limits().uploads_kept])
    return name


def dataset(name: str, progress: Progress | None = None) -> Dataset:
    if name.startswith(UPLOAD):
        if name not in _uploads():
            raise InputError(f"The upload {title(name)} is gone. Upload it again on the Data page.")
        return _uploads()[name]
    return remembered(name, lambda _: workspace().load(name), "data", progress)
