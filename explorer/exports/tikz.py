"""A figure as a TikZ picture to `\\input`. Several steps become Beamer's overlays."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from core.errors import InputError
from explorer.exports.figure import Moment, Pages
from explorer.exports.quoting import self_contained
from explorer.exports.tikz_shapes import Frame, Writer
from explorer.exports.tikz_styles import UNIT, colours, defaults

LONGEST_SIDE = 16_000  # pixels; TeX's numbers end at 16,383
MOST_NODES = 700  # many more would fill TeX's usual memory

_HEAD = r"""% From PCC Explorer. It needs \usepackage{tikz}, and shrinks to fit the page.
% To change a style, define it in your document: \tikzset{pcc queued/.style={fill=yellow}}
\begingroup
\def\pccfit#1#2{\setbox0\hbox{#2}\ifdim\wd0>#1\resizebox{#1}{!}{\box0}\else\box0\fi}%
"""
_OUTSIDE_BEAMER = r"""\makeatletter % Outside Beamer it shows the last step, as a handout does.
\ifdefined\only\else\long\def\only<#1>#2{\in@{handout}{#1}\ifin@\else#2\fi}\fi
"""


def tikz(moments: Sequence[Moment]) -> str:
    if refusal := too_large(moments[-1]):
        raise InputError(f"{refusal} Take an earlier step, or a PDF.")
    pages = Pages(moments)
    writer = Writer()
    overlays = defaultdict[tuple[int, str], list[int]](list)
    for number, page in enumerate(pages, start=1):
        for chunk in dict.fromkeys(writer.chunks(page, Frame())):
            overlays[chunk].append(number)
    layered = sorted(overlays, key=lambda chunk: chunk[0])
    body = [_overlaid(chunk, overlays[layer, chunk], len(moments)) for layer, chunk in layered]
    options = [
        f"x={UNIT}pt, y=-{UNIT}pt, inner sep=0pt, outer sep=0pt, text=pcc-ink",
        r"node font=\fontsize{10}{12}\selectfont",
        *defaults(writer.styles),
        *(f"{name}/.pic={{{mark}}}" for mark, name in writer.pics.items()),
        "pcc picture/.try",
    ]
    picture = "\n".join(
        [
            "\\begin{tikzpicture}[\n  " + ",\n  ".join(options) + "]",
            rf"\useasboundingbox (0,0) rectangle ({pages.width:.0f},{pages.height:.0f});",
            *body,
            r"\end{tikzpicture}",
        ]
    )
    width, height = round(pages.width * UNIT + 1), round(pages.height * UNIT + 1)
    parts = [
        _HEAD,
        _OUTSIDE_BEAMER if len(moments) > 1 else "",
        *(f"{line}%\n" for line in colours(picture)),
        rf"\pgfmathsetmacro\pccscale{{min(1, \linewidth/{width}, 0.8*\textheight/{height})}}%",
        f"\n\\noindent\\scalebox{{\\pccscale}}{{{picture}}}%\n\\endgroup\n",
    ]
    return self_contained("".join(parts))


def too_large(stills: Moment, *, any_width: bool = False) -> str:
    """Why TeX could not set this figure, if it could not."""
    nodes = sum(len(still.cards) for still in stills)
    if nodes > MOST_NODES:
        return f"TikZ takes at most {MOST_NODES} nodes, and this figure has {nodes:,}."
    page = Pages([stills])
    if not any_width and max(page.width, page.height) > LONGEST_SIDE:
        return "This figure is too long for TikZ, unless it is laid out as on screen."
    return ""


def _overlaid(chunk: str, numbers: list[int], last: int) -> str:
    if len(numbers) == last:
        return chunk
    handout = "" if numbers[-1] == last else "|handout:0"
    return rf"\only<{','.join(_ranges(numbers))}{handout}>{{{chunk}}}"


def _ranges(numbers: list[int]) -> Iterator[str]:
    """1, 2, 3, 5 as 1-3 and 5."""
    given = set(numbers)
    starts = (number for number in numbers if number - 1 not in given)
    ends = (number for number in numbers if number + 1 not in given)
    return (f"{a}-{b}" if a < b else str(a) for a, b in zip(starts, ends, strict=True))
