"""The kinds of file on offer. The page, the command and `show` all go by this list."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from core.annotation.annotate import annotate
from core.errors import InputError
from core.files import AnyPath, write_whole
from core.searching.trace import Trace
from core.searching.tree import BaseTree
from explorer.exports import dot, figure, images, page, table
from explorer.exports.still import Still, position_of
from explorer.scene.hiding import NOTHING, Hidden, hidden_in
from explorer.scene.row import NO_ROW, RowFacts
from explorer.scene.scale import COSTS, PROBABILITIES, Scale
from explorer.scene.scenes import explore_scene, stored_scene
from explorer.scene.types import Scene


@dataclass(frozen=True)
class Exportable:
    """A search that can be written in every format.

    A picture shows `step`, and a GIF or a table ends at `last_step`. None is the search's end.
    """

    scene: Callable[[Scale, Hidden], Scene]
    trace: Callable[[], Trace]
    scale: Scale = PROBABILITIES
    step: int | None = None
    hidden: Hidden = NOTHING
    last_step: int | None = None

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
        """A copy that leaves out these parts. A name that the picture lacks is refused."""
        return replace(self, hidden=hidden_in(self.scene(self.scale, NOTHING), names))

    def save(self, path: AnyPath, step: int | None, hide: str | Iterable[str] | None) -> list[str]:
        """Writes the search up to `step`. It returns warnings, if the file shows another step."""
        kind = format_of(path)
        if hide and not kind.draws:
            raise InputError(
                f"A {Path(path).suffix} file does not draw the tree, so it has nothing to hide."
            )
        exportable = replace(self if hide is None else self.hiding(hide), step=step, last_step=step)
        write_whole(path, kind.write(exportable))
        if step is None or not kind.draws:
            return []
        scene = exportable.scene(self.scale, NOTHING)
        shown = scene["steps"][position_of(scene, step)]
        if shown > step:
            return [f"Step {step:,} is not drawn, so it shows the next that is, {shown:,}."]
        return []

    def gif(self) -> bytes:
        return images.gif(self.scene(self.scale, self.hidden), self.last_step)

    def table(self, write: Callable[[Trace, Scale, int | None], str]) -> str:
        return write(self.trace(), self.scale, self.last_step)

    def stills(self) -> list[Still]:
        return Still.at(self._first_scene(self.hidden), self.step)

    def _first_scene(self, hidden: Hidden) -> Scene:
        scene = self.scene(self.scale, hidden)
        last = scene["steps"][-1]
        if self.step is not None and self.step > last:
            raise InputError(f"There is no step {self.step}: the search has {last:,}.")
        return scene

    def html(self) -> str:
        """The page holds both scales, so that the player's switch for costs works offline.

        Hidden numbers keep their room, since the player's Numbers menu can bring them back.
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
    whole: str = ""
    """Why the file is the same for every step and scale, if it is."""


STEP, RUN, TABLE = "This step", "The whole run", "The trace table"

FORMATS = {
    ".svg": Format("SVG", STEP, "image/svg+xml", lambda it: figure.svg(it.stills())),
    ".png": Format("PNG", STEP, "image/png", lambda it: images.png(it.stills())),
    ".pdf": Format("PDF", STEP, "application/pdf", lambda it: images.pdf(it.stills())),
    ".dot": Format("DOT", STEP, "text/vnd.graphviz", lambda it: dot.dot(it.stills())),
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
