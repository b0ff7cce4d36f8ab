"""From a name or a path to a data set."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from core.data.dataset import Dataset
from core.data.label_choice import choose_labels
from core.data.limits import within
from core.data.openml import PREFIX, read_openml
from core.data.reading import about, read_table
from core.data.samples import SAMPLES, load_sample
from core.data.table import Table
from core.errors import InputError, UnlabelledError
from core.files import AnyPath

FOLDER_VARIABLE = "PCC_DATA_DIR"
ENDINGS = ("arff", "csv", "tsv", "tab", "txt", "svm", "libsvm", "svmlight", "xlsx", "parquet")
_ENDING = re.compile(rf"\.({'|'.join(ENDINGS)})(\.gz|\.bz2)?$", re.IGNORECASE)

Labels = str | os.PathLike[str] | Sequence[str] | None


def load_dataset(source: AnyPath, *, labels: Labels = None) -> Dataset:
    """A sample, a file, a name in the folder PCC_DATA_DIR, or `openml:ID`.

    Where the file does not say which columns are labels, `labels` does: "first:6", "last:14",
    "a,b,c" or a list of names, "tags:COLUMN", or the path of a Mulan XML.

    >>> data = load_dataset("yeast")
    >>> data.X.shape, data.Y.shape
    ((2417, 103), (2417, 14))
    """
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"A data set is given by a name or a path, not by {source!r:.60}.")
    if isinstance(source, str) and source in SAMPLES:
        return load_sample(source, labels)
    path = locate(source)
    xml_path = None if path is None else path.with_name(f"{stem(path.name)}.xml")
    xml: bytes | None
    if isinstance(labels, os.PathLike) or (
        isinstance(labels, str) and labels.lower().endswith(".xml")
    ):
        xml, labels = _content(Path(labels)), None
    else:
        xml = _content(xml_path) if labels is None and xml_path and xml_path.is_file() else None
    table, name = load_table(source), str(source) if path is None else path.name
    with about(name):
        return Dataset.of(stem(name), table, choose_labels(table, labels, xml))


def load_one_of(count: int, source: AnyPath, labels: Labels) -> Dataset:
    """Among several data sets, `labels` is only for those that do not say which theirs are."""
    if count > 1 and labels is not None:
        with suppress(UnlabelledError):
            return load_dataset(source)
    return load_dataset(source, labels=labels)


def load_table(source: AnyPath) -> Table:
    path = locate(source)
    content = b"" if path is None else _content(path)
    with about(str(source) if path is None else path.name):
        return read_openml(str(source)) if path is None else read_table(content)


def locate(source: AnyPath) -> Path | None:
    """The file that `source` names; None for a data set of OpenML."""
    if os.path.isfile(source):  # noqa: PTH113 - this one never raises
        return Path(source)
    if found := data_files(os.environ.get(FOLDER_VARIABLE)).get(str(source)):
        return found
    if str(source).startswith(PREFIX):
        return None
    raise InputError(
        f"{str(source)!r:.200} is no sample, no file, and not in {FOLDER_VARIABLE}. "
        f"The samples are {', '.join(SAMPLES)}."
    )


def data_files(folder: AnyPath | None) -> dict[str, Path]:
    """A folder's data sets, each by its file's name and, where that is free, by its stem."""
    try:
        files = sorted(Path(folder).iterdir()) if folder else []
    except OSError as error:
        raise InputError(f"Cannot read the folder {folder}: {error.strerror}.") from error
    files = [path for path in files if _ENDING.search(path.name) and path.name[0] not in ".~"]
    stems = {stem(path.name): path for path in reversed(files) if stem(path.name) not in SAMPLES}
    return dict(sorted(stems.items())) | {path.name: path for path in files}


def stem(name: str) -> str:
    return _ENDING.sub("", name)


def _content(path: Path) -> bytes:
    try:
        within("bytes", path.stat().st_size, path.name)
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
