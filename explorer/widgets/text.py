"""Text for Streamlit, which reads nearly every string as Markdown."""

import html
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

import pandas as pd
import streamlit as st

from core.errors import InputError

# As in "... say so (--on VALUE; in Python, on=).", where the parentheses end a sentence.
_FLAGS = re.compile(r" \(--[a-z](?:[^()]|\([^()]*\))*\)(?=\.(\s|$)|$)")


def plain(text: str) -> str:
    """`text`, shown as typed.

    Escapes alone would not do: links, emoji codes and arrows are found after they are undone. The
    word joiner, which has no width, breaks those up.
    """
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split()))
    return re.sub(
        r"(\\[:@<]|\\-(?=\\>|\\-(?!\w))|(?<=www)\\\.|\\>(?=\\=))", "\u2060\\1\u2060", escaped
    )


def code(text: str) -> str:
    """The same in code type, and fit to be copied."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {' '.join(text.split())} {fence}"


def message(text: str) -> str:
    """One of core's messages, less the parentheses that say how to do it in a terminal."""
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


def table(lines: pd.DataFrame, markup: Callable[[str], str] = html.escape) -> None:
    """A small table at the page's own text size. `markup` must escape what it does not mark up."""
    head = "".join(f"<th>{markup(str(name))}</th>" for name in lines.columns)
    body = "".join(
        f"<tr>{''.join(f'<td>{markup(str(cell))}</td>' for cell in line)}</tr>"
        for line in lines.itertuples(index=False)
    )
    st.html(f'<table class="figures"><tr>{head}</tr>{body}</table>')
