"""From an upload to a data set: read it, show it, and have its labels confirmed."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
import streamlit as st

from core.data.dataset import Dataset
from core.data.formats.reading import about, read_table
from core.data.limits import lowered
from core.data.sources import stem
from core.data.tables.label_choice import LabelChoice, choose_labels, proposal
from core.data.tables.table import Table
from explorer.data_notes import all_notes
from explorer.scene.notation import counted, listed
from explorer.widgets import library, state
from explorer.widgets.text import plain
from explorer.widgets.workspace import limits

T = TypeVar("T")

PREVIEW_ROWS, PREVIEW_COLUMNS = 6, 24
PICKED_FROM = 3_000  # a longer list of columns would stall the browser
MOST_SWITCHES = 24
MODES = {
    "file": "As the file says",
    "first": "The first columns",
    "last": "The last columns",
    "names": "Columns by name",
    "tags": "One column of tags",
}


@dataclass(frozen=True)
class Pending:
    """An upload that has not been confirmed yet. It outlasts a change of page."""

    name: str
    content: bytes
    digest: str
    xml: bytes | None


def pending() -> Pending | None:
    """The uploader, and what it was given last."""
    key = f"data-files:{st.session_state.get('imports', 0)}"
    parquet, most = ", Parquet" * (not limits().public), limits().upload
    sizes = [f"{most[what]:,} {what}" for what in ("rows", "columns", "labels") if what in most]
    st.file_uploader(
        f"Add your own data: ARFF (with its XML, if any), CSV, TSV, xlsx{parquet} or svmlight. "
        "Only you see it, until you close or reload this tab."
        + (f" This host takes up to {listed(sizes)}." if sizes else ""),
        accept_multiple_files=True,
        key=key,
        on_change=lambda: _keep(st.session_state[key]),
    )
    waiting: Pending | None = st.session_state.get("pending")
    return waiting


def _keep(files: list[Any]) -> None:
    xmls = [file for file in files if file.name.lower().endswith(".xml")]
    data = [file for file in files if file not in xmls]
    xml, before = xmls[-1].getvalue() if xmls else None, st.session_state.pop("pending", None)
    if data:
        content = data[-1].getvalue()
        digest = hashlib.sha256(content).hexdigest()
        st.session_state.pending = Pending(data[-1].name, content, digest, xml)
    elif xml and before:
        st.session_state.pending = Pending(before.name, before.content, before.digest, xml)
    elif xml:
        state.notify("An XML only names the labels. Add the ARFF file that it belongs to.")


def confirm(upload: Pending) -> None:
    """Raises `InputError` for a file that cannot be read, or labels that cannot be used."""
    with about(upload.name), lowered(limits().upload):
        trusted = not limits().public
        table = _own("table", upload.digest, lambda: read_table(upload.content, trusted=trusted))
        st.subheader(plain(upload.name), anchor=False)
        _preview(table)
        choice = _choice(table, upload)
        if choice is None:
            return
        data, choice = _drafted(table, choice, upload)
    labels = f"{counted(len(data.label_names), 'label')}: {listed(data.label_names, 16)}"
    st.markdown(plain(f"{counted(len(data.features), 'feature')}, and {labels}."))
    st.button(
        "Use this data set", type="primary", on_click=_use, args=(data, (upload.digest, choice))
    )
    show_notes(data)


def show_notes(data: Dataset) -> None:
    if notes := all_notes(data):
        st.info("  \n".join(map(plain, notes[:12])), icon=":material/info:")


def _own(slot: str, key: object, compute: Callable[[], T]) -> T:
    """Kept for this visitor alone."""
    if st.session_state.get(slot, (None,))[0] != key:
        with st.spinner("Reading the file", show_time=True):
            st.session_state[slot] = key, compute()
    found: T = st.session_state[slot][1]
    return found


def _preview(table: Table) -> None:
    width, half = len(table.columns), PREVIEW_COLUMNS // 2
    shown = sorted({*range(min(half, width)), *range(max(0, width - half), width)})
    st.dataframe(table.preview(PREVIEW_ROWS, shown), hide_index=True, row_height=28)
    ends = f" Shown are the first and the last {half} columns." * (width > PREVIEW_COLUMNS)
    st.caption(f"{counted(len(table), 'row')} and {counted(width, 'column')}.{ends}")


def _choice(table: Table, upload: Pending) -> LabelChoice | None:
    stated = upload.xml is not None or table.labels is not None
    end, _, count = (proposal(table) or "last:1").partition(":")
    names = [column.name for column in table.columns]
    modes = [mode for mode in MODES if stated or mode != "file"]
    modes = [mode for mode in modes if len(names) <= PICKED_FROM or mode not in ("names", "tags")]
    key = f"{upload.digest}:{stated}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        mode = st.segmented_control(
            "Which columns are the labels?"
            + " The file does not say: check this proposal." * (not stated),
            modes,
            format_func=MODES.__getitem__,
            default="file" if stated else end,
            required=True,
            help="Labels are what the chain predicts. The other columns are its features.",
            key=f"mode:{key}",
        )
        labels: str | list[str] | None = None
        if mode in ("first", "last"):
            most = max(1, len(names) - 1)
            number = st.number_input("How many", 1, most, int(count), width=130, key=f"n:{key}")
            labels = f"{mode}:{number}"
        elif mode == "tags":
            column = st.selectbox("The column", names, len(names) - 1, width=240, key=f"tags:{key}")
            labels = f"tags:{column}"
        elif mode == "names":
            labels = st.multiselect("The columns", names, key=f"names:{key}")
    return None if labels == [] else choose_labels(table, labels, upload.xml)


def _drafted(table: Table, chosen: LabelChoice, upload: Pending) -> tuple[Dataset, LabelChoice]:
    """The data set, and the choice with what the visitor says of blanks and of what is on."""

    def read(slot: str, choice: LabelChoice) -> Dataset:
        name = stem(upload.name)
        return _own(slot, (upload.digest, choice), lambda: Dataset.of(name, table, choice))

    if _has_blanks(table, chosen):
        hint = "Otherwise a blank is unknown, and its row is not trained on."
        blank_means_no = st.checkbox("Blank means no", help=hint, key=f"blank:{upload.digest}")
        chosen = replace(chosen, blank_means_no=blank_means_no)
    data = read("draft", chosen)
    if on := _values_turned_on(data, f"{upload.digest}:{chosen.positions}"):
        chosen = replace(chosen, on=on)
        data = read("swapped", chosen)
    return data, chosen


def _has_blanks(table: Table, choice: LabelChoice) -> bool:
    return not choice.tags and any(np.isnan(table.numbers(at)).any() for at in choice.positions)


def _values_turned_on(data: Dataset, key: str) -> tuple[str, ...]:
    """A switch for each pair of values among the labels. Gives what `--on` would be given."""
    pairs: dict[tuple[str, str], list[str]] = {}
    for at, values in data.pairs.items():
        off, on = (str(data.as_written(at, value)) for value in values)
        if (off, on) != ("0", "1") and off and len(data.spellings[at]) != 1:
            pairs.setdefault((off, on), []).append(data.label_names[at])
    turned_on: list[str] = []
    with st.container(horizontal=True):
        for (off, on), names in list(pairs.items())[:MOST_SWITCHES]:
            chosen = st.segmented_control(
                plain(f"What counts as on in {listed(names, 3)}"),
                [on, off],
                format_func=plain,
                default=on,
                required=True,
                help="The value whose probability is reported, as a 1 would be.",
                key=f"on:{key}:{off}:{on}",
            )
            turned_on += [f"{name}={chosen}" for name in names]
    return tuple(turned_on)


def _use(data: Dataset, origin: object) -> None:
    state.change_data(library.add(data, origin))
    for slot in ("pending", "table", "draft", "swapped"):
        st.session_state.pop(slot, None)
    st.session_state.imports = st.session_state.get("imports", 0) + 1  # empties the uploader
