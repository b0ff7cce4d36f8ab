"""From an upload to a data set: show it, and have its labels confirmed."""

from dataclasses import replace

import numpy as np
import streamlit as st

from core.data.dataset import Dataset
from core.data.formats.reading import about
from core.data.sources import stem
from core.data.tables.free_text import text_proposal
from core.data.tables.label_choice import LabelChoice, choose_labels, proposal
from core.data.tables.table import Table
from core.data.tables.tags_proposal import tags_proposal
from core.problems.uploads import Labels, Upload
from explorer.data_notes import all_notes
from explorer.pages.data.dropped import Dropped, settle
from explorer.scene.notation import counted, listed
from explorer.view import View
from explorer.widgets import library, state
from explorer.widgets.text import explained, message, plain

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


def confirm(files: list[Dropped]) -> None:
    """The first of the files that wait."""
    file, *others = files
    st.subheader(plain(file.name), anchor=False)
    if others:
        st.caption(plain(f"Next, when this one is done: {listed([f.name for f in others], 6)}."))
    _preview(file.table)
    found = None
    with st.container(), explained(), about(file.name), library.within_limits():
        if (choice := _choice(file)) is not None:
            found = data, choice = _drafted(file, choice)
            names = data.label_names
            labels = f"{counted(len(names), 'label')}: {listed(names, 16)}"
            st.markdown(plain(f"{counted(len(data.features), 'feature')}, and {labels}."))
    with st.container(horizontal=True, gap="xsmall"):
        if found:
            st.button("Use this data set", type="primary", on_click=_use, args=(file, found[1]))
        st.button("Discard", on_click=settle, args=(file,))
    if found:
        show_notes(all_notes(found[0]))


def show_notes(notes: list[str]) -> None:
    if notes:
        st.info("  \n".join(map(message, notes[:12])), icon=":material/info:")


def _preview(table: Table) -> None:
    width, half = len(table.columns), PREVIEW_COLUMNS // 2
    shown = sorted({*range(min(half, width)), *range(max(0, width - half), width)})
    st.dataframe(table.preview(PREVIEW_ROWS, shown), hide_index=True, row_height=28)
    ends = f" Shown are the first and the last {half} columns." * (width > PREVIEW_COLUMNS)
    st.caption(f"{counted(len(table), 'row')} and {counted(width, 'column')}.{ends}")


def _choice(file: Dropped) -> LabelChoice | None:
    table, xml = file.table, file.xml
    stated = xml is not None or table.labels is not None
    end, _, count = (proposal(table) or "last:1").partition(":")
    names = [column.name for column in table.columns]
    tags = tags_proposal(table) if len(names) <= PICKED_FROM else None
    titles = MODES | ({"file": plain(f"As {xml.name} says")} if xml else {})
    modes = [mode for mode in MODES if stated or mode != "file"]
    modes = [mode for mode in modes if len(names) <= PICKED_FROM or mode not in ("names", "tags")]
    key = f"{file.digest}:{xml and xml.digest}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        mode = st.segmented_control(
            "Which columns are the labels?"
            + " The file does not say: check this proposal." * (not stated),
            modes,
            format_func=titles.__getitem__,
            default="file" if stated else "tags" if tags and count == "1" else end,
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
            at = names.index(tags or names[-1])
            column = st.selectbox("The column", names, at, width=240, key=f"tags:{key}")
            labels = f"tags:{column}"
        elif mode == "names":
            labels = st.multiselect("The columns", names, key=f"names:{key}")
        if labels == []:
            return None
        choice = choose_labels(table, labels, xml.content if xml else None)
        return replace(choice, text=_text_columns(table, choice, key))


def _text_columns(table: Table, choice: LabelChoice, key: str) -> tuple[str, ...]:
    """Asked only if some column has a cell of several words."""
    proposed, taken = text_proposal(table, choice), set(choice.positions)
    names = [
        column.name
        for at, column in enumerate(table.columns[:PICKED_FROM])
        if at not in taken and any(" " in cell for cell in (column.values or [])[:100])
    ]
    if not (names := list(dict.fromkeys([*proposed, *names]))):
        return ()
    hint = "The words of these columns become features. Other free text is set aside."
    key = f"text:{key}:{choice.positions}"
    return tuple(st.multiselect("Text", names, proposed, help=hint, width=260, key=key))


def _drafted(file: Dropped, chosen: LabelChoice) -> tuple[Dataset, LabelChoice]:
    """The data set, and the choice with what the visitor says of blanks and of what is on."""
    if _has_blanks(file.table, chosen):
        hint = "Otherwise a blank is unknown, and its row is not trained on."
        blank_means_no = st.checkbox("Blank means no", help=hint, key=f"blank:{file.digest}")
        chosen = replace(chosen, blank_means_no=blank_means_no)
    data = file.read_as(chosen)
    if on := _values_turned_on(data, f"{file.digest}:{chosen.positions}"):
        chosen = replace(chosen, on=on)
        data = file.read_as(chosen)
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


def _use(file: Dropped, choice: LabelChoice) -> None:
    labels = Labels.of(file.table, choice)
    upload = Upload(stem(file.name) or file.name, file.name, file.digest, len(file.content), labels)
    name, notices = library.add(upload, file.content)
    for notice in notices:
        state.notify(notice)
    settle(file)
    # Whatever a study or an experiment left here would spoil the first look at new data.
    state.change_data(name, noise=View.noise, fold=View.fold, protocol=View.protocol)
