"""What all scenes share: the drawn nodes, one layout, and a pane for each search."""

from collections.abc import Iterator, Sequence

from core.annotation.annotate import Annotated
from core.annotation.drawn import DrawnNodes
from core.annotation.replay import Replay
from core.heuristics.bounds import LevelMaxima
from explorer.scene.geometry import Geometry, Grid
from explorer.scene.hiding import Hidden
from explorer.scene.notation import SPACE, Labels, counted, shortened
from explorer.scene.numbers import DASH
from explorer.scene.pane import arrows, frames, groups, hops
from explorer.scene.row import RowFacts
from explorer.scene.scale import Scale
from explorer.scene.shapes import legend
from explorer.scene.types import Arrow, Pane, Scene
from explorer.scene.verdict import verdict

_PATHS = (
    "Each path through the tree is one possible answer. The search looks for the most probable."
)
MOST_CONDITIONS = 4
_RULED_OUT = "Branches that do not fit are ruled out."
_TEXTS = f"Each level adds a token, a word or a piece of one. A dot ({SPACE}) is a space."
_RESHAPED = "These settings have reshaped every node’s edges, which still add up to 1."


class Stage:
    """One or two annotated searches. `scene` draws them, given the numbers for each."""

    def __init__(self, annotated: Annotated, scale: Scale) -> None:
        self.annotated, self.drawn = annotated, DrawnNodes(annotated)
        self.labels, self.selection = (
            Labels.with_pictures(annotated.tree, scale),
            annotated.selection,
        )

    def scene(self, grids: Sequence[Grid], row: RowFacts, hidden: Hidden) -> tuple[Scene, Geometry]:
        replays, scale = self.annotated.replays, self.labels.scale
        geometry = Geometry(self.drawn, grids, self.labels, hidden)
        visits = [hops(replay, self.selection) for replay in replays]
        distinct = list(dict.fromkeys(hop for by_step in visits for hop in by_step.values()))
        tree, drawn = geometry.tree(distinct)
        curves = dict(zip(distinct, drawn, strict=True))
        panes = [
            self._pane(replay, grid, geometry, arrows(by_step, curves, geometry))
            for replay, grid, by_step in zip(replays, grids, visits, strict=True)
        ]
        weights = [replay.method.weight for replay in replays]
        conditions = self.annotated.tree.outline.conditions
        usual = _PATHS if row.question and not scale.costs else scale.introduction
        headline = _RULED_OUT if conditions else usual
        if self.labels.running:
            headline = _RESHAPED if conditions else usual if scale.costs else _TEXTS
        return {
            "question": row.question,
            "given": _given(conditions),
            "row": row.card,
            "bits": row.bits,
            "formula": scale.formula(*weights),
            "terms": scale.terms(*weights),
            "headline": headline,
            "costs": scale.costs,
            "jump": None,
            "opening": None,
            "badge": (None, "Training row") if row.training else None,
            "notice": " ".join(filter(None, self._notices(panes))),
            "steps": self.selection.steps,
            "folded": self.selection.folded,
            "whole": self.selection.whole,
            "hidden": sorted(hidden),
            "tree": tree,
            "panes": panes,
            "legend": legend(panes, scale),
            "details": None,
        }, geometry

    def _pane(self, replay: Replay, grid: Grid, geometry: Geometry, arrows: list[Arrow]) -> Pane:
        method, best, index = replay.method, self.annotated.optimum, geometry.index
        cells, words = [cell for column in grid for cell in column], self.labels.scale.words
        return {
            "title": method.title,
            "frontier": method.frontier or "queue",
            "priority": method.priority,
            "sampling": replay.sampling,
            "pseudocode": [(words(line.text), line.moment) for line in method.pseudocode],
            "states": [self.drawn.states(replay, prefix) for prefix in index],
            "frames": frames(replay, self.selection, index, self.labels),
            "cells": [(cell.key, cell.symbol, cell.in_use) for cell in cells],
            "values": {cell.key: [cell.values[prefix] for prefix in index] for cell in cells},
            "groups": groups(self.drawn, replay, index, self.labels.scale),
            "shapes": geometry.shapes(grid),
            "arrows": arrows,
            "answer": index[replay.result.prefix],
            "better": index[best.prefix] if best.reached_by(replay.result) is False else None,
            "greedy": None,
            "landmarks": [],
            "only": [],
            "tints": {},
            "verdict": verdict(replay, best, self.labels),
        }

    def _notices(self, panes: list[Pane]) -> Iterator[str]:
        selection, replays, scale = self.selection, self.annotated.replays, self.labels.scale
        if selection.folded:
            yield f"Folded away: {counted(selection.folded_steps, 'forced step')}."
        if selection.cut_after is not None:
            yield (
                f"Too large to draw in full: after step {selection.cut_after:,} the player skips "
                f"to the last, {selection.steps[-1]:,}. The counts and the answer are the whole "
                "search’s."
            )
        yield self.labels.notice
        if self.annotated.h_l_looks and any(isinstance(r.bound, LevelMaxima) for r in replays):
            yield "Here h_l is found by looking, which takes as many evaluations as h_nl."
        if (count := self.annotated.unbounded) and any(
            "h_box" in (replay.method.heuristic or "") for replay in replays
        ):
            yield scale.words(_without_box(count, self.annotated))
        if scale.costs and any(r.method.heuristic and r.bound is None for r in replays):
            yield "The heuristic gives a probability, and h here is −ln of that."
        # Only a dash that is on screen counts. A pane hides the nodes that only the other search
        # reached, unless they lead to a better leaf.
        if any(
            text == DASH and (states or selection.whole or not panes[1:] or p["better"] is not None)
            for p in panes
            for texts in p["values"].values()
            for text, states in zip(texts, p["states"], strict=True)
        ):
            yield f"A dash ({DASH}) stands for a value that was not computed."


def _given(conditions: Sequence[str]) -> str:
    texts = [shortened(text, 60) for text in conditions]
    if len(texts) > MOST_CONDITIONS:
        texts[MOST_CONDITIONS - 1 :] = [f"{len(texts) - MOST_CONDITIONS + 1:,} more"]
    return f"Given: {'; '.join(texts)}." if texts else ""


def _without_box(levels: int, annotated: Annotated) -> str:
    if annotated.h_l_looks is None:
        return "This tree has no model to read, so h_box takes the bound {1} for every level."
    which = "every level" if levels == annotated.tree.depth else counted(levels, "level")
    return f"h_box cannot read this kind of model, so it takes the bound {{1}} for {which}."
