"""What each column is used as. The reader proposes it, and the user may choose otherwise."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.data.tables.aside import FEW_CODES, FREE_TEXT, IDENTIFIER, is_wordy, restating_labels
from core.data.tables.cells import as_numbers
from core.data.tables.features import Feature
from core.data.tables.label_choice import LabelChoice, no_such_column
from core.data.tables.spelling import usual_spellings
from core.data.tables.table import Table
from core.errors import InputError, check_choice

ROLES = ("number", "category", "text", "identifier", "label", "ignored")
_WHY_ASIDE = {"identifier": IDENTIFIER, "ignored": "ignored, as you chose"}


@dataclass(frozen=True)
class Uses:
    """By position, every column that is no label: it is a feature, or set aside for a reason."""

    features: dict[int, Feature]
    aside: dict[int, str]

    def role(self, position: int) -> str:
        if position in self.aside:
            return "identifier" if self.aside[position] == IDENTIFIER else "ignored"
        return self.features[position].role if position in self.features else "label"


def chosen_roles(table: Table, choice: LabelChoice, notes: list[str]) -> dict[int, str]:
    """By position, the roles that the user gave."""
    found: dict[int, str] = {}
    as_text = [(name, "text") for name in choice.text]
    for name, role in [*as_text, *choice.roles]:
        check_choice(f"The role of {name!r:.60}", role, ROLES)
        at = table.find(name)
        if at is None and choice.shared:
            notes.append(f"It has no column {name!r:.60} to use as {role}.")
        elif at is None:
            raise no_such_column(table, name, f"The role {role} is given to")
        elif at in choice.positions and role != "label":
            raise InputError(f"Column {name!r:.60} cannot be both a label and {_with_a(role)}.")
        elif at not in choice.positions and role == "label":
            raise InputError(
                f"Column {name!r:.60} has the role label, but the labels are named otherwise too. "
                "Name them in one way."
            )
        elif found.setdefault(at, role) != role:
            raise InputError(f"Column {name!r:.60} is given two roles: {found[at]} and {role}.")
    return found


def _with_a(role: str) -> str:
    return {"text": role, "ignored": role, "identifier": IDENTIFIER}.get(role, f"a {role}")


def uses_of(
    table: Table, choice: LabelChoice, names: list[str], Y: NDArray[Any], notes: list[str]
) -> Uses:
    """`names` and `Y` are the labels, which no feature may merely repeat."""
    chosen = chosen_roles(table, choice, notes)
    labels = set(choice.positions)
    others = [at for at in range(len(table.columns)) if at not in labels]
    proposed = [at for at in others if at not in chosen and not table.columns[at].aside]
    restating = set(restating_labels(table, proposed, names, Y, notes))
    uses = Uses({}, {})
    for at in others:
        column = table.columns[at]
        role = chosen.get(at)
        if role in _WHY_ASIDE:
            uses.aside[at] = _WHY_ASIDE[role]
        elif role is not None:
            uses.features[at] = feature_in_role(table, at, role, notes)
        elif at in restating:
            uses.aside[at] = "the labels over again"
        elif column.aside:
            uses.aside[at] = column.aside
        elif column.problem:
            raise InputError(column.problem)
        else:
            uses.features[at] = Feature.of(column)
    return uses


def feature_in_role(table: Table, position: int, role: str, notes: list[str]) -> Feature:
    """The column as a number, a category or a text, whatever was proposed for it."""
    column = table.columns[position]
    if role == "number":
        return Feature(column.name, unit=as_numbers(table, position)[1])
    texts, codes = table.written(position)
    if not any(texts):
        raise InputError(f"Column {column.name!r:.60} is empty, so nothing can be learnt from it.")
    if role == "text":
        return Feature(column.name, text=True)
    if column.values is not None and column.written is None:  # its file declares the categories
        return Feature.of(column)
    # Every text is then a category, so that NA can be North America.
    counts = dict(zip(texts, np.bincount(codes, minlength=len(texts)).tolist(), strict=True))
    given = {text: count for text, count in counts.items() if text not in ("", "?")}
    values = sorted(set(usual_spellings(given, column.name, notes).values()))
    return Feature.nominal(column.name, values)


def text_proposal(table: Table, choice: LabelChoice) -> list[str]:
    """The columns that look like free text and are no labels, for a person to confirm."""
    return [
        column.name
        for at, column in enumerate(table.columns)
        if column.aside == FREE_TEXT
        and at not in choice.positions
        and is_wordy(column.values or [])
    ]


def text_offer(table: Table, choice: LabelChoice, uses: Uses) -> list[str]:
    """A sentence on the free text that was set aside, if there is any."""
    unused = {table.columns[at].name for at, why in uses.aside.items() if why == FREE_TEXT}
    names = [name for name in text_proposal(table, choice) if name in unused]
    if not names:
        return []
    which = " or ".join(f"{name!r:.40}" for name in names[:3])
    offer = f"The words in {which} can be used as features (--text COLUMN; in Python, text=)."
    few = [c.name for c in table.columns if c.name in names and len(c.values or ()) <= FEW_CODES]
    if few and len(table) > 2 * FEW_CODES:
        return [
            f"{few[0]!r:.40} can also be a category (--role COLUMN=ROLE; in Python, roles=).",
            offer,
        ]
    return [offer]
