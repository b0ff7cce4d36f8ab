"""Names and numbers in a typed graph, and the slips that would silently change the graph."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator

from core.errors import InputError

LONGEST_NAME = 40
_SHORTEST_SLIP = 3  # letters; among shorter names, any two are alike


def name_in(text: str) -> str:
    name = text.strip().strip('"“”„').strip()
    if not name:
        raise InputError("A place’s name is missing.")
    if len(name) > LONGEST_NAME or re.search("[,;:=<>]", name) or not name.isprintable():
        raise InputError(
            f"{name!r:.60} is no name for a place. That has up to {LONGEST_NAME} characters, and "
            "none of , ; : = < >"
        )
    return name


def number_in(typed: str) -> float:
    """Such as 2, 0.25, 0,25, 25%, 1/4 or inf."""
    text = typed.replace("−", "-").replace("∞", "inf")
    if re.fullmatch(r"[1-9][0-9]{0,2}(,[0-9]{3})+", text):
        raise InputError(
            f"The comma in {typed!r:.40} may be a decimal sign or not. Leave it out, or write "
            "a point."
        )
    parts = re.fullmatch(r"([^/%_]+?)(?: ?(%)|/([1-9][0-9]{0,8}))?", text.replace(",", "."))
    try:
        number = float(parts[1]) if parts else math.nan
    except ValueError:
        number = math.nan
    if parts is None or math.isnan(number):
        raise InputError(f"{typed!r:.40} is no number. Give the number alone, without a unit.")
    number /= 100 if parts[2] else int(parts[3] or 1)
    return int(number) if number.is_integer() and abs(number) < 1e15 else number


def may_mean_thousands(numbers: Iterable[str]) -> str | None:
    """A number such as 1.200, among whole ones in the hundreds and no other with a point."""
    numbers = list(numbers)
    pointed = [text for text in numbers if "." in text]
    has_hundreds = any(re.fullmatch("[1-9][0-9]{2}", text) for text in numbers)
    if has_hundreds and all(re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3}", it) for it in pointed):
        return next(iter(pointed), None)
    return None


def plainly(name: str) -> str:
    """Without the capitals, accents, hyphens and kinds of apostrophe in which spellings differ."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    bare = "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")
    return re.sub("(?<=[a-z])-(?=[a-z])", " ", bare).replace("’", "'")


def near_misses(names: Iterable[str]) -> Iterator[tuple[str, str]]:
    """The pairs that a slip of one letter turns into each other. "Room A" is no slip for "Room B".

    Two such names become the same when at most one letter is left out of each.
    """
    by_rest: dict[str, list[str]] = defaultdict(list)
    for name in names:
        plain = plainly(name)
        words = re.finditer(rf"[^\W\d_]{{{_SHORTEST_SLIP},}}", plain)
        places = [at for word in words for at in range(*word.span())]
        for rest in {plain, *(plain[:at] + plain[at + 1 :] for at in places)}:
            by_rest[rest].append(name)
    for rest, alike in by_rest.items():
        if len(rest) >= _SHORTEST_SLIP and alike[1:]:
            yield from zip(alike, [*alike[1:], alike[0]], strict=True)
