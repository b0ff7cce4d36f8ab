"""The ID of an upload of format 1. Links hold it, so it must stay as release 1.1.0 made it."""

from typing import Any

_LABEL_FIELDS = ("columns", "tags", "blank_means_no", "on", "note", "text")


def first_id_parts(
    file: str, digest: str, labels: dict[str, Any] | None, rows_for: str | None
) -> list[object]:
    """What the ID is a digest of."""
    if labels is not None:
        labels = {name: labels[name] for name in _LABEL_FIELDS}
    return [file, digest, labels, rows_for]
