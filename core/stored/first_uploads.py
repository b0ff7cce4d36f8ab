"""Opening an upload of format 1. It is read in today's way, and notes say what that changes.

Its record names columns as release 1.1.0 read them, and nobody is there to settle a doubt.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from unicodedata import normalize

from core.data.dataset import Dataset
from core.data.formats.choices import Reading
from core.data.formats.footer import MOST_ROWS, summary_statistics
from core.data.formats.layout import LOOKED_AT, MOST_HEADER_ROWS, Likeness
from core.data.formats.reading import read_table
from core.data.formats.text import ENCODINGS, decoded, decompressed, is_unicode, proposed_encoding
from core.data.tables.label_choice import LabelChoice, choose_labels
from core.data.tables.table import Table
from core.data.tables.tag_separator import SPACE, usual_separator
from core.data.tables.truths import plain_form
from core.errors import InputError, UndecidedError
from core.stored.former_reading import (
    NUMBERED,
    WESTERN,
    former_encoding,
    former_forms,
    former_roles,
)

CHANGED = "Its reading has changed since you uploaded it."


def reopened_table(content: bytes, known: Reading) -> Table:
    content = decompressed(content)
    reading = replace(known, encoding=_encoding(content, known))
    try:
        table = read_table(content, reading)
    except UndecidedError:
        numbered = all(map(NUMBERED.fullmatch, known.names))
        table = read_table(content, replace(reading, header=0 if numbered else 1))
    table.notes[:0] = [f"{CHANGED} {change}" for change in _table_changes(table)]
    return table


def reopened(title: str, content: bytes, columns: Sequence[str], choice: LabelChoice) -> Dataset:
    """`columns` are its labels, and `choice` has all else that was chosen."""
    refusals = []
    # Last rows that were left out then are left out again if the file is refused with them.
    for footer in (None, *range(1, MOST_ROWS + 1)):
        try:
            return _dataset(title, content, columns, choice, footer)
        except InputError as error:
            refusals.append(error)
    raise refusals[0]


def _encoding(content: bytes, known: Reading) -> str | None:
    if content.startswith((b"PK\x03\x04", b"PAR1")):
        return None
    with suppress(InputError):
        encoding = proposed_encoding(content, replace(known, encoding_in_doubt=former_encoding))
        decoded(content, encoding)
        return encoding
    with suppress(InputError):
        decoded(content, WESTERN)
        return WESTERN
    return "latin-1"


def _dataset(
    title: str, content: bytes, columns: Sequence[str], then: LabelChoice, footer: int | None
) -> Dataset:
    table = reopened_table(content, Reading(names=(*columns, *then.text), footer=footer))
    renamed = {name: _name_today(name, table, content) for name in (*columns, *then.text)}
    positions = choose_labels(table, [renamed[name] for name in columns], None).positions
    text = tuple(renamed[name] for name in then.text)
    choice = replace(then, positions=positions, text=text, on=_on_today(table, positions, then.on))
    changes = [
        f"The column {name!r:.40} is called {today!r:.40}."
        for name, today in renamed.items()
        if name not in former_forms(today, table.encoding)
    ]
    roles = []
    for name, role, change in _role_changes(table, choice):
        changes.append(change)
        if role:
            roles.append((name, role))
    choice = replace(choice, roles=tuple(roles))
    try:
        data = Dataset.of(title, table, choice)
    except UndecidedError:
        data = Dataset.of(title, table, replace(choice, tag_separator=_separator(table, choice)))
    changes += _label_changes(data, table, choice)
    data.notes[:0] = [f"{CHANGED} {change}" for change in changes]
    return data


def _name_today(name: str, table: Table, content: bytes) -> str:
    for column in table.columns:
        if name in former_forms(column.name, table.encoding):
            return column.name
    # Another row was the header then, or none was.
    bare = read_table(content, Reading(table.encoding, header=0))
    for at, column in enumerate(bare.columns[: len(table.columns)]):
        if name in (column.name, *bare.written(at, MOST_HEADER_ROWS)[0]):
            return table.columns[at].name
    return name


def _on_today(table: Table, positions: Sequence[int], on: Sequence[str]) -> tuple[str, ...]:
    """The choices of `on`, each LABEL=VALUE, in today's spelling."""
    found = []
    for at in positions:
        name = table.columns[at].name
        for value in table.texts(at)[0] + table.written(at)[0]:
            names, values = (former_forms(text, table.encoding) for text in (name, value))
            if any(f"{a}={normalize('NFKC', b)}" in on for a in names for b in values):
                found.append(f"{name}={value}")
                break
    return tuple(found)


def _table_changes(table: Table) -> Iterator[str]:
    encoding = table.encoding or WESTERN
    if encoding in ENCODINGS and encoding != WESTERN and not is_unicode(encoding):
        yield f"Its letters were garbled, and are read as {ENCODINGS[encoding]}."
    if table.header is None:
        return
    shown = range(min(len(table.columns), 200))
    last = [str(table.own(at, [len(table) - 1])[0]).strip() for at in shown]
    at, word = next(((at, cell) for at, cell in enumerate(last) if cell), (0, ""))
    codes = table.written(at)[1]
    once = (codes == codes[-1]).sum() == 1
    if once and (summary_statistics(word) or re.match(r"(source|note)s? ?:|[*©]", word.lower())):
        yield f"Its last row, {word!r:.40}, was left out, and is data."
    first, *below = table.preview(LOOKED_AT, list(shown)).to_numpy().tolist()
    like = Likeness.of(first, below)
    if table.header and like.alone > 1 and not (like.alike or like.again):
        yield (
            f"Its first row, {', '.join(first)!r:.40}, and any that equal it were taken for a "
            "header, and are data."
        )


def _role_changes(table: Table, choice: LabelChoice) -> Iterator[tuple[str, str | None, str]]:
    """Each column's name, the role to give it if the proposed one will not do, and the change."""
    former = former_roles(table)
    for at, column in enumerate(table.columns):
        name = column.name
        quoted = f"The column {name!r:.40}"
        if at in choice.positions or name in choice.text:
            continue
        rewritten = [v for v in column.values or [] if plain_form(v) != normalize("NFKC", v)]
        if former.get(at) == "category":
            yield name, "text", f"{quoted} was read as categories, and its words are features."
        elif at in former:
            today = column.aside or "categories"
            yield name, None, f"{quoted} was read as numbers, and is {today}."
        elif rewritten and not column.aside:
            change = f"{quoted} is categories, as typed: {rewritten[0]!r:.40} had been rewritten."
            yield name, "category" if column.problem else None, change


def _separator(table: Table, choice: LabelChoice) -> str:
    return usual_separator(table.written(choice.positions[0])[0]) or SPACE


def _label_changes(data: Dataset, table: Table, choice: LabelChoice) -> Iterator[str]:
    if not choice.tags:
        return
    cells = table.written(choice.positions[0])[0]
    tags = ", ".join(f"{name!r:.30}" for name in data.label_names[:3])
    cut = _separator(table, choice) == SPACE and any(" " in name for name in data.label_names)
    plain = not any(cell.startswith(("[", "{", "(", '"', "'")) for cell in cells)
    other = data.tag_separator not in (_separator(table, choice), "none")
    if (cut and plain) or other:
        yield f"Its tags were cut in the wrong places, and are such as {tags}."
    elif table.encoding is None and table.header is not None and any("\r" in c for c in cells):
        yield f"Some of its tags ended in _x000D_, and they are such as {tags}."
