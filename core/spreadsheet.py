"""CSV in which text stays text when a spreadsheet opens it."""

import csv
import io
import re
from collections.abc import Iterable, Sequence


def csv_text(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    file = io.StringIO()
    csv.writer(file).writerows(list(map(_cell, row)) for row in (head, *rows))
    return file.getvalue()


def _cell(value: object) -> object:
    """An apostrophe before whatever a spreadsheet would take for a formula."""
    formula = isinstance(value, str) and value.lstrip(" ").startswith(tuple("=+-@\t\r"))
    return f"'{value}" if formula and not re.fullmatch(r"[+-][0-9.]+", str(value)) else value
