"""The kinds of file on offer. The page, the command and `show` all go by this list."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from core.annotation.annotate import annotate
from core.errors import InputError
from core.files import AnyPath
from core.search.trace import Trace
from core.search.tree import BaseTree
from explorer.exports import dot, figure, images, page, table
from explorer.exports.still import Still
from explorer.scene.row import NO_ROW, RowFacts
from explorer.scene.scale import COSTS, PROBABILITIES, Scale
from explorer.scene.scenes import explore_scene
from explorer.scene.types import Scene


@dataclass(frozen=True)
class Exportable:
    """What is exported. `step` is None for the last."""

    scene: Callable[[Scale], Scene]
    trace: Callable[[], Trace]
    scale: Scale = PROBABILITIES
    step: int | None = None

    @classmethod
    def of(cls, trace: Trace, tree: BaseTree, costs: bool, row: RowFacts = NO_ROW) -> "Exportable":
        """A search of `tree` that has been recorded already."""
        annotated = cache(lambda: annotate([trace], tree, extras=row.extras(trace.result)))
        scene = cache(lambda scale: explore_scene(annotated(), scale, row))
        return cls(scene, lambda: annotated().trace, COSTS if costs else PROBABILITIES)

    def stills(self) -> list[Still]:
        return Still.at(self._first_scene(), self.step)

    def _first_scene(self) -> Scene:
        scene = self.scene(self.scale)
        if (self.step or 0) > (last := scene["steps"][-1]):
            raise InputError(f"There is no step {self.step}: the search has {last:,}.")
        return scene

    def html(self) -> str:
        """With the other scale too, so that the player's switch works offline."""
        first = self._first_scene()
        other = PROBABILITIES if self.scale.costs else COSTS
        scenes = [first] if first["costs"] is None else [first, self.scene(other)]
        return page.html(first["panes"][-1]["title"], {"scenes": scenes, "step": self.step})


@dataclass(frozen=True)
class Format:
    title: str
    group: str
    mime: str
    write: Callable[[Exportable], str | bytes]


STEP, RUN, TABLE = "This step", "The whole run", "The trace table"

FORMATS = {
    ".svg": Format("SVG", STEP, "image/svg+xml", lambda it: figure.svg(it.stills())),
    ".png": Format("PNG", STEP, "image/png", lambda it: images.png(it.stills())),
    ".pdf": Format("PDF", STEP, "application/pdf", lambda it: images.pdf(it.stills())),
    ".dot": Format("DOT", STEP, "text/vnd.graphviz", lambda it: dot.dot(it.stills())),
    ".gif": Format("GIF", RUN, "image/gif", lambda it: images.gif(it.scene(it.scale))),
    ".html": Format("HTML player", RUN, "text/html", Exportable.html),
    ".json": Format("JSON trace", RUN, "application/json", lambda it: it.trace().dumps()),
    ".csv": Format("CSV", TABLE, "text/csv", lambda it: table.csv(it.trace(), it.scale)),
    ".tex": Format(
        "LaTeX", TABLE, "application/x-tex", lambda it: table.latex(it.trace(), it.scale)
    ),
}


def format_of(path: AnyPath) -> Format:
    if (suffix := Path(path).suffix.lower()) not in FORMATS:
        raise InputError(f"{str(path)!r} must end in one of {', '.join(FORMATS)}.")
    return FORMATS[suffix]
