"""Text for Streamlit, which reads nearly every string as Markdown."""

import html
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

import streamlit as st

from core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

# As in "... say so (--on VALUE; in Python, on=).", where the parentheses end a sentence.
_FLAGS = re.compile(r" \(--[a-z](?:[^()]|\([^()]*\))*\)(?=\.(\s|$)|$)")
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# It matches escaped text, in which each punctuation mark follows a backslash.
_STILL_SPECIAL = re.compile(
    r"""
    \\[:@<]                 # links, emoji codes, mail addresses, <- and <=
    | \\-(?=\\>|\\-(?!\w))  # -> and --
    | (?<=www)\\\.          # www.
    | \\>(?=\\=)            # >=
    """,
    re.VERBOSE,
)
_WORD_JOINER = "\u2060"


def plain(text: str) -> str:
    """`text`, shown as typed.

    Escaping is not enough, because Streamlit looks for links, emoji codes and arrows after it has
    undone the escapes. An invisible word joiner on both sides of a character breaks those up.
    """
    one_line = " ".join(text.split())
    escaped = _PUNCTUATION.sub(r"\\\g<0>", one_line)
    return _STILL_SPECIAL.sub(rf"{_WORD_JOINER}\g<0>{_WORD_JOINER}", escaped)


def code(text: str) -> str:
    """`text` as inline code. It gets no word joiners, so it can be copied."""
    longest_run = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * (longest_run + 1)
    return f"{fence} {' '.join(text.split())} {fence}"


def message(text: str) -> str:
    """One of core's messages, without the hint in parentheses that names a command-line flag."""
    return plain(_FLAGS.sub("", text))


def warn(text: str) -> None:
    st.warning(message(text), icon=":material/warning:")


def say_left_out(reasons: Mapping[str, str]) -> None:
    for title, reason in reasons.items():
        st.caption(f"**{plain(title)} is left out.** {message(reason)}")


@contextmanager
def explained() -> Iterator[None]:
    """Wrong input ends this part of the page with its reason, and the rest goes on."""
    try:
        yield
    except InputError as error:
        warn(str(error))


@contextmanager
def or_stop() -> Iterator[None]:
    """Wrong input ends the page, with its reason."""
    with explained():
        yield
        return
    st.stop()


def table(lines: "pd.DataFrame", markup: Callable[[str], str] = html.escape) -> None:
    """A small table at the page's own text size. `markup` must escape what it does not mark up."""
    head = "".join(f"<th>{markup(str(name))}</th>" for name in lines.columns)
    body = ""
    for line in lines.itertuples(index=False):
        cells = "".join(f"<td>{markup(str(cell))}</td>" for cell in line)
        body += f"<tr>{cells}</tr>"
    st.html(f'<table class="figures"><tr>{head}</tr>{body}</table>')
