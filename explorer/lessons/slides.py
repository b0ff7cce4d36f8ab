"""A lesson as plain data for the player, with all its scenes, so no slide waits for a server."""

from collections.abc import Callable
from urllib.parse import urlencode

from core.problems.problem import Problem, Setup, prepare
from core.progress import Progress, part, silent
from explorer.lessons.facts import Facts
from explorer.lessons.source import Lesson, Slide, at_line
from explorer.scene.geometry import Json
from explorer.searches import PATHS, PageSearch
from explorer.view import View


def slides(
    lesson: Lesson,
    fit: Callable[[Setup, Progress], Problem] = prepare,
    progress: Progress = silent,
) -> Json:
    scenes: dict[tuple[str, View, bool], Json] = {}
    built = []
    for done, slide in enumerate(lesson.slides):
        step, variants = part(progress, done, len(lesson.slides), "Preparing the lesson"), []
        bounds = not {"e", "h_l", "h_nl"} <= set(slide.settings["hide"].split())
        with at_line(lesson, slide.line):
            for title, view in slide.views.items():
                shown = PageSearch(slide.page, view, fit(view.setup, step), bounds=bounds)
                key = slide.page, view, bounds
                if key not in scenes:
                    scenes[key] = shown.scene(progress=step)
                variant = {"title": title, "scene": list(scenes).index(key)}
                variants.append(variant | _texts(slide, shown))
        built.append(_settings(slide) | {"variants": variants})
    return {
        "title": lesson.title,
        "goal": lesson.goal,
        "slides": built,
        "scenes": list(scenes.values()),
    }


def _texts(slide: Slide, shown: PageSearch) -> Json:
    facts = Facts(shown)
    return {
        "link": f"{PATHS[slide.page]}?{urlencode(shown.view.to_query())}",
        "text": facts.fill(slide.text),
        "options": [
            {"right": o.right, "text": facts.fill(o.text), "reason": facts.fill(o.reason)}
            for o in slide.options
        ],
    }


def _settings(slide: Slide) -> Json:
    """A step of None is the last."""
    until, node = slide.settings.get("until"), slide.settings.get("node")
    return {
        "title": slide.title,
        "step": slide.step,
        "until": slide.step if until is None else None if until == "end" else int(until),
        "hide": slide.settings["hide"].split(),
        "tab": slide.settings.get("tab"),
        "node": node and node.removeprefix("root"),
    }
