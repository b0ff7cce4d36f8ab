"""One value that was typed in several ways, such as Sand and sand."""

from collections.abc import Mapping

LONGEST_CODE = 2
NOTES_PER_COLUMN = 3


def usual_spellings(counts: Mapping[str, int], column: str, notes: list[str]) -> dict[str, str]:
    """For each text, the commonest that differs only in letter case or a last full stop.

    Codes as short as AA and Aa may well mean two things, so they stay apart unless one is rare.
    """
    usual: dict[str, str] = {}
    meant, said = {}, []
    for text in sorted(counts, key=lambda text: -counts[text]):
        common = usual.setdefault(key := text.casefold().removesuffix("."), text)
        apart = len(key) <= LONGEST_CODE and counts[text] > counts[common] / 4
        meant[text] = text if apart else common
        if text != common:
            how = "was kept apart from" if apart else "was read as"
            said.append(f"In column {column!r:.60}, {text!r:.40} {how} {common!r:.40}")
    more = len(said) - NOTES_PER_COLUMN
    said[NOTES_PER_COLUMN:] = [f"That column has {more:,} more such"] if more > 0 else []
    notes += [f"{sentence}." for sentence in said]
    return meant
