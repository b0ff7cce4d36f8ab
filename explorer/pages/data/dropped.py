"""The uploader, and the files that wait for their labels to be confirmed."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

import streamlit as st

from core.data.dataset import Dataset
from core.data.formats.choices import Reading
from core.data.places import stem
from core.data.tables.label_choice import LabelChoice
from core.data.tables.table import Table
from core.errors import InputError, UndecidedError, about
from explorer.host.uploads import digest_of
from explorer.pages.data.reading import chosen_reading
from explorer.scene.notation import listed
from explorer.view import View
from explorer.widgets import library
from explorer.widgets.changes import current_view
from explorer.widgets.session import session, widget_value
from explorer.widgets.text import warn
from explorer.widgets.workspace import limits, workspace


@dataclass(frozen=True, eq=False)
class Dropped:
    """A file from the browser, with the Mulan XML that belongs to it."""

    name: str
    content: bytes
    xml: "Dropped | None" = None

    @cached_property
    def digest(self) -> str:
        return digest_of(self.content)

    @cached_property
    def table(self) -> Callable[[Reading], Table]:
        """A function that reads the file as a table. It caches its last result."""

        def read(reading: Reading) -> Table:
            with about(self.name), st.spinner("Reading the file", show_time=True):
                return library.read(self.content, reading)

        return lru_cache(1)(read)

    @cached_property
    def read_as(self) -> Callable[[Reading, LabelChoice], Dataset]:
        """A function that reads the file as a data set.

        It caches two results, since a page reads it before and after the choice of what is on.
        """

        def read(reading: Reading, choice: LabelChoice) -> Dataset:
            with st.spinner("Reading the labels", show_time=True):
                return Dataset.of(stem(self.name), self.table(reading), choice)

        return lru_cache(2)(read)


@dataclass
class _DropState:
    count: int = 0
    waiting: list[Dropped] = field(default_factory=list)
    lone_xmls: list[Dropped] = field(default_factory=list)
    """XML files that were dropped before their data files."""
    remarks: list[tuple[str, View]] = field(default_factory=list)
    """Warnings, each with the view that was on screen. They are shown until the view changes."""


def _drops() -> _DropState:
    return session().own(_DropState)


def uploader() -> None:
    """Each drop gives it a new key, which empties it, so that no file is taken twice."""
    key = f"data-files:{_drops().count}"
    st.file_uploader(
        _uploader_label(),
        accept_multiple_files=True,
        max_upload_size=limits().upload_megabytes,
        key=key,
        on_change=lambda: _take(widget_value(key)),
    )


def _uploader_label() -> str:
    parquet = "" if limits().public else ", Parquet"
    sentences = [
        "**Drop a file of your own here, to predict its labels.**",
        f"It may be CSV, xlsx, TSV{parquet}, svmlight, or ARFF with its XML.",
    ]
    if workspace().folder:
        sentences.append("It is kept on this computer until you delete it.")
    else:
        sentences.append("Only you see it, until you close or reload this tab.")
    most = limits().upload
    sizes = [f"{most[what]:,} {what}" for what in ("rows", "columns", "labels") if what in most]
    if sizes:
        sentences.append(f"This host takes up to {listed(sizes)}.")
    return " ".join(sentences)


def waiting() -> list[Dropped]:
    """The files that wait to be confirmed. Unreadable ones at the front go, with a warning."""
    files = _drops().waiting
    while files:
        reading = chosen_reading(files[0].digest)
        try:
            files[0].table(reading)
            break
        except InputError as error:
            if isinstance(error, UndecidedError) or reading != Reading():
                break  # another header row or encoding may still make it readable
            _remark(str(error))
            files.pop(0)
    for remark, view in _drops().remarks:
        if view == current_view():
            warn(remark)
    return files


def read_again(name: str) -> None:
    """Puts a kept upload first among those that wait, to be read in another way."""
    try:
        file = Dropped(library.uploads()[name].file, library.content(name))
    except InputError as error:
        _remark(str(error))
    else:
        _drops().waiting.insert(0, file)


def dismiss(file: Dropped) -> None:
    """Take a file off the waiting list, once it has been used or discarded."""
    drops = _drops()
    drops.waiting = [other for other in drops.waiting if other is not file]
    drops.remarks = []


def _remark(text: str) -> None:
    _drops().remarks.append((text, current_view()))


def _take(uploaded: list[Any]) -> None:
    """Put new files first on the waiting list. Each replaces any waiting file of its name."""
    drops = _drops()
    drops.count += 1
    drops.remarks = []
    files = [Dropped(file.name, file.getvalue()) for file in uploaded]
    xmls = [file for file in files if file.name.lower().endswith(".xml")]
    new = [file for file in files if file not in xmls]
    names = {file.name for file in new}
    earlier = [file for file in drops.waiting if file.name not in names]
    if new:
        new = _paired(new, xmls, drops.lone_xmls)
        drops.lone_xmls = []
    elif earlier:  # only XML files came, so they are for the file on screen
        earlier = [*_paired(earlier[:1], xmls, []), *earlier[1:]]
    elif xmls:
        drops.lone_xmls = xmls
        _remark("An XML only names the labels. Add the ARFF file that it belongs to.")
    drops.waiting = [*new, *earlier]
    # On a public host, files that wait take memory as uploads do.
    most = limits().uploads_kept
    if limits().public and len(drops.waiting) > most:
        extra = drops.waiting[most:]
        _remark(f"This host takes {most} files at a time. Left out: {_names(extra)}.")
        del drops.waiting[most:]


def _paired(files: list[Dropped], xmls: list[Dropped], earlier: list[Dropped]) -> list[Dropped]:
    """An XML goes with the files named after it, or with the one file that it came with."""
    all_xmls = [*xmls, *earlier]
    paired = []
    for file in files:
        if len(files) == len(xmls) == 1:
            fitting = xmls
        else:
            fitting = [xml for xml in all_xmls if _named_after(file, xml)]
        closest = max(fitting, key=lambda xml: len(xml.name), default=None)
        paired.append(replace(file, xml=closest) if closest else file)
    used = [file.xml for file in paired]
    if unused := [xml for xml in all_xmls if xml not in used]:
        _remark(
            f"Not used, as no data file is named after it: {_names(unused)}. "
            "To apply an XML to the file below, add it again by itself."
        )
    return paired


def _named_after(file: Dropped, xml: Dropped) -> bool:
    """Mulan ships birds-train.arff and birds-test.arff beside one birds.xml."""
    start = re.escape(xml.name[: -len(".xml")])
    return bool(re.match(rf"{start}($|[-_. ])", stem(file.name), re.IGNORECASE))


def _names(files: list[Dropped]) -> str:
    return listed([file.name for file in files], 6)
