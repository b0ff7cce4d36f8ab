"""One value that was typed in several ways, such as Sand and sand."""

from collections.abc import Mapping

from core.data.tables.truths import plain_form

LONGEST_CODE = 2
NOTES_PER_COLUMN = 3


def usual_spellings(counts: Mapping[str, int], column: str, notes: list[str]) -> dict[str, str]:
    """For each text, the commonest that differs only in letter case or a last full stop.

    Codes as short as AA and Aa may well mean two things, so they stay apart unless one is rare.
    """
    usual: dict[str, str] = {}
    meant = {}
    remarks = []
    for text in sorted(counts, key=lambda text: -counts[text]):
        key = plain_form(text).casefold().removesuffix(".")
        common = usual.setdefault(key, text)
        if plain_form(text) == plain_form(common):  # to the eye they are the same
            meant[text] = common
            continue
        apart = len(key) <= LONGEST_CODE and counts[text] > counts[common] / 4
        meant[text] = text if apart else common
        how = "was kept apart from" if apart else "was read as"
        remarks.append(f"In column {column!r:.60}, {text!r:.40} {how} {common!r:.40}.")
    notes += remarks[:NOTES_PER_COLUMN]
    if len(remarks) > NOTES_PER_COLUMN:
        notes.append(f"That column has {len(remarks) - NOTES_PER_COLUMN:,} more such.")
    return meant
