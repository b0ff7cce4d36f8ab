"""Where a data set's name leads: to a file, to one in the data folder, or to OpenML."""

import os
import re
from pathlib import Path

from core.data.samples import SAMPLES
from core.errors import InputError
from core.files import AnyPath

OPENML_PREFIX = "openml:"
FOLDER_VARIABLE = "PCC_DATA_DIR"
ENDINGS = ("arff", "csv", "tsv", "tab", "txt", "svm", "libsvm", "svmlight", "xlsx", "parquet")
_ENDING = re.compile(rf"\.({'|'.join(ENDINGS)})(\.gz|\.bz2)?$", re.IGNORECASE)


def locate(source: AnyPath) -> Path | None:
    """The file that `source` names; None for a data set of OpenML."""
    if os.path.isfile(source):  # noqa: PTH113 - this one never raises
        return Path(source)
    if found := data_files(os.environ.get(FOLDER_VARIABLE)).get(str(source)):
        return found
    if str(source).startswith(OPENML_PREFIX):
        return None
    raise InputError(
        f"{str(source)!r:.200} is no sample data set, no file, and not in {FOLDER_VARIABLE}. "
        f"The samples are {', '.join(SAMPLES)}."
    )


def data_files(folder: AnyPath | None) -> dict[str, Path]:
    """A folder's data sets, each by its file's name and, where that is free, by its stem."""
    try:
        files = sorted(Path(folder).iterdir()) if folder else []
    except OSError as error:
        raise InputError(f"Cannot read the folder {folder}: {error.strerror}.") from error
    files = [path for path in files if _ENDING.search(path.name) and path.name[0] not in ".~"]
    files = [path for path in files if not path.name.lower().endswith(".graph.txt")]
    by_stem: dict[str, Path] = {}
    for path in files:
        if stem(path.name) not in SAMPLES:
            by_stem.setdefault(stem(path.name), path)
    found = dict(sorted(by_stem.items()))
    found.update({path.name: path for path in files})
    return found


def stem(name: str) -> str:
    return _ENDING.sub("", name)
