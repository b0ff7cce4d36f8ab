"""The kinds of file on offer. The page, the command and `show` all go by this list."""

import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from core.annotation.annotate import annotate
from core.annotation.selection import FigureSteps
from core.errors import InputError, check_choice
from core.files import AnyPath, write_whole
from core.searching.trace import Trace
from core.searching.tree import BaseTree
from explorer.exports import dot, figure, images, page, table
from explorer.exports.still import Still
from explorer.scene.hiding import NOTHING, Hidden, hidden_in
from explorer.scene.row import NO_ROW, RowFacts
from explorer.scene.scale import COSTS, PROBABILITIES, Scale
from explorer.scene.scenes import Drawing, both_scales, explore_scene, stored_drawing
from explorer.scene.trellis import LAYOUTS, NO_TRELLIS
from explorer.scene.types import Scene

DRAWN_FROM_THE_START = 300  # steps


@dataclass(frozen=True)
class Exportable:
    """A search that can be written in every format.

    A picture shows `step`, and a GIF or a table ends at `last_step`. None is the search's end.
    """

    drawing: Callable[[FigureSteps], Drawing]
    trace: Callable[[], Trace]
    scale: Scale = PROBABILITIES
    step: int | None = None
    hidden: Hidden = NOTHING
    last_step: int | None = None
    where: str = ""
    """The condition whose matches the player marks."""
    layout: str = "tree"
    """With "trellis", the player and the figures show that, if the search has one."""

    @classmethod
    def of(cls, trace: Trace, tree: BaseTree, costs: bool, row: RowFacts = NO_ROW) -> "Exportable":
        """A search of `tree` that has been recorded already."""
        annotated = partial(annotate, [trace], tree, extras=row.extras(trace.result))

        @cache
        def drawing(figure_steps: FigureSteps) -> Drawing:
            search = annotated(figure_steps=figure_steps)
            return lambda scale, hidden: explore_scene(search, scale, row, hidden=hidden)

        return cls(
            drawing, lambda: annotated(figure_steps=()).trace, COSTS if costs else PROBABILITIES
        )

    @classmethod
    def stored(cls, trace: Trace, scale: Scale) -> "Exportable":
        """A search of which there is only the trace."""
        return cls(partial(stored_drawing, trace), lambda: trace, scale)

    def hiding(self, names: str | Iterable[str]) -> "Exportable":
        """A copy that leaves out these parts. A name that the picture lacks is refused."""
        return replace(self, hidden=hidden_in(self.drawing(())(self.scale, NOTHING), names))

    def laid_out(self, layout: str) -> "Exportable":
        """A copy with that layout. A trellis is refused for a search that has none."""
        check_choice("layout", layout, LAYOUTS)
        if layout == "trellis" and self.drawing(None)(self.scale, NOTHING)["trellis"] is None:
            raise InputError(NO_TRELLIS)
        return replace(self, layout=layout)

    def save(self, path: AnyPath, step: int | None, hide: str | Iterable[str] | None) -> None:
        """Writes the search up to `step`."""
        kind = format_of(path)
        if hide and not kind.draws:
            raise InputError(
                f"A {Path(path).suffix} file does not draw the tree, so it has nothing to hide."
            )
        exportable = replace(self if hide is None else self.hiding(hide), step=step, last_step=step)
        write_whole(path, kind.write(exportable))

    def gif(self) -> bytes:
        end = sys.maxsize if self.last_step is None else self.last_step
        steps = (*range(min(end, images.MOST_FRAMES)), end)
        return images.gif(self.figure(steps), self.last_step, self.layout)

    def table(self, write: Callable[[Trace, Scale, int | None], str]) -> str:
        return write(self.trace(), self.scale, self.last_step)

    def stills(self, layout: str | None = None) -> list[Still]:
        scene = self.figure(_steps_up_to(self.step))
        self._check_step(scene)
        return Still.at(scene, self.step, layout or self.layout)

    def figure(self, steps: Sequence[int]) -> Scene:
        """A scene that lays out these steps and the last, however large the search."""
        return self.drawing(steps)(self.scale, self.hidden)

    def _check_step(self, scene: Scene) -> None:
        last = scene["steps"][-1]
        if self.step is not None and self.step > last:
            raise InputError(f"There is no step {self.step}: the search has {last:,}.")

    def html(self) -> str:
        """The page holds both scales, so that the player's switch for costs works offline.

        Hidden numbers keep their room, since the player's Numbers menu can bring them back.
        """
        scenes = both_scales(self.drawing(None), self.scale)
        self._check_step(scenes[0])
        content = {
            "scenes": scenes,
            "step": self.step,
            "hide": sorted(self.hidden),
            "where": self.where,
            "layout": self.layout,
        }
        return page.html(scenes[0]["panes"][-1]["title"], content)


def _steps_up_to(step: int | None) -> Sequence[int]:
    """Early in a large search, a figure shows all that has happened. Later it shows one step."""
    if step is None:
        return ()
    return range(step + 1) if step <= DRAWN_FROM_THE_START else (step,)


@dataclass(frozen=True)
class Format:
    title: str
    group: str
    mime: str
    write: Callable[[Exportable], str | bytes]
    draws: bool = True
    whole: str = ""
    """Why the file is the same for every step and scale, if it is."""


STEP, RUN, TABLE = "This step", "The whole run", "The trace table"

FORMATS = {
    ".svg": Format("SVG", STEP, "image/svg+xml", lambda it: figure.svg(it.stills())),
    ".png": Format("PNG", STEP, "image/png", lambda it: images.png(it.stills())),
    ".pdf": Format("PDF", STEP, "application/pdf", lambda it: images.pdf(it.stills())),
    ".dot": Format("DOT", STEP, "text/vnd.graphviz", lambda it: dot.dot(it.stills("tree"))),
    ".gif": Format("GIF", RUN, "image/gif", Exportable.gif),
    ".html": Format("HTML player", RUN, "text/html", Exportable.html),
    ".json": Format(
        "JSON trace",
        RUN,
        "application/json",
        lambda it: it.trace().dumps(),
        draws=False,
        whole="a trace always holds the whole search, and plays with probabilities or costs",
    ),
    ".csv": Format("CSV", TABLE, "text/csv", lambda it: it.table(table.csv), draws=False),
    ".tex": Format(
        "LaTeX", TABLE, "application/x-tex", lambda it: it.table(table.latex), draws=False
    ),
}


def format_of(path: AnyPath) -> Format:
    suffix = Path(path).suffix.lower()
    if suffix not in FORMATS:
        raise InputError(f"{str(path)!r} must end in one of {', '.join(FORMATS)}.")
    return FORMATS[suffix]
