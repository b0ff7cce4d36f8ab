"""A lesson as plain data for the player, with all its scenes, so no slide waits for a server."""

from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import urlencode

from core.annotation.wanted import node_named
from core.progress import Progress, part, silent
from core.searching.prefixes import spell
from core.searching.tree import BaseTree
from core.sources.problem import Problem
from core.sources.source import Source
from explorer.host.workspace import Workspace
from explorer.lessons.facts import Facts
from explorer.lessons.markdown import Markdown
from explorer.lessons.source import Lesson, Slide, at_line
from explorer.scene.types import Scene
from explorer.view import View

Json = dict[str, Any]


def slides(
    lesson: Lesson,
    workspace: Workspace,
    fit: Callable[[Source, Progress, int | None], Problem],
    progress: Progress = silent,
) -> Json:
    """Its `slips` say which formulas and pictures are shown as they were typed, and why."""
    scenes: dict[tuple[str, View, bool], Scene] = {}
    built = []
    slips: dict[str, None] = {}

    def note_slip(slide: Slide, slip: str) -> None:
        slips[f"{lesson.file}, line {slide.line}: {slip}"] = None

    for done, slide in enumerate(lesson.slides):
        step = part(progress, done, len(lesson.slides), "Preparing the lesson")
        variants = []
        bounds = not {"e", "h_l", "h_nl"} <= set(slide.settings["hide"].split())
        on_slip = partial(note_slip, slide)
        with at_line(lesson, slide.line):
            for title, view in slide.views.items():
                problem = fit(view.source, step, view.row)
                shown = slide.kind(
                    view,
                    problem,
                    workspace.catalogue,
                    bounds=bounds,
                    shows_source=workspace.shows_source,
                )
                key = shown.name, view, bounds
                if key not in scenes:
                    scenes[key] = shown.scene(progress=step)
                link = f"{shown.path}?{urlencode(view.to_query(workspace))}"
                variant: Json = {"title": title, "scene": list(scenes).index(key), "link": link}
                variants.append(
                    variant | _texts(slide, Markdown(Facts(shown), lesson.folder, on_slip))
                )
            settings = _settings(slide, shown.tree)
        built.append(settings | {"variants": variants})
    return {
        "title": lesson.title,
        "goal": lesson.goal,
        "slides": built,
        "slips": list(slips),
        "scenes": list(scenes.values()),
    }


def _texts(slide: Slide, markdown: Markdown) -> Json:
    return {
        "text": markdown.blocks(slide.text),
        "options": [
            {"right": o.right, "text": markdown.line(o.text), "reason": markdown.line(o.reason)}
            for o in slide.options
        ],
    }


def _settings(slide: Slide, tree: BaseTree) -> Json:
    """A step of None is the last."""
    node = slide.settings.get("node")
    if node and tree.outline.graph:
        node = spell(node_named(tree, node)) or "root"
    return {
        "title": slide.title,
        "step": slide.step,
        "layout": slide.layout,
        "until": _last_step(slide),
        "hide": ["e" if key == "f" else key for key in slide.settings["hide"].split()],
        "tab": slide.settings.get("tab"),
        "node": node and node.removeprefix("root"),
    }


def _last_step(slide: Slide) -> int | None:
    until = slide.settings.get("until")
    if until is None:
        return slide.step
    return None if until == "end" else int(until)
