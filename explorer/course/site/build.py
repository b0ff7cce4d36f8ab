"""All of the site's files."""

import hashlib
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path

from core.progress import Progress, part, silent
from core.sources.problem import Problem
from core.sources.source import Source
from explorer.course.site import openings, pyodide
from explorer.course.site.archive import archive
from explorer.course.site.pages import Card, Pages
from explorer.exports import figure
from explorer.exports.still import Still
from explorer.host.workspace import Workspace
from explorer.lessons.slides import slides
from explorer.lessons.source import lesson_files, read_lesson
from explorer.openings import STORIES
from explorer.player import assets
from explorer.scene.scenes import both_scales
from explorer.scene.types import Scene
from explorer.searches import SingleSearch
from explorer.view import View

Fit = Callable[[Source, Progress, int | None], Problem]
Texts = dict[str, str]


def site(
    workspace: Workspace,
    plugins: Sequence[Path],
    local_python: Mapping[str, bytes],
    progress: Progress = silent,
    on_slip: Callable[[str], None] = lambda _: None,
) -> dict[str, bytes]:
    """Each file by its name. `local_python` has Pyodide's files, or none if the CDN serves them.

    `on_slip` hears of each formula or picture in a lesson that has to be shown as it was typed.
    """

    @cache
    def fitted(source: Source) -> Problem:
        return source.open(workspace)

    def fit(source: Source, _progress: Progress, _row: int | None) -> Problem:
        return fitted(source)  # a site has only the samples, whose rows all have their labels

    graphs = workspace.graph_texts()
    for name in graphs:
        workspace.graph(name)  # so that the lecturer hears of a slip, and not the students
    shared = _shared(plugins, {name: read() for name, read in graphs.items()})
    stamp = hashlib.sha256(b"".join(shared.values())).hexdigest()[:10]
    pages = Pages(stamp, bool(local_python))
    lessons, lesson_pages = _lessons(workspace, fit, pages, part(progress, 0, 2), on_slip)
    stories, story_pages = _stories(workspace, fit, pages, part(progress, 1, 2))
    python = {"python": pyodide.location(local=bool(local_python)) | {"stamp": stamp}}
    paper = SingleSearch(View(), fitted(View().source), bounds=False)
    texts = {
        **lesson_pages,
        **story_pages,
        "exercise.html": pages.played(
            "Exercise", python | {"exercise": openings.exercise(plugins, graphs)}
        ),
        "playground.html": pages.played(
            "Playground", python | {"playground": openings.playground()}
        ),
        "assets/tree.svg": figure.svg(
            Still.at(paper.scene(hidden=frozenset({"title", "legend"})), None)
        ),
        "licences.txt": assets.licences() + f"\n\n{pyodide.NOTICE}" * bool(local_python),
        ".nojekyll": "",  # or GitHub Pages would take the site for Jekyll's sources
        "index.html": pages.index(lessons, stories),
    }
    return {**local_python, **shared, **{name: text.encode() for name, text in texts.items()}}


def _shared(plugins: Sequence[Path], graphs: Texts) -> dict[str, bytes]:
    texts = {f"{host}.js": assets.script(host) for host in ("site", "worker", "editor", "graphviz")}
    texts["site.css"] = assets.style("site")
    texts["icon.svg"] = (files("explorer") / "app/icon.svg").read_text(encoding="utf-8")
    shared = {f"assets/{name}": text.encode() for name, text in texts.items()}
    return shared | {"assets/python.zip": archive(plugins, graphs)}


def _lessons(
    workspace: Workspace, fit: Fit, pages: Pages, progress: Progress, on_slip: Callable[[str], None]
) -> tuple[list[Card], Texts]:
    # All are read first, so that a slip in the last is told at once.
    paths = lesson_files(workspace.lessons)
    lessons = {name: read_lesson(path, workspace) for name, path in paths.items()}
    cards = [Card(it.title, it.goal, f"lesson-{name}.html") for name, it in lessons.items()]
    links, texts = [None, *(card.address for card in cards), None], {}
    for place, (card, lesson) in enumerate(zip(cards, lessons.values(), strict=True)):
        step = part(progress, place, len(cards), f"Preparing the lesson {lesson.title}")
        built = slides(lesson, workspace, fit, step)
        for slip in built["slips"]:
            on_slip(slip)
        content = {"lesson": built, "previous": links[place], "next": links[place + 2]}
        texts[card.link] = pages.played(f"{place + 1}. {lesson.title}", content)
    return cards, texts


def _stories(
    workspace: Workspace, fit: Fit, pages: Pages, progress: Progress
) -> tuple[list[Card], Texts]:
    cards, texts = [], {}
    for place, (title, (kind, query)) in enumerate(STORIES.items()):
        progress(place / len(STORIES), f"Preparing the story {title}")
        view = View.from_query(query, workspace)[0]
        problem = fit(view.source, silent, view.row)
        shown = kind(view, problem, workspace.catalogue)
        scenes = both_scales(shown.drawing(), shown.scale)
        name = "-".join(re.findall(r"\w+", title.lower().replace("’", "")))
        cards.append(Card(title, _about(scenes[0]), f"story-{name}.html"))
        step = int(query["step"]) if "step" in query else None
        texts[cards[-1].link] = pages.played(title, {"story": {"scenes": scenes, "step": step}})
    return cards, texts


def _about(story: Scene) -> str:
    methods = [pane["title"] for pane in story["panes"]]
    if len(methods) == 1:
        return story["question"]
    return f"{' beside '.join(methods)}, step by step."
