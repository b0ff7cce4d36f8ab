"""Data sets from OpenML's REST API. Each reply is fetched once, and then kept on the disk.

scikit-learn's `fetch_openml` is not used, because it gives sparse data sets wrong labels.
"""

import hashlib
import json
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple, TypeVar
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

from sklearn.datasets import get_data_home

from core.data.formats.reading import read_table
from core.data.formats.text import decompressed
from core.data.limits import LIMITS, within
from core.data.places import OPENML_PREFIX
from core.data.tables.table import Table
from core.errors import InputError
from core.files import write_whole

T = TypeVar("T")

API = "https://www.openml.org/api/v1/json"
TIMEOUT_SECONDS = 60
_NO_SUCH_DATA = 412  # the status with which the API refuses a request


class _Description(NamedTuple):
    name: str
    version: str
    status: str
    url: str
    md5_checksum: str


class _Columns(NamedTuple):
    targets: list[str]
    unused: list[str]


def read_openml(source: str) -> Table:
    digits = source.removeprefix(OPENML_PREFIX)
    if not re.fullmatch(r"[0-9]{1,9}", digits):
        raise InputError("An OpenML data set is named by its number, as in openml:40589.")
    number = int(digits)
    folder = Path(get_data_home(), "pcc-explorer-openml", str(number))
    about = _fetched(f"{API}/data/{number}", folder / "description.json", _description)
    if about.status == "deactivated":
        raise InputError(
            f"OpenML has deactivated version {about.version} of {about.name!r:.60}, which it "
            "does when faults are found in the data. Look there for an active version. To use "
            f"this one all the same, download {about.url!r:.200} and open that file."
        )
    columns = _fetched(f"{API}/data/features/{number}", folder / "features.json", _columns)
    content = _fetched(about.url, folder / "data.arff", partial(_checked, about.md5_checksum))
    table = read_table(content)
    for at in _positions(table, columns.unused):
        table.columns[at].aside = "marked by OpenML as no feature"
    table.labels = _positions(table, columns.targets) or table.labels
    if about.status == "in_preparation":
        table.notes.append("OpenML has it as in preparation, so it has not been checked there.")
    return table


def _positions(table: Table, names: list[str]) -> list[int]:
    return [at for at in map(table.find, names) if at is not None]


def _description(reply: bytes) -> _Description:
    fields = json.loads(reply)["data_set_description"]
    about = _Description(*(fields[name] for name in _Description._fields))
    if urlsplit(about.url).scheme not in ("http", "https"):  # urlopen would also read local files
        raise ValueError(f"{about.url!r:.200} is no web address.")
    return about


def _columns(reply: bytes) -> _Columns:
    columns = _Columns([], [])
    for feature in json.loads(reply)["data_features"]["feature"]:
        if feature["is_target"] == "true":
            columns.targets.append(feature["name"])
        elif "true" in (feature["is_ignore"], feature["is_row_identifier"]):
            columns.unused.append(feature["name"])
    return columns


def _checked(checksum: str, content: bytes) -> bytes:
    if hashlib.md5(content, usedforsecurity=False).hexdigest() != checksum:
        raise ValueError("its file does not have the checksum that OpenML gives.")
    return content


def _fetched(url: str, copy: Path, parse: Callable[[bytes], T]) -> T:
    """The parsed reply. It is kept only if it can be parsed, and a damaged copy is replaced."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        return parse(copy.read_bytes())
    reply = _download(url)
    try:
        parsed = parse(reply)
    except (ValueError, LookupError, TypeError) as error:
        raise InputError(f"OpenML’s answer cannot be used: {error}") from error
    try:
        copy.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {copy.parent}: {error.strerror}.") from error
    write_whole(copy, reply)
    return parsed


def _download(url: str) -> bytes:
    request = Request(url, headers={"Accept-Encoding": "gzip"})
    try:
        with urlopen(request, timeout=TIMEOUT_SECONDS) as response:
            content: bytes = response.read(LIMITS["bytes"] + 1)
            is_compressed = response.headers["Content-Encoding"] == "gzip"
    except HTTPError as error:
        error.close()
        if error.code == _NO_SUCH_DATA:
            raise InputError("OpenML has no data that can be used under that number.") from error
        raise InputError(f"OpenML answered {error.code}, {error.reason}.") from error
    except (OSError, HTTPException) as error:
        raise InputError(
            f"OpenML cannot be reached ({getattr(error, 'reason', error)}). "
            "If this machine is offline, download the ARFF file elsewhere and open that."
        ) from error
    within("bytes", len(content))
    return decompressed(content) if is_compressed else content
