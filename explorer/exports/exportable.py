"""A search that can be written in every format, with the choices of what its files show."""

import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Literal

from core.annotation.annotate import annotate
from core.annotation.wanted import LAST_STEP, PLAYER, NodeName, Wanted
from core.auditing.audit import Audit
from core.errors import InputError, check_choice
from core.searching.trace import Trace
from core.searching.tree import BaseTree
from explorer.exports import page
from explorer.exports.alone import Alone
from explorer.exports.arranged import LensSize, arranged
from explorer.exports.figure import Moment
from explorer.exports.images import MOST_FRAMES
from explorer.exports.open_node import open_node
from explorer.exports.still import Still, position_of
from explorer.exports.table import Table
from explorer.scene.hiding import NOTHING, Hidden, hidden_in
from explorer.scene.row import NO_ROW, RowFacts
from explorer.scene.scale import COSTS, PROBABILITIES, Scale
from explorer.scene.scenes import Drawing, both_scales, explore_scene, stored_drawing
from explorer.scene.trellis import LAYOUTS, NO_TRELLIS
from explorer.scene.types import Scene

DRAWN_FROM_THE_START = 300  # steps
MOST_PAGES = 300
FIGURE_LAYOUTS = (*LAYOUTS, "screen")

Step = int | Literal["all"] | None


@dataclass(frozen=True)
class Exportable:
    """A picture shows `step`, and a GIF or a table ends at `last_step`. None is the end."""

    drawing: Callable[[Wanted], Drawing]
    trace: Callable[[], Trace]
    scale: Scale = PROBABILITIES
    audit: Callable[[], Audit | None] = lambda: None
    step: int | None = None
    every_step: bool = False
    """Whether a figure has a page for each step, in place of `step`."""
    hidden: Hidden = NOTHING
    last_step: int | None = None
    where: str = ""
    """The condition whose matches the player marks."""
    layout: str = "tree"
    """One of `FIGURE_LAYOUTS`. A search that has no trellis is drawn as a tree."""
    size: LensSize | None = None
    """For the layout "screen", the size that the tree has there."""
    node: NodeName | None = None
    """A node to show with the edges that its heuristic read."""
    heuristic: int | None = None
    """Which of that node's heuristics, if not the one in use."""
    as_seen: bool = False
    """Whether that node is shown as in the player: with the whole search, and nothing more."""

    @classmethod
    def of(cls, trace: Trace, tree: BaseTree, costs: bool, row: RowFacts = NO_ROW) -> "Exportable":
        """A search of `tree` that has been recorded already."""
        annotated = partial(annotate, [trace], tree, extras=row.extras(trace.result))

        @cache
        def drawing(wanted: Wanted) -> Drawing:
            search = annotated(wanted=wanted)
            return lambda scale, hidden: explore_scene(search, scale, row, hidden=hidden)

        scale = COSTS if costs else PROBABILITIES
        return cls(drawing, lambda: annotated(wanted=LAST_STEP).trace, scale)

    @classmethod
    def stored(cls, trace: Trace, scale: Scale) -> "Exportable":
        """A search of which there is only the trace."""
        return cls(partial(stored_drawing, trace), lambda: trace, scale)

    def hiding(self, names: str | Iterable[str]) -> "Exportable":
        """A copy that leaves out these parts. A name that the picture lacks is refused."""
        return replace(self, hidden=hidden_in(self.drawing(LAST_STEP)(self.scale, NOTHING), names))

    def laid_out(self, layout: str) -> "Exportable":
        """A copy with that layout. A trellis is refused for a search that has none."""
        check_choice("layout", layout, FIGURE_LAYOUTS)
        if layout == "trellis" and self.drawing(PLAYER)(self.scale, NOTHING)["trellis"] is None:
            raise InputError(NO_TRELLIS)
        return replace(self, layout=layout)

    def at(self, step: Step) -> "Exportable":
        if step == "all":
            return replace(self, every_step=True)
        return replace(self, step=step, last_step=step)

    def table(self) -> Table:
        return Table(self.trace(), self.scale, self.last_step, self.audit())

    def figure(self, steps: Sequence[int]) -> Scene:
        """A scene that lays out these steps and the last, however large the search."""
        return self.drawing(Wanted(steps, self.node, reads=not self.as_seen))(
            self.scale, self.hidden
        )

    def stills(self) -> Moment:
        scene = self.figure(_steps_up_to(self.step))
        self._check_step(scene)
        [moment] = self._moments(scene, [position_of(scene, self.step)])
        return moment

    def pages(self) -> Sequence[Moment]:
        """One step, or all those that the player's slider has."""
        if not self.every_step:
            return [self.stills()]
        scene = self.figure(())
        if refusal := too_long(scene, MOST_PAGES):
            raise InputError(f"{refusal} Export single steps, or a search with a lower budget.")
        # The outline that the player shows before the first step would give the end away.
        for pane in scene["panes"]:
            pane["highlights"] = [
                (step, nodes if step else []) for step, nodes in pane["highlights"]
            ]
        return self._moments(scene, range(len(scene["steps"])))

    def frames(self) -> Sequence[Moment]:
        """The first steps and the last."""
        end = sys.maxsize if self.last_step is None else self.last_step
        scene = self.figure((*range(min(end, MOST_FRAMES)), end))
        last = position_of(scene, self.last_step)
        return self._moments(scene, [*range(min(last, MOST_FRAMES - 1)), last])

    def _moments(self, scene: Scene, positions: Sequence[int]) -> Sequence[Moment]:
        opened = None if self.node is None else open_node(scene, self.heuristic)
        if self.layout == "screen" and (found := arranged(scene, positions, opened, self.size)):
            return found
        panes = scene["panes"]
        stands_alone = self.layout == "tree" and not (self.as_seen or scene["whole"])
        if opened and opened.marks and stands_alone:
            return [[Alone(scene, panes[0], at, opened)] for at in positions]
        return [[Still(scene, pane, at, self.layout, opened) for pane in panes] for at in positions]

    def _check_step(self, scene: Scene) -> None:
        last = scene["steps"][-1]
        if self.step is not None and self.step > last:
            raise InputError(f"There is no step {self.step}: the search has {last:,}.")

    def html(self) -> str:
        """The page holds both scales, so that the player's switch for costs works offline.

        Hidden numbers keep their room, since the player's Numbers menu can bring them back.
        """
        scenes = both_scales(self.drawing(Wanted(node=self.node)), self.scale)
        self._check_step(scenes[0])
        content = {
            "scenes": scenes,
            "step": self.step,
            "node": None if self.node is None else scenes[0]["opening"],
            "hide": sorted(self.hidden),
            "where": self.where,
            "layout": self.layout,
        }
        return page.html(scenes[0]["panes"][-1]["title"], content)


def too_long(scene: Scene, most: float) -> str:
    """Why a figure's scene cannot have a page for each step, if it has more than `most`."""
    if not scene["partial"] and len(scene["steps"]) <= most + 1:
        return ""
    steps = scene["steps"][-1]
    return f"This search has {steps:,} steps, and a file of every step takes at most {most:,g}."


def _steps_up_to(step: int | None) -> Sequence[int]:
    """Early in a large search, a figure shows all that has happened. Later it shows one step."""
    if step is None:
        return ()
    return range(step + 1) if step <= DRAWN_FROM_THE_START else (step,)
