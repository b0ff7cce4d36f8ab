"""LaTeX in which text stays text. It needs no package, and compiles under any engine."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from explorer.exports.markup import pieces

_GREEK = (
    "alpha beta gamma delta zeta eta theta iota kappa mu nu xi pi rho sigma tau phi chi psi omega"
)
_MATHS = {
    **{unicodedata.lookup(f"GREEK SMALL LETTER {name}"): rf"\{name}" for name in _GREEK.split()},
    "λ": r"\lambda",
    "ε": r"\varepsilon",
    "Σ": r"\Sigma",
    "−": "-",
    "∞": r"\infty",
    "×": r"\times",
    "·": r"\cdot",
    "≤": r"\le",
    "≥": r"\ge",
    "→": r"\to",
}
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
    # LaTeX's usual fonts have these straight only in the typewriter.
    '"': r"\texttt{\char34}",
    "`": r"\`{}",
    "\N{NBSP}": "~",
    "…": r"\dots{}",
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{character: f"${command}$" for character, command in _MATHS.items()},
}
_ANY_DOCUMENT_HAS = re.compile("[ -~À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýÿ’–]")
_LIGATURE = re.compile("(?<=[-',])(?=[-',])")  # -- would become a dash
# pdfLaTeX stops at a character that the document has not set up.
_CHARACTER = r"""\providecommand\pccchar[2]{{\def\TextSymbolUnavailable##1{[U+#1]}%
  \ifdefined\Umathchar#2\else\ifcsname u8:\detokenize{#2}\endcsname#2\else[U+#1]\fi\fi}}%
"""
_RULES = "".join(
    rf"\providecommand\{rule}{{\hline}}" for rule in ("toprule", "midrule", "bottomrule")
)
_OVER_PAGES = r"""\ifdefined\longtable\let\pcctable\longtable\let\endpcctable\endlongtable
\else\let\pcctable\tabular\let\endpcctable\endtabular\fi"""


def latex_text(text: str) -> str:
    """A file that has such text must go through `self_contained`."""
    text = unicodedata.normalize("NFC", re.sub("[\x00-\x20\x7f-\x9f\ud800-\udfff]+", " ", text))
    return _LIGATURE.sub("{}", "".join(map(_character, text)))


def _character(character: str) -> str:
    if character in _LATEX:
        return _LATEX[character]
    if _ANY_DOCUMENT_HAS.match(character):
        return character
    return rf"\pccchar{{{ord(character):04X}}}{{{character}}}"


def latex_sentence(text: str) -> str:
    """Our own words, in which h_nl^2 is a symbol."""
    return "".join(
        latex_symbol(run, sub, sup) if sub else latex_text(run) for run, sub, sup in pieces(text)
    )


def latex_symbol(letter: str, sub: str = "", sup: str = "") -> str:
    """Each part may be a user's word, such as the name of a method's own number."""

    def in_maths(word: str) -> str:
        is_short = re.fullmatch("[a-zA-Z0-9*]{1,4}", word)
        return word if is_short else rf"\mbox{{{latex_text(word)}}}"

    if letter == "h*":
        letter, sup = "h", "*"
    scripts = (f"{sign}{{{in_maths(word)}}}" for sign, word in (("_", sub), ("^", sup)) if word)
    return f"${in_maths(letter)}{''.join(scripts)}$"


def self_contained(source: str) -> str:
    return _CHARACTER + source if r"\pccchar" in source else source


def latex_table(
    columns: str, head: Sequence[str], rows: Iterable[Sequence[str]], *, long: bool = False
) -> str:
    """The cells are LaTeX already. Its rules are those of booktabs, or without that plain lines.

    A `long` one runs over several pages, if the document has the package for that.
    """
    first, *lines = (" & ".join(row) + r" \\" for row in (head, *rows))
    body = [r"\toprule", first, r"\midrule", *lines, r"\bottomrule"]
    setup = [rf"{{{_RULES}\tabcolsep=4pt%"]
    kind = "tabular"
    if long:
        kind = "pcctable"
        setup.append(_OVER_PAGES)
    table = [*setup, rf"\begin{{{kind}}}{{{columns}}}", *body, rf"\end{{{kind}}}}}", ""]
    return self_contained("\n".join(table))
