"""LaTeX tables in which text stays text."""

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


def latex_text(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in " ".join(text.split()))


def latex_table(columns: str, head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are LaTeX already. It needs no package."""
    first, *lines = (" & ".join(row) + r" \\" for row in (head, *rows))
    body = [r"\hline", first, r"\hline", *lines, r"\hline"]
    return "\n".join([f"\\begin{{tabular}}{{{columns}}}", *body, "\\end{tabular}\n"])
