"""The kinds of file on offer. The page, the command and `show` all go by this list."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from core.annotation.annotate import annotate
from core.errors import InputError
from core.files import AnyPath
from core.search.trace import Trace
from core.search.tree import BaseTree
from explorer.exports import dot, figure, images, page, table
from explorer.exports.still import Still
from explorer.scene.hiding import NOTHING, Hidden, hidden_in
from explorer.scene.row import NO_ROW, RowFacts
from explorer.scene.scale import COSTS, PROBABILITIES, Scale
from explorer.scene.scenes import explore_scene, stored_scene
from explorer.scene.types import Scene


@dataclass(frozen=True)
class Exportable:
    """What is exported. `step` is None for the last."""

    scene: Callable[[Scale, Hidden], Scene]
    trace: Callable[[], Trace]
    scale: Scale = PROBABILITIES
    step: int | None = None
    hidden: Hidden = NOTHING

    @classmethod
    def of(cls, trace: Trace, tree: BaseTree, costs: bool, row: RowFacts = NO_ROW) -> "Exportable":
        """A search of `tree` that has been recorded already."""
        annotated = cache(lambda: annotate([trace], tree, extras=row.extras(trace.result)))
        scene = cache(lambda scale, hidden: explore_scene(annotated(), scale, row, hidden=hidden))
        return cls(scene, lambda: annotated().trace, COSTS if costs else PROBABILITIES)

    @classmethod
    def stored(cls, trace: Trace, scale: Scale) -> "Exportable":
        """A search of which there is only the trace."""
        return cls(cache(partial(stored_scene, trace)), lambda: trace, scale)

    def hiding(self, names: str | Iterable[str]) -> "Exportable":
        """Without these parts. A name that the picture lacks is refused."""
        return replace(self, hidden=hidden_in(self.scene(self.scale, NOTHING), names))

    def stills(self) -> list[Still]:
        return Still.at(self._first_scene(self.hidden), self.step)

    def _first_scene(self, hidden: Hidden) -> Scene:
        scene = self.scene(self.scale, hidden)
        if (self.step or 0) > (last := scene["steps"][-1]):
            raise InputError(f"There is no step {self.step}: the search has {last:,}.")
        return scene

    def html(self) -> str:
        """With the other scale too, so that the player's switch works offline.

        Hidden numbers keep their room, since its Numbers menu can bring them back.
        """
        first = self._first_scene(NOTHING)
        other = PROBABILITIES if self.scale.costs else COSTS
        scenes = [first] if first["costs"] is None else [first, self.scene(other, NOTHING)]
        content = {"scenes": scenes, "step": self.step, "hide": sorted(self.hidden)}
        return page.html(first["panes"][-1]["title"], content)


@dataclass(frozen=True)
class Format:
    title: str
    group: str
    mime: str
    write: Callable[[Exportable], str | bytes]
    draws: bool = True


STEP, RUN, TABLE = "This step", "The whole run", "The trace table"

FORMATS = {
    ".svg": Format("SVG", STEP, "image/svg+xml", lambda it: figure.svg(it.stills())),
    ".png": Format("PNG", STEP, "image/png", lambda it: images.png(it.stills())),
    ".pdf": Format("PDF", STEP, "application/pdf", lambda it: images.pdf(it.stills())),
    ".dot": Format("DOT", STEP, "text/vnd.graphviz", lambda it: dot.dot(it.stills())),
    ".gif": Format("GIF", RUN, "image/gif", lambda it: images.gif(it.scene(it.scale, it.hidden))),
    ".html": Format("HTML player", RUN, "text/html", Exportable.html),
    ".json": Format(
        "JSON trace", RUN, "application/json", lambda it: it.trace().dumps(), draws=False
    ),
    ".csv": Format(
        "CSV", TABLE, "text/csv", lambda it: table.csv(it.trace(), it.scale), draws=False
    ),
    ".tex": Format(
        "LaTeX",
        TABLE,
        "application/x-tex",
        lambda it: table.latex(it.trace(), it.scale),
        draws=False,
    ),
}


def format_of(path: AnyPath, *, hiding: bool = False) -> Format:
    """With `hiding`, it must be a format that draws the tree."""
    if (suffix := Path(path).suffix.lower()) not in FORMATS:
        raise InputError(f"{str(path)!r} must end in one of {', '.join(FORMATS)}.")
    if hiding and not FORMATS[suffix].draws:
        raise InputError(f"A {suffix} file does not draw the tree, so it has nothing to hide.")
    return FORMATS[suffix]
