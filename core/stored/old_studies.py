"""What the study folders of release 1.0.0 lack."""

from typing import Any


def upgraded_description(description: dict[str, Any]) -> dict[str, Any]:
    """A study.json may name no order or structure, and may not describe its methods."""
    return {"design": {"order": "given", "structure": "full"}, "methods": {}, **description}


def upgraded_piece(piece: dict[str, Any]) -> dict[str, Any]:
    """A piece may not say how its model was fitted, nor which of its answers were optimal."""
    unsaid = {"optimal": None, "read_weights": False}  # no heuristic could read weights then
    methods = {name: {**unsaid, **figures} for name, figures in piece["methods"].items()}
    return {"fit_version": 1, **piece, "methods": methods}
