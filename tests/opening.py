"""Writes the row that the app opens on. Run it as `python -m tests.opening`."""

import json
from dataclasses import asdict, replace

from explorer.host.workspace import Workspace
from explorer.openings import OPENINGS
from explorer.rows.stored_row import OPENING_FILE
from explorer.searches import SingleSearch
from explorer.view import View


def fresh_opening():
    """The opening search, with its chain fitted now."""
    workspace = Workspace()
    view, _ = View.from_query(OPENINGS[""], workspace)
    return SingleSearch(view, view.source.open(workspace))


def as_stored(shown):
    held_out = shown.problem.held_out
    scores, weights = shown.tree.linear
    return {
        "index": shown.row,
        "row_count": len(shown.problem.data.Y),
        "held_out": [held_out[0], held_out[-1] + 1],
        "scores": scores,
        "weights": weights,
        "looks": asdict(shown.tree.outline),
        "facts": asdict(replace(shown.row_on_screen.facts, greedy=None)),
    }


if __name__ == "__main__":
    OPENING_FILE.write_text(json.dumps(as_stored(fresh_opening()), indent=1) + "\n")
