"""From a file's content to a table, by what the content is, whatever its name."""

from collections.abc import Iterator
from contextlib import contextmanager

from core.data.arff import is_arff, read_arff
from core.data.binary_formats import read_parquet, read_xlsx
from core.data.delimited import read_delimited
from core.data.svmlight import is_svmlight, read_svmlight
from core.data.table import Table
from core.data.text import decoded, decompressed
from core.errors import InputError


def read_table(content: bytes) -> Table:
    content = decompressed(content)
    if content.startswith(b"PK\x03\x04"):
        return read_xlsx(content)
    if content.startswith(b"PAR1") and b"\x00" in content[:4000]:
        return read_parquet(content)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("It is an old or a password-protected Excel file. Save it as plain xlsx.")
    notes: list[str] = []
    text = decoded(content, notes)
    del content
    read = read_arff if is_arff(text) else read_svmlight if is_svmlight(text) else read_delimited
    table = read(text)
    table.notes[:0] = notes
    return table


@contextmanager
def about(name: str) -> Iterator[None]:
    """Puts the file's name before what is wrong with it."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{name}: {error}") from error
