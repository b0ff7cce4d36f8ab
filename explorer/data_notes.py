"""How a data set was read, in words."""

from core.data.dataset import Dataset
from core.data.tables.roles import ROLES
from explorer.scene.notation import listed


def all_notes(data: Dataset) -> list[str]:
    """How a file was read, beginning with its text and the columns that were set aside."""
    aside = [f"{name} ({why})" for name, why in data.set_aside.items()]
    notes = []
    if data.text_names:
        notes.append(f"The words in {listed(data.text_names)} are features.")
    if aside:
        notes.append(f"Set aside: {listed(aside, 12)}.")
    return notes + data.notes


def columns_by_role(data: Dataset) -> dict[str, str]:
    columns: dict[str, list[str]] = {role: [] for role in ROLES}
    for name, role in data.roles.items():
        columns[role].append(name)
    return {role: listed(names, 8) for role, names in columns.items() if names}


def header_in_words(header: int | None) -> str | None:
    if header is None:
        return None
    return f"row {header:,}" if header else "none"


def counting_as_on(data: Dataset) -> str:
    """The values that count as on, with their labels unless all have the same."""
    labels: dict[str, list[str]] = {}
    for name, value in data.on_values.items():
        labels.setdefault(str(value) or "blank", []).append(name)
    if len(labels) <= 1:
        return listed(list(labels))
    parts = [f"{value} (in {listed(names, 4)})" for value, names in labels.items()]
    return listed(parts, 6)
