"""Text for Streamlit, which reads nearly every string as Markdown."""

import re


def plain(text: str) -> str:
    """`text`, shown as typed.

    Escapes alone would not do: links, emoji codes and arrows are found after they are undone. The
    word joiner, which has no width, breaks those up.
    """
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split()))
    return re.sub(r"(\\[:@<-]|(?<=www)\\\.|\\>(?=\\=))", "\u2060\\1\u2060", escaped)
