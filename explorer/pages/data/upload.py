"""From an upload to a data set: show it, and have its reading confirmed."""

from dataclasses import dataclass, field, replace

import numpy as np
import streamlit as st

from core.data.dataset import Dataset
from core.data.formats.choices import Reading
from core.data.places import stem
from core.data.tables.label_choice import LabelChoice, choose_labels, proposal
from core.data.tables.roles import text_proposal
from core.data.tables.table import Table
from core.data.tables.tags_proposal import tags_proposal
from core.errors import InputError, about
from core.sources.kinds.data_set import DataSource
from explorer.data_notes import all_notes
from explorer.host.uploads import Labels, Upload
from explorer.pages.data import reading as how
from explorer.pages.data.dropped import Dropped, dismiss
from explorer.scene.notation import counted, listed
from explorer.widgets import library
from explorer.widgets.changes import change_data
from explorer.widgets.notices import notify
from explorer.widgets.session import session
from explorer.widgets.text import explained, message, plain

MOST_SWITCHES = 24
MODES = {
    "file": "As the file says",
    "first": "The first columns",
    "last": "The last columns",
    "names": "Columns by name",
    "tags": "One column of tags",
}


@dataclass
class _Unreadable:
    digests: set[str] = field(default_factory=set)
    """The files that have failed to be read at some time in this visit."""


def confirm(files: list[Dropped]) -> None:
    """Show the first waiting file, with the controls that confirm or change how it is read."""
    file, *others = files
    st.subheader(plain(file.name), anchor=False)
    if others:
        st.caption(plain(f"Next, when this one is done: {listed([f.name for f in others], 6)}."))
    preview = st.container()
    labels = st.container()
    outcome = st.container()
    reading = how.chosen_reading(file.digest)
    table = choice = data = None  # each stays None if an error comes before it is made
    with outcome, explained(), library.within_limits():
        table = file.table(reading)
        with labels, about(file.name):
            choice = _label_controls(file, table)
            if choice is not None:
                data, choice = _draft_dataset(file, reading, choice)
        if data is not None:
            names = data.label_names
            said = f"{counted(len(names), 'label')}: {listed(names, 16)}"
            st.markdown(plain(f"{counted(len(data.features), 'feature')}, and {said}."))
    roles = how.chosen_roles(file.digest) if data is None else data.roles
    if table is not None:
        with preview:
            how.preview(table, roles, None if data is None else data.tag_separator)
    with st.container(horizontal=True, gap="xsmall"):
        if data is not None:
            args = file, reading, choice
            st.button("Use this data set", type="primary", on_click=_use, args=args)
        st.button("Discard", on_click=dismiss, args=(file,))
    # An error opens these controls. They stay open once it is mended, as the visitor is using them.
    unreadable = session().own(_Unreadable).digests
    if data is None:
        unreadable.add(file.digest)
    is_open = file.digest in unreadable
    with (
        st.expander("Change a role, the header row, the tag separator or the encoding", is_open),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        if table is not None:
            how.role_controls(file.digest, table, roles)
        if choice is not None and choice.tags:
            how.separator_control(file.digest, data)
        how.reading_controls(file.digest, table)
    if data is not None:
        show_notes(all_notes(data))


def show_notes(notes: list[str]) -> None:
    if notes:
        st.info("  \n".join(map(message, notes[:12])), icon=":material/info:")


def _label_controls(file: Dropped, table: Table) -> LabelChoice | None:
    """Ask which columns are the labels. None while no column is picked by name."""
    xml = file.xml
    file_names_labels = xml is not None or table.labels is not None
    end, _, count = (proposal(table) or "last:1").partition(":")
    names = [column.name for column in table.columns]
    can_list_columns = len(names) <= how.MOST_COLUMNS_OFFERED
    tags = tags_proposal(table) if can_list_columns else None

    titles = dict(MODES)
    if xml:
        titles["file"] = plain(f"As {xml.name} says")
    if not can_list_columns:
        del titles["names"], titles["tags"]
    question = "Which columns are the labels?"
    if file_names_labels:
        default = "file"
    else:
        del titles["file"]
        question += " The file does not say: check this proposal."
        default = "tags" if tags and count == "1" else end

    key = f"{file.digest}:{xml and xml.digest}:{table.header}:{table.encoding}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        mode = st.segmented_control(
            question,
            list(titles),
            format_func=titles.__getitem__,
            default=default,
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
    return _with_roles(table, choice, file.digest)


def _with_roles(table: Table, choice: LabelChoice, key: str) -> LabelChoice:
    """Apply the roles that the visitor gave single columns. They override every other choice."""
    chosen = {}
    for name, role in how.chosen_roles(key).items():
        position = table.find(name)
        if position is not None:
            chosen[position] = role
    kept = [at for at in choice.positions if chosen.get(at, "label") == "label"]
    added = [at for at, role in chosen.items() if role == "label" and at not in kept]
    if choice.tags and added:
        name = table.columns[added[0]].name
        raise InputError(f"Beside a column of tags, {name!r:.60} cannot be a label too.")
    if not kept and not added:
        raise InputError("No column is a label. Give one that role.")
    choice = replace(choice, positions=(*kept, *added))
    roles = {table.columns[at].name: role for at, role in chosen.items() if role != "label"}
    text = tuple(name for name in text_proposal(table, choice) if name not in roles)
    separator = how.chosen_separator(key) if choice.tags else None
    return replace(choice, text=text, roles=tuple(roles.items()), tag_separator=separator)


def _draft_dataset(
    file: Dropped, reading: Reading, chosen: LabelChoice
) -> tuple[Dataset, LabelChoice]:
    """Ask what blanks mean and which values are on. Return the data set and the full choice."""
    if _has_blanks(file.table(reading), chosen):
        hint = "Otherwise a blank is unknown, and its row is not trained on."
        blank_means_no = st.checkbox("Blank means no", help=hint, key=f"blank:{file.digest}")
        chosen = replace(chosen, blank_means_no=blank_means_no)
    data = file.read_as(reading, chosen)
    if on := _values_turned_on(data, f"{file.digest}:{chosen.positions}"):
        chosen = replace(chosen, on=on)
        data = file.read_as(reading, chosen)
    return data, chosen


def _has_blanks(table: Table, choice: LabelChoice) -> bool:
    return not choice.tags and any(np.isnan(table.numbers(at)).any() for at in choice.positions)


def _values_turned_on(data: Dataset, key: str) -> tuple[str, ...]:
    """Draw a switch for each pair of label values, and return the choices as `--on` takes them."""
    pairs: dict[tuple[str, str], list[str]] = {}
    for at, values in data.pairs.items():
        off, on = (str(data.as_written(at, value)) for value in values)
        is_obvious = (off, on) == ("0", "1") or not off or len(data.spellings[at]) == 1
        if not is_obvious:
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


def _use(file: Dropped, reading: Reading, choice: LabelChoice) -> None:
    table = file.table(reading)
    upload = Upload(
        stem(file.name) or file.name,
        file.name,
        file.digest,
        len(file.content),
        Labels.of(table, choice),
        encoding=table.encoding,  # kept even if it was proposed, as a newer chardet may differ
        header=reading.header,
    )
    name, notices = library.add(upload, file.content)
    notify(*notices)
    dismiss(file)
    # Noise or a fold left over from an experiment would spoil the first look at new data.
    change_data(name, noise=0.0, fold=None, protocol=DataSource.protocol)
