"""How an upload is read: its first rows, and controls that start at the reader's proposals."""

from dataclasses import dataclass, field, replace

import pandas as pd
import streamlit as st

from core.data.dataset import Dataset
from core.data.formats.choices import PROPOSED, Reading
from core.data.formats.text import ENCODINGS
from core.data.tables.roles import ROLES
from core.data.tables.table import Table
from core.data.tables.tag_separator import LINE_BREAK, NONE, SPACE
from explorer.data_notes import header_in_words
from explorer.scene.notation import counted
from explorer.widgets.session import session, widget_value
from explorer.widgets.text import plain

PREVIEW_ROWS, PREVIEW_COLUMNS = 5, 24
MOST_COLUMNS_OFFERED = 3_000  # a longer list of columns would stall the browser
_SEPARATORS = {
    ";": "Semicolons",
    ",": "Commas",
    "|": "Bars",
    SPACE: "Spaces",
    LINE_BREAK: "Line breaks",
    NONE: "Nothing",
}


@dataclass
class _Roles:
    by_file: dict[str, dict[str, str]] = field(default_factory=dict)
    """By each file's digest, the roles that were chosen for its columns."""


def chosen_reading(key: str, known: Reading = PROPOSED) -> Reading:
    """What the visitor chose in `reading_controls`. It can be called before they are drawn."""
    encoding = widget_value(f"encoding:{key}")
    header = widget_value(f"header:{key}")
    return replace(known, encoding=encoding, header=header)


def reading_controls(key: str, table: Table | None) -> None:
    """`table` is None if the file cannot be read until something is chosen."""
    if table is None or table.header is not None:
        st.number_input(
            "Header row",
            0,
            value=None,
            placeholder="Choose" if table is None else str(table.header),
            help="The line that names the columns, counted from 1. Give 0 if there is none.",
            width=130,
            key=f"header:{key}",
        )
    if table is None or table.encoding is not None:
        st.selectbox(
            "Encoding",
            ENCODINGS,
            index=None,
            format_func=lambda name: ENCODINGS.get(name, name),
            placeholder="Choose" if table is None else ENCODINGS.get(str(table.encoding)),
            accept_new_options=True,
            help="Choose another if letters look wrong. You can also type one, such as cp1253.",
            width=250,
            key=f"encoding:{key}",
        )


def chosen_separator(key: str) -> str | None:
    return widget_value(f"separator:{key}") or None


def separator_control(key: str, data: Dataset | None) -> None:
    proposed = "Choose" if data is None else str(data.tag_separator)
    st.selectbox(
        "Between the tags",
        _SEPARATORS,
        index=None,
        format_func=lambda name: _SEPARATORS.get(name, name),
        placeholder=_SEPARATORS.get(proposed, proposed),
        accept_new_options=True,
        help="You can also type a separator, such as #.",
        width=210,
        key=f"separator:{key}",
    )


def chosen_roles(key: str) -> dict[str, str]:
    return session().own(_Roles).by_file.setdefault(key, {})


def role_controls(key: str, table: Table, shown: dict[str, str]) -> None:
    """`shown` has the columns' roles, as far as they are known."""
    offered = table.columns[:MOST_COLUMNS_OFFERED]
    names = [column.name for column in offered]
    first_faulty = next((at for at, each in enumerate(offered) if each.problem), 0)
    column = st.selectbox("Use the column", names, first_faulty, width=200, key=f"role-of:{key}")
    widget = f"role:{key}:{column}:{shown.get(column)}"

    def choose() -> None:
        chosen_roles(key)[column] = widget_value(widget)

    st.selectbox(
        "as",
        ROLES,
        ROLES.index(shown[column]) if column in shown else None,
        placeholder="Choose",
        help="The chain learns from numbers, categories and the words of a text. An identifier "
        "only names its row.",
        width=140,
        key=widget,
        on_change=choose,
    )


def preview(table: Table, roles: dict[str, str], separator: str | None = None) -> None:
    """The first rows below each column's role, and how they were read."""
    width = len(table.columns)
    half = PREVIEW_COLUMNS // 2
    shown = list(range(width))
    if width > PREVIEW_COLUMNS:
        shown = shown[:half] + shown[-half:]
    rows = table.preview(PREVIEW_ROWS, shown)
    role_row = pd.DataFrame([{name: roles.get(name, "") for name in rows.columns}], index=["Role"])
    lines = pd.concat([role_row, rows.rename(index=str)])
    st.dataframe(lines.style.apply(_role_style, axis=1), row_height=28)
    facts = [f"{counted(len(table), 'row')} and {counted(width, 'column')}."]
    if width > PREVIEW_COLUMNS:
        facts.append(f"Shown are the first and the last {half} columns.")
    if table.header is not None:
        facts.append(f"Header: {header_in_words(table.header)}.")
    if separator is not None:
        facts.append(f"Between the tags: {_SEPARATORS.get(separator, separator).lower()}.")
    if table.encoding is not None:
        facts.append(f"Encoding: {ENCODINGS.get(table.encoding, table.encoding)}.")
    st.caption(plain(" ".join(facts)))


def _role_style(line: "pd.Series[str]") -> list[str]:
    style = "font-weight: bold; background-color: rgba(128, 128, 128, 0.15)"
    return [style if line.name == "Role" else ""] * len(line)
