"""A run as plain text for a terminal, and as a small page for a notebook."""

from collections.abc import Sequence
from html import escape
from pathlib import Path

from core.auditing.stepping.steps import Listing, Step, in_words
from core.searching.prefixes import describe

MOST_INDENTED = 10
HEIGHT = 440

_STYLE = """
:root { color-scheme: light dark; font: 14px/1.4 system-ui, sans-serif; background: Canvas }
body { display: flex; flex-direction: column; gap: 8px; height: calc(100vh - 16px); margin: 8px }
p { margin: 0 }
nav { display: flex; gap: 8px; align-items: center }
input { flex: 1; min-width: 0 }
main { display: flex; flex-wrap: wrap; gap: 8px 24px; flex: 1; min-height: 0; overflow: auto }
main > div { flex: 1 1 20em; max-height: 100%; overflow: auto }
pre, td { margin: 0; font: 13px/1.5 ui-monospace, monospace; vertical-align: top }
td { padding: 0 6px }
.not-run { opacity: 0.55; font-style: italic }
.current { background: #0a7cff38 }
.changed { background: #ffc00055; font-weight: bold }
"""
_SCRIPT = """
const slider = document.querySelector("input");
const steps = [...document.querySelectorAll("section")];
function show(at) {
  slider.value = at;
  at = slider.valueAsNumber;
  steps.forEach((step, place) => (step.hidden = place !== at));
  document.querySelector("output").value = `${at + 1} of ${steps.length}`;
  document.querySelector(".current")?.classList.remove("current");
  const line = document.getElementById(steps[at].dataset.line);
  line?.classList.add("current");
  const list = document.getElementById("source");
  if (line) list.scrollTop = line.offsetTop - list.offsetTop - list.clientHeight / 2;
}
const [back, on] = document.querySelectorAll("button");
back.onclick = () => show(slider.valueAsNumber - 1);
on.onclick = () => show(slider.valueAsNumber + 1);
slider.oninput = () => show(slider.valueAsNumber);
if (steps.length) show(0);
"""


def as_text(heading: str, listings: Sequence[Listing], steps: Sequence[Step]) -> str:
    lines = [heading]
    for at, listing in enumerate(listings):
        lines.append("")
        if at == 0 or listing.file != listings[at - 1].file:
            lines.append(Path(listing.file).name)
        for number, text in listing.lines.items():
            remark = "    <- not run" if number in listing.not_run and text.strip() else ""
            lines.append(f"{number:5}  {text}{remark}".rstrip())
    if steps:
        lines += ["", "Step by step"]
    for step in steps:
        indent = "  " * min(step.depth, MOST_INDENTED)
        details = [
            in_words(step, describe),
            *(f"{name} = {step.variables[name]}" for name in step.changed),
        ]
        if step.code and step.kind != "term":  # a term's sentence quotes it
            first, rest = step.code, [f"    {detail}" for detail in details if detail]
        else:
            first, *rest = [detail for detail in details if detail] or [""]
        lines.append(f"{step.line or '':5}  {indent}{first}".rstrip())
        lines += [f"{'':5}  {indent}{detail}" for detail in rest]
    return "\n".join(lines)


def as_html(heading: str, listings: Sequence[Listing], steps: Sequence[Step]) -> str:
    """In a frame, as a notebook runs no other script, and its styles would mix with these."""
    source = "".join(map(_listing_html, listings))
    page = (
        f'<!doctype html><html lang="en"><title>A heuristic’s run</title><style>{_STYLE}</style>'
        f"<p>{escape(heading)}</p>"
        "<nav><button>Previous line</button><button>Next line</button>"
        f'<input type="range" min="0" max="{len(steps) - 1}" aria-label="Place in the run">'
        "<output></output></nav>"
        f'<main><div id="source">{source}</div>'
        f'<div aria-live="polite">{"".join(map(_step_html, steps))}</div></main>'
        f"<script>{_SCRIPT}</script></html>"
    )
    return (
        f'<iframe title="A heuristic’s run" srcdoc="{escape(page)}" sandbox="allow-scripts" '
        f'style="width: 100%; height: {HEIGHT}px; border: 0"></iframe>'
    )


def _listing_html(listing: Listing) -> str:
    parts = [f"<b>{escape(Path(listing.file).name)}</b>"]
    for number, text in listing.lines.items():
        look = ' class="not-run" title="Not run"' if number in listing.not_run else ""
        line_id = _line_id(listing.file, number)
        parts.append(f'<pre id="{line_id}"{look}>{number:3}  {escape(text)}</pre>')
    return "".join(parts)


def _step_html(step: Step) -> str:
    rows = []
    for name, text in step.variables.items():
        look = ' class="changed"' if name in step.changed else ""
        rows.append(f"<tr{look}><td>{escape(name)}</td><td>{escape(text)}</td></tr>")
    place = f"<b>Line {step.line}.</b> " if step.function else ""
    return (
        f'<section data-line="{_line_id(step.file, step.line)}">'
        f"<p>{place}{escape(in_words(step, describe))}</p><table>{''.join(rows)}</table></section>"
    )


def _line_id(file: str, line: int | None) -> str:
    """Without the file's folder, since a notebook may be passed on."""
    return escape(f"{Path(file).name}:{line}")
