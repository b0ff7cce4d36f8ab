"""The flags that the app and several commands share, and how one is declared."""

import argparse
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any


class Flag:
    """A flag or a positional argument. `options` are those of argparse's `add_argument`."""

    def __init__(self, name: str, metavar: str, about: str, **options: Any) -> None:
        self.name = name
        self.key = name.removeprefix("--").replace("-", "_")
        self.options = {"help": about, **options}
        if metavar:
            self.options["metavar"] = metavar


@dataclass(frozen=True)
class Group:
    """Flags under one heading of the help."""

    title: str
    flags: Sequence[Flag]
    needs: str = ""
    """The key of the argument without which these flags mean nothing."""
    one_of: Sequence[str] = ()
    """The keys of flags that exclude one another."""


def switch(name: str, about: str) -> Flag:
    return Flag(name, "", about, action="store_true")


def repeatable(name: str, metavar: str, about: str) -> Flag:
    return Flag(name, metavar, f"{about}; repeat for more", action="append", default=[])


def spelt(key: str) -> str:
    """The flag as it is typed, such as --top-k for top_k."""
    return f"--{key.replace('_', '-')}"


def whole(low: int, high: float = math.inf) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and low <= int(text) <= high):
            end = "up" if high == math.inf else f"to {high}"
            raise argparse.ArgumentTypeError(f"give a whole number from {low} {end}, not {text!r}")
        return int(text)

    return parse


def step_or_all(text: str) -> int | str:
    if text != "all" and not text.isdecimal():
        raise argparse.ArgumentTypeError(f"give a whole number from 0 up, or all, not {text!r}")
    return text if text == "all" else int(text)


SOURCE = Flag(
    "source", "SOURCE", "a sample such as rain or yeast, a data or .graph file, or openml:ID"
)
JSON = switch("--json", "print the result as JSON")
RULE = repeatable("--rule", "RULE", "a rule that answers must meet, such as 'puppy -> dog'")

HEADER = Flag("--header", "N", "the line that names the columns, or 0 for none", type=whole(0))
ENCODING = Flag("--encoding", "NAME", "the encoding of a text file, such as cp1251")

READING = (
    Flag("--labels", "WHICH", "the label columns: first:N, last:N, a,b,c, tags:COLUMN or FILE.xml"),
    repeatable("--text", "COLUMN", "use the words in this column as features"),
    switch("--blank-means-no", "read an empty label cell as no, not as unknown"),
    repeatable("--on", "[LABEL=]VALUE", "which of a label's two values means yes"),
    repeatable(
        "--role",
        "COLUMN=ROLE",
        "use a column as number, category, text, identifier or label, or have it ignored",
    ),
    Flag("--tag-separator", "TEXT", "what stands between tags: any text, space, newline or none"),
    HEADER,
    ENCODING,
)

CHAIN = Flag("--chain", "FILE", "use a saved chain. It is a pickle, so name only one you trust")
ABOUT_MODEL = "a Hugging Face name or a folder (default: HuggingFaceTB/SmolLM2-135M)"

PLUGIN = repeatable("--plugin", "FILE.py", "load your own heuristics, methods and classifiers")
