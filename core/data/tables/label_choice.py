"""Which of a table's columns are its labels."""

import difflib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from xml.etree import ElementTree

from core.data.tables.table import Table
from core.data.tables.tags_proposal import tags_proposal
from core.data.tables.truths import label_truths
from core.errors import InputError, UnlabelledError

FORMS = "first:N, last:N, a,b,c, tags:COLUMN or FILE.xml"


@dataclass(frozen=True)
class LabelChoice:
    """With `tags`, its one column lists each row's labels."""

    positions: tuple[int, ...]
    tags: bool = False
    note: str | None = None
    blank_means_no: bool = False
    on: tuple[str, ...] = ()
    """Values that count as on, each as VALUE or LABEL=VALUE."""
    shared: bool = False
    """Whether it is for several data sets, so that this one need not have all that it names."""
    text: tuple[str, ...] = ()
    """The names of the columns whose words are features."""
    roles: tuple[tuple[str, str], ...] = ()
    """Columns by name, each with the role that the user gave it."""
    tag_separator: str | None = None


def choose_labels(
    table: Table, labels: str | Sequence[str] | None, xml: bytes | None
) -> LabelChoice:
    """What the user says comes first, then a Mulan XML, then the file itself. Never a guess."""
    if len(table.columns) < 2:
        raise InputError(
            "It is not ARFF or svmlight, and no commas, semicolons or tabs separate columns in it."
        )
    if isinstance(labels, str):
        return _from_text(table, labels)
    if labels is not None:
        return LabelChoice(_named(table, labels))
    if xml is not None:
        positions = tuple(sorted(_named(table, _mulan_names(xml), "The XML names")))
        differs = table.labels is not None and tuple(table.labels) != positions
        note = "The file's -C and the XML name different labels. The XML was followed."
        return LabelChoice(positions, note=note if differs else None)
    if table.labels is not None:
        return LabelChoice(tuple(table.labels))
    raise UnlabelledError(
        f"It has {len(table):,} rows and {len(table.columns):,} columns, but does not say which "
        f"are labels (--labels {FORMS}; in Python, labels=).{_suggestion(table)}"
    )


def _suggestion(table: Table) -> str:
    if guess := proposal(table):
        end, _, count = guess.partition(":")
        which = f"{end} column has" if count == "1" else f"{end} {count} columns have"
        return f" The {which} two values, as labels do (--labels {guess})."
    if tags := tags_proposal(table):
        return f" Column {tags!r:.60} looks like a list of tags (--labels tags:COLUMN)."
    return ""


def proposal(table: Table) -> str | None:
    """The longer run of two-valued columns at either end, for a person to confirm."""

    def two_valued(position: int) -> bool:
        texts = table.texts(position)[0]
        return table.columns[position].aside is None and bool(texts and label_truths(texts))

    inner = range(min(len(table.columns) - 1, 1_000))
    runs = {
        "last": len(list(takewhile(two_valued, (-1 - at for at in inner)))),
        "first": len(list(takewhile(two_valued, inner))),
    }
    end = max(runs, key=runs.__getitem__)
    return f"{end}:{runs[end]}" if runs[end] else None


def _from_text(table: Table, text: str) -> LabelChoice:
    """`text` is a column's name, or has one of the `FORMS`."""
    if table.find(text) is not None:
        return LabelChoice(_named(table, [text]))
    kind, colon, rest = text.partition(":")
    if colon and kind == "tags":
        return LabelChoice(_named(table, [rest]), tags=True)
    if colon and kind in ("first", "last"):
        width = len(table.columns)
        if not (re.fullmatch("[0-9]{1,9}", rest) and 0 < int(rest) < width):
            raise InputError(
                f"In {text!r:.40}, N is from 1 to {width - 1}: it has {width} columns."
            )
        start = 0 if kind == "first" else width - int(rest)
        return LabelChoice(tuple(range(start, start + int(rest))))
    return LabelChoice(_named(table, map(str.strip, text.split(","))))


def _named(table: Table, names: Iterable[str], who: str = "The labels include") -> tuple[int, ...]:
    positions: dict[int, None] = {}
    for name in map(str, names):
        position = table.find(name)
        if position is None:
            raise no_such_column(
                table, name, who, f" Check how the labels are named (--labels {FORMS})."
            )
        if position in positions:
            raise InputError(f"{who} {name!r:.60} twice.")
        positions[position] = None
    if not positions:
        raise InputError(f"{who} no column.")
    return tuple(positions)


def no_such_column(table: Table, name: str, who: str, hint: str = "") -> InputError:
    known = [column.name for column in table.columns[:5_000]]
    if close := difflib.get_close_matches(name[:80], known, n=1):
        hint = f" Did you mean {close[0]!r:.60}?"
    return InputError(f"{who} {name!r:.60}, and there is no such column.{hint} {table.listing()}")


def _mulan_names(xml: bytes) -> list[str]:
    if b"<!ENTITY" in xml.replace(b"\x00", b""):
        raise InputError("The XML defines entities, which a list of labels has no need of.")
    try:
        labels = ElementTree.fromstring(xml.strip()).findall(".//{*}label")
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"The XML is damaged: {error}.") from error
    return [label.get("name", "") for label in labels]
