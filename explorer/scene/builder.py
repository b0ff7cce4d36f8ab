"""What all scenes share: the drawn nodes, one layout, and a pane for each search."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.annotation.annotate import Annotated
from core.annotation.drawn import DrawnNodes
from core.annotation.replay import Replay
from core.heuristics.bounds import LevelMaxima
from core.searching.prefixes import spell
from explorer.scene import meetings
from explorer.scene.geometry import Geometry
from explorer.scene.hiding import Hidden
from explorer.scene.legend import legend
from explorer.scene.notation import SPACE, Labels, counted, not_comparable, shortened
from explorer.scene.noted import noted_timelines
from explorer.scene.numbers import DASH
from explorer.scene.pane import arrows, frames, groups, hops, told_steps
from explorer.scene.plan import PanePlan
from explorer.scene.record import record
from explorer.scene.row import RowFacts
from explorer.scene.scale import Scale
from explorer.scene.shapes import TAG_HEIGHT
from explorer.scene.showing import Showing
from explorer.scene.states import STATES
from explorer.scene.trellis import trellis
from explorer.scene.types import Arrow, Pane, Scene, Tree
from explorer.scene.verdict import missed, verdict

_PATHS = (
    "Each path through the tree is one possible answer. The search looks for the most probable."
)
MOST_CONDITIONS = 4
_RULED_OUT = "Branches that do not fit are ruled out."
_TEXTS = f"Each level adds a token, a word or a piece of one. A dot ({SPACE}) is a space."
_RESHAPED = "These settings have reshaped every node’s edges, which still add up to 1."


class SceneBuilder:
    """One or two annotated searches. `scene` draws them, given a plan for each."""

    def __init__(self, annotated: Annotated, scale: Scale) -> None:
        self.annotated = annotated
        self.selection = annotated.selection
        self.drawn = DrawnNodes(annotated)
        self.labels = Labels.with_pictures(annotated.tree, scale)

    def scene(
        self, plans: Sequence[PanePlan], row: RowFacts, hidden: Hidden
    ) -> tuple[Scene, Geometry]:
        replays = self.annotated.replays
        scale = self.labels.scale
        grids = [plan.grid for plan in plans]
        geometry = Geometry(self.drawn, grids, self.labels, hidden, roomy=self.selection.partial)
        visits = [hops(replay, self.selection) for replay in replays]
        every_hop = [hop for by_step in visits for hop in by_step.values()]
        every_hop += [hop for it in replays for _, hop in meetings.hops(it, geometry)]
        distinct = list(dict.fromkeys(every_hop))
        tree, drawn = geometry.tree(distinct)
        curves = dict(zip(distinct, drawn, strict=True))
        panes = []
        for replay, plan, by_step in zip(replays, plans, visits, strict=True):
            meeting = meetings.arrows(replay, geometry, curves)
            if plan.stop is not None:
                meeting = [arrow for arrow in meeting if arrow["step"] < plan.stop]
            its = arrows(by_step, curves, geometry) + meeting
            panes.append(self._pane(replay, plan, geometry, its))
        _make_room_below(tree, panes)
        weights = [replay.method.weight for replay in replays]
        own = (cell for grid in grids for column in grid for cell in column if cell.longest)
        noted = {cell.key: "a number that the method keeps" for cell in own}
        opened = self.annotated.opened
        scene: Scene = {
            "question": row.question,
            "given": _given(self.annotated.tree.outline.conditions),
            "row": row.card,
            "bits": row.bits,
            "formula": scale.formula(*weights),
            "terms": scale.terms(*weights) | noted,
            "headline": self._headline(row),
            "scale": scale.name,
            "costs": None if scale.of_graph else scale.costs,
            "jump": None,
            "opening": None if opened is None else spell(opened),
            "badge": (None, "Training row") if row.training else None,
            "notice": " ".join(self._notices(panes)),
            "steps": self.selection.steps,
            "folded": self.selection.folded,
            "whole": self.selection.whole,
            "partial": self.selection.partial,
            "record": record(self.annotated, self.drawn, geometry, self.labels),
            "hidden": sorted(hidden),
            "tree": tree,
            "trellis": trellis(
                self.annotated, self.drawn, tree, self.labels, panes[0]["values"]["g"]
            ),
            "panes": panes,
            "states": {name: {"words": it.words, "edge": it.edge} for name, it in STATES.items()},
            "legend": legend(panes, scale),
            "details": None,
        }
        return scene, geometry

    def _headline(self, row: RowFacts) -> str:
        scale = self.labels.scale
        if self.annotated.tree.outline.conditions:
            return _RESHAPED if self.labels.running else _RULED_OUT
        if scale.costs or scale.of_graph:
            return scale.introduction
        if self.labels.running:
            return _TEXTS
        return _PATHS if row.question else scale.introduction

    def _pane(
        self, replay: Replay, plan: PanePlan, geometry: Geometry, arrows: list[Arrow]
    ) -> Pane:
        method = replay.method
        index = geometry.index
        scale = self.labels.scale
        if plan.greedy and plan.greedy.prefix not in index:  # a folded tree leaves it out
            plan = replace(plan, greedy=None)
        cells = [cell for column in plan.grid for cell in column]
        told = frames(replay, told_steps(replay, self.selection, plan.stop), index, self.labels)
        if plan.greedy:
            told[-1]["clauses"] = [missed(replay, plan.greedy, self.labels)]
        shown = Showing(self.annotated, self.drawn, index, replay, plan).timelines()
        return {
            "title": method.title,
            "frontier": scale.words(method.frontier or "queue"),
            "priority": method.priority,
            "sampling": replay.sampling,
            "pseudocode": [(scale.words(line.text), line.moment) for line in method.pseudocode],
            **shown,
            "frames": told,
            "cells": [(cell.key, cell.symbol, cell.in_use) for cell in cells],
            "numbers": geometry.numbers(plan.grid),
            "values": {cell.key: [cell.values[prefix] for prefix in index] for cell in cells},
            "groups": groups(self.drawn, replay, index, scale, shown),
            "noted": noted_timelines(replay, index, self.selection.steps, scale),
            "shapes": geometry.shapes(plan.grid),
            "arrows": arrows,
            "answer": index[replay.result.prefix] if plan.stop is None else None,
            "tints": {str(index[prefix]): tint for prefix, tint in plan.tints.items()},
            "verdict": verdict(replay, self.annotated.optimum, self.labels),
        }

    def _notices(self, panes: list[Pane]) -> Iterator[str]:
        selection = self.selection
        replays = self.annotated.replays
        scale = self.labels.scale
        if selection.folded:
            yield f"Folded away: {counted(selection.folded_steps, 'forced step')}."
        if self.labels.notice:
            yield self.labels.notice
        if self.annotated.h_l_looks and any(isinstance(r.bound, LevelMaxima) for r in replays):
            yield "Here h_l is found by looking, which takes as many evaluations as h_nl."
        for replay in replays:
            if replay.result.read_weights:
                yield not_comparable(replay.method.title)
        uses_box = any("h_box" in (replay.method.heuristic or "") for replay in replays)
        if uses_box and self.annotated.unbounded:
            yield scale.words(_without_box(self.annotated))
        is_users = any(r.method.heuristic and r.bound is None for r in replays)
        if scale.name == "log-costs" and is_users:
            yield "The heuristic gives a probability, and h here is −ln of that."
        if selection.partial or any(_shows_a_dash(pane, alone=len(panes) == 1) for pane in panes):
            yield f"A dash ({DASH}) stands for a value that was not computed."


def _make_room_below(tree: Tree, panes: Sequence[Pane]) -> None:
    """Tags and the arrows of meetings hang below their nodes, which may make the tree higher."""
    for pane in panes:
        tagged = [index for _, tags in pane["tags"] for index, _ in tags]
        meeting = [end for it in pane["arrows"] if it["kind"] == "meets" for end in it["ends"]]
        for node in (tree["nodes"][index] for index in (*tagged, *meeting)):
            tree["height"] = max(tree["height"], node["y"] + node["height"] / 2 + TAG_HEIGHT)


def _shows_a_dash(pane: Pane, alone: bool) -> bool:
    """Beside another pane, it may never show the nodes that only the other search reached."""
    highlighted = {node for _, nodes in pane["highlights"] for node, _ in nodes}
    return any(
        text == DASH and (alone or pane["states"][node] or node in highlighted)
        for texts in pane["values"].values()
        for node, text in enumerate(texts)
    )


def _given(conditions: Sequence[str]) -> str:
    texts = [shortened(text, 60) for text in conditions]
    if len(texts) > MOST_CONDITIONS:
        texts[MOST_CONDITIONS - 1 :] = [f"{len(texts) - MOST_CONDITIONS + 1:,} more"]
    return f"Given: {'; '.join(texts)}." if texts else ""


def _without_box(annotated: Annotated) -> str:
    if annotated.h_l_looks is None:
        return "This tree has no model to read, so h_box takes the bound {1} for every level."
    levels = annotated.unbounded
    which = "every level" if levels == annotated.tree.depth else counted(levels, "level")
    return f"h_box cannot read this kind of model, so it takes the bound {{1}} for {which}."
