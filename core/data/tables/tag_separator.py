"""What stands between the tags of a cell."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from core.errors import InputError, UndecidedError

NONE, SPACE, LINE_BREAK = "none", "space", "newline"
SEPARATOR_OPTION = "(--tag-separator TEXT; in Python, tag_separator=)"

USUAL = {";": "[;；]", "|": "[|｜]", ",": "[,，]", LINE_BREAK: r"[\r\n]", "tab": r"\t"}  # noqa: RUF001
"""With their patterns. The first of these that a column uses is its separator."""
UNUSUAL = (SPACE, *"#/+&、·•")
"""These often stand inside a tag, so the column must show that they separate."""

# Inside quotes or parentheses, nothing separates.
ENCLOSED = r""""[^"]*"|\([^()]*\)|(?<!\w)'(?!\d)[^']*'(?!\w)"""


def split(text: str, separator: str) -> list[str]:
    if not separator:
        raise InputError(f"The tag separator is empty. For one tag in each cell, give {NONE}.")
    if separator == NONE:
        return [text.strip()] if text.strip() else []
    mark = _pattern(separator)
    pieces = re.findall(rf"((?:{ENCLOSED}|(?!{mark}).)*)(?:{mark}|\Z)", text, re.DOTALL)
    return list(filter(None, map(str.strip, pieces)))


def _pattern(separator: str) -> str:
    separator = {r"\n": LINE_BREAK, r"\t": "tab"}.get(separator, separator)
    return r"\s" if separator == SPACE else USUAL.get(separator, re.escape(separator))


def usual_separator(cells: Sequence[str]) -> str | None:
    bare = "".join(re.sub(ENCLOSED, "", cell) for cell in cells)
    return next((name for name, mark in USUAL.items() if re.search(mark, bare)), None)


def proposed_separator(cells: Sequence[str], column: str) -> str:
    """From the column's distinct cells. Raises `UndecidedError` if two readings remain."""
    usual = usual_separator(cells)
    if usual == "," and all(cell.count(",") == cell.count(", ") for cell in cells):
        phrases = _Pieces(cells, usual)  # such as "Food, drink" beside "Tax"
        if not phrases.shared:
            raise _doubt(column, phrases)
    if usual is not None:
        return usual
    present = (name for name in UNUSUAL if any(re.search(_pattern(name), c) for c in cells))
    possible = [_Pieces(cells, separator) for separator in present]
    possible = [pieces for pieces in possible if pieces.longest and pieces.shared]
    evident = [pieces for pieces in possible if pieces.are_tags]
    if evident:
        return min(evident, key=lambda pieces: len(pieces.counts)).separator
    if possible:
        raise _doubt(column, possible[0])
    return NONE


def separator_giving(cells: Sequence[str], known: Collection[str]) -> str:
    """The one under which most of the pieces are `known` tags, which are in lower case."""

    def share_known(separator: str) -> float:
        pieces = [piece.casefold() in known for cell in cells for piece in split(cell, separator)]
        return sum(pieces) / max(1, len(pieces))

    return max((NONE, *USUAL, *UNUSUAL), key=share_known)


class _Pieces:
    """What a separator makes of a column's distinct cells."""

    def __init__(self, cells: Sequence[str], separator: str) -> None:
        self.separator = separator
        self._cells = cells
        lists = {
            cell: frozenset(piece.strip("\"'") for piece in split(cell.casefold(), separator))
            for cell in cells
        }
        self._sets = set(lists.values()) - {frozenset()}
        self.counts = Counter(piece for pieces in self._sets for piece in pieces)
        self.shared = any(count > 1 for count in self.counts.values())
        """Whether some piece comes in more than one combination."""
        several = [cell for cell, pieces in lists.items() if len(pieces) > 1]
        self.longest = max(several, key=len, default=None)
        """The longest cell that has several pieces, as an example for the user."""

    @property
    def are_tags(self) -> bool:
        """Tags combine freely, in any number. The words of a phrase do not."""
        alone = {piece for pieces in self._sets if len(pieces) == 1 for piece in pieces}
        made_of_them = any(len(pieces) > 1 and pieces <= alone for pieces in self._sets)
        varied = len(set(map(len, self._sets))) > 1
        few_pieces = varied and 3 * len(self.counts) <= 2 * len(self._sets)
        hashtags = all(piece.startswith("#") for piece in self.counts)
        signs = any(not re.search(r"\w", piece) for piece in self.counts)  # as in "a + b"
        if signs or self._has_a_phrase() or self._is_inside_a_tag():
            return hashtags
        return made_of_them or few_pieces or hashtags

    def _is_inside_a_tag(self) -> bool:
        """Whether it leaves an empty piece, as the + in C++ does."""
        doubled = re.compile(rf"{re.escape(self.separator)}($|{re.escape(self.separator)})")
        return self.separator != SPACE and any(map(doubled.search, self._cells))

    def _has_a_phrase(self) -> bool:
        """Whether two pieces come in several cells, and never without one another."""
        places: dict[str, list[int]] = {piece: [] for piece in self.counts}
        for at, pieces in enumerate(self._sets):
            for piece in pieces:
                places[piece].append(at)
        common = [tuple(found) for found in places.values() if len(found) > 1]
        return len(set(common)) < len(common)


def _doubt(column: str, pieces: _Pieces) -> UndecidedError:
    return UndecidedError(
        f"In column {column!r:.60}, {pieces.longest!r:.60} may be one tag or several. Choose the "
        f"tag separator, such as {pieces.separator!r} or {NONE!r} {SEPARATOR_OPTION}."
    )
