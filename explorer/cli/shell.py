"""Commands that are printed for a person to paste."""

import os
import re
import shlex
import subprocess
from collections.abc import Iterable


def command_line(words: Iterable[str]) -> str:
    """A study's folder may be passed on, so this suits sh, cmd and PowerShell alike if it can."""
    return " ".join(map(_quoted, words))


def _quoted(word: str) -> str:
    if re.fullmatch(r"[\w./:=+-]+", word):
        return word
    if not re.search(r'["$`!]|\\(\\|$)', word):
        return f'"{word}"'
    # The shells disagree on these characters. The space has list2cmdline add its quotes.
    return '"' + subprocess.list2cmdline([f" {word}"])[2:] if os.name == "nt" else shlex.quote(word)
