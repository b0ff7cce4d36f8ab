"""Reading a file as a table. Its content decides the format, and its name is ignored."""

import re

from core.data.formats.arff import is_arff, read_arff
from core.data.formats.choices import PROPOSED, Reading
from core.data.formats.delimited import delimited_grid
from core.data.formats.parquet import read_parquet
from core.data.formats.rows import read_grid
from core.data.formats.svmlight import is_svmlight, read_svmlight
from core.data.formats.text import (
    ENCODING_OPTION,
    ENCODINGS,
    decoded,
    decompressed,
    is_unicode,
    proposed_encoding,
)
from core.data.formats.text_table import TextTable
from core.data.formats.xlsx import xlsx_grid
from core.data.tables.table import Table
from core.errors import InputError

_ZIP_START = b"PK\x03\x04"  # a workbook is a zip archive
# How other kinds of text begin, and what to do with each.
_NOT_TABLES = {
    r"<(!--|(!doctype html|html|head|body|table|h1|title)\b)": "It is an HTML web page. If it was "
    "downloaded, it may be an error or a sign-in page: fetch the data file itself, as CSV or xlsx.",
    r"<\?xml|<labels\b": "It is XML. A Mulan XML only names the labels: open the ARFF file that "
    "it belongs to. Save any other XML as CSV or xlsx.",
    r'(\[\s*)?\{\s*"[^\n]*"\s*:|\[\s*\[': "It is JSON or JSON Lines. Save it as CSV or Parquet, as "
    'with pandas.read_json(FILE).to_parquet("data.parquet"); for JSON Lines, add lines=True.',
}


def read_table(content: bytes, reading: Reading = PROPOSED, *, trusted: bool = True) -> Table:
    """Parquet is read only if `trusted`, because a file could lie about its unpacked size."""
    content = decompressed(content)
    notes: list[str] = []
    encoding = None
    if content.startswith(_ZIP_START):
        table = read_grid(xlsx_grid(content, notes), reading)
    elif content.startswith(b"PAR1") and b"\x00" in content[:4000]:
        if not trusted:
            raise InputError("It is a Parquet file, which is not taken here. Save it as CSV.")
        table = read_parquet(content)
    else:
        text, encoding = _table_text(content, reading, notes)
        del content  # each form is let go once the next is made, as a file may be large
        if is_arff(text):
            table = read_arff(text)
        elif is_svmlight(text):
            table = read_svmlight(text)
        else:
            grid = delimited_grid(text, notes)
            del text
            table = read_grid(grid, reading)
    if reading.encoding is not None and encoding is None:
        notes.append("Its format needs no encoding, so your choice was not used.")
    if reading.header is not None and table.header is None:
        notes.append("Its format has no header row, so your choice was not used.")
    table.encoding = encoding
    table.notes += notes
    return table


def read_text_table(content: bytes, encoding: str | None, notes: list[str]) -> TextTable:
    """A small CSV or xlsx file, with every cell as it was typed."""
    content = decompressed(content)
    if content.startswith(_ZIP_START):
        return TextTable(xlsx_grid(content, notes))
    if content.startswith(b"%PDF"):
        raise InputError("It is a PDF. Give a CSV or xlsx file.")
    text, _ = _table_text(content, Reading(encoding), notes)
    return TextTable(delimited_grid(text, notes))


def _table_text(content: bytes, reading: Reading, notes: list[str]) -> tuple[str, str]:
    """The text, and its encoding."""
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("It is an old or a password-protected Excel file. Save it as plain xlsx.")
    encoding = reading.encoding or proposed_encoding(content, reading)
    text = decoded(content, encoding)
    if reading.encoding is None and not is_unicode(encoding):
        title = ENCODINGS.get(encoding, encoding)
        notes.append(
            f"It is not UTF-8, and was read as {title}. If its letters look wrong, "
            f"choose another encoding {ENCODING_OPTION}."
        )
    if "\0" in text:
        text = text.replace("\0", "")
        notes.append("Its NUL bytes were left out. If any text looks wrong, save it as UTF-8.")
    for start, message in _NOT_TABLES.items():
        if re.match(start, text[:4000].lstrip(), re.IGNORECASE):
            raise InputError(message)
    return text, encoding
