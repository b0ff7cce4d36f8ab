"""Commands that are printed for a person to paste."""

import os
import re
import shlex
import subprocess
from collections.abc import Iterable


def command_line(words: Iterable[str]) -> str:
    """Quotes the words so that sh, cmd and PowerShell all read them alike, where possible."""
    return " ".join(map(_quoted, words))


def _quoted(word: str) -> str:
    if re.fullmatch(r"[\w./:=+-]+", word):
        return word
    if not re.search(r'["$`!]|\\(\\|$)', word):
        return f'"{word}"'
    # The shells disagree on these characters. A leading space makes list2cmdline add quotes.
    return '"' + subprocess.list2cmdline([f" {word}"])[2:] if os.name == "nt" else shlex.quote(word)
