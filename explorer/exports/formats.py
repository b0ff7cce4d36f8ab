"""The kinds of file on offer. The page, the commands and `show` all go by this list."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from core.annotation.wanted import NodeName
from core.errors import InputError
from core.files import AnyPath, write_whole
from explorer.exports import dot, figure, images, tikz
from explorer.exports.exportable import Exportable, Step


@dataclass(frozen=True)
class Format:
    title: str
    group: str
    mime: str
    write: Callable[[Exportable], str | bytes]
    draws: bool = True
    paged: bool = False
    """Whether it can hold a figure of every step."""
    whole: str = ""
    """Why the file is the same for every step and scale, if it is."""


STEP, RUN, TABLE = "This step", "The whole run", "The trace table"


def _dot(search: Exportable) -> str:
    return dot.dot(replace(search, layout="tree").stills())  # Graphviz lays it out


def _gif(search: Exportable) -> bytes:
    return images.gif(search.frames())


FORMATS = {
    ".svg": Format("SVG", STEP, "image/svg+xml", lambda it: figure.svg(it.stills())),
    ".png": Format("PNG", STEP, "image/png", lambda it: images.png(it.stills())),
    ".pdf": Format("PDF", STEP, "application/pdf", lambda it: images.pdf(it.pages()), paged=True),
    ".tikz": Format("TikZ", STEP, "text/plain", lambda it: tikz.tikz(it.pages()), paged=True),
    ".dot": Format("DOT", STEP, "text/vnd.graphviz", _dot),
    ".gif": Format("GIF", RUN, "image/gif", _gif),
    ".html": Format("HTML player", RUN, "text/html", Exportable.html),
    ".json": Format(
        "JSON trace",
        RUN,
        "application/json",
        lambda it: it.trace().dumps(),
        draws=False,
        whole="a trace always holds the whole search, and plays with probabilities or costs",
    ),
    ".csv": Format("CSV", TABLE, "text/csv", lambda it: it.table().csv(), draws=False),
    ".tex": Format("LaTeX", TABLE, "application/x-tex", lambda it: it.table().latex(), draws=False),
}


def format_of(path: AnyPath) -> Format:
    suffix = Path(path).suffix.lower()
    if suffix not in FORMATS:
        raise InputError(f"{str(path)!r} must end in one of {', '.join(FORMATS)}.")
    return FORMATS[suffix]


def check_request(path: AnyPath, step: Step, node: NodeName | None) -> None:
    """Refuses a step or a node that such a file cannot show."""
    kind = format_of(path)
    suffix = Path(path).suffix.lower()
    if step == "all" and not kind.paged:
        paged = " or ".join(name for name, it in FORMATS.items() if it.paged)
        raise InputError(f"A page for each step needs a {paged} file, and not {suffix}.")
    if node is not None and (step == "all" or suffix == ".gif" or not kind.draws):
        raise InputError("A node’s reads show only in a picture of one step, or in the player.")


def save(
    search: Exportable,
    path: AnyPath,
    step: Step,
    hide: str | Iterable[str] | None,
    node: NodeName | None,
) -> None:
    kind = format_of(path)
    check_request(path, step, node)
    if hide and not kind.draws:
        raise InputError(
            f"A {Path(path).suffix} file does not draw the tree, so it has nothing to hide."
        )
    if hide is not None:
        search = search.hiding(hide)
    write_whole(path, kind.write(replace(search.at(step), node=node)))
