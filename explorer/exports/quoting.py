"""Tables in which text stays text: CSV for spreadsheets, and LaTeX."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

_LATEX = {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "−": "$-$",
    "∞": r"$\infty$",
    "ε": r"$\varepsilon$",
    **{character: f"\\{character}" for character in "&%$#_{}"},
}


def csv_text(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    file = io.StringIO()
    csv.writer(file).writerows(list(map(_cell, row)) for row in (head, *rows))
    return file.getvalue()


def _cell(value: object) -> object:
    """An apostrophe before whatever a spreadsheet would take for a formula."""
    formula = isinstance(value, str) and value.lstrip(" ").startswith(tuple("=+-@\t\r"))
    return f"'{value}" if formula and not re.fullmatch(r"[+-][0-9.]+", str(value)) else value


def latex_text(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in " ".join(text.split()))


def latex_table(columns: str, head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are LaTeX already. It needs no package."""
    first, *lines = (" & ".join(row) + r" \\" for row in (head, *rows))
    body = [r"\hline", first, r"\hline", *lines, r"\hline"]
    return "\n".join([f"\\begin{{tabular}}{{{columns}}}", *body, "\\end{tabular}\n"])
