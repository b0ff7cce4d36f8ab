"""Choosing a lesson, and playing it."""

import json
from pathlib import Path
from typing import Any

import streamlit as st

from core.errors import InputError
from core.progress import Progress
from explorer.course.exercises import TITLES
from explorer.exports import page
from explorer.lessons.pictures import picture_versions
from explorer.lessons.slides import slides
from explorer.lessons.source import lesson_files, read_lesson
from explorer.pages.lessons.place import LAST_SLIDE, Place, open_lesson
from explorer.widgets.address import publish, whole_number
from explorer.widgets.binding import bound
from explorer.widgets.cache import remembered
from explorer.widgets.downloads import download_button
from explorer.widgets.fits import fitted
from explorer.widgets.notices import notify
from explorer.widgets.player import mount
from explorer.widgets.session import session
from explorer.widgets.text import or_stop, warn
from explorer.widgets.workspace import workspace


def picker() -> str:
    files = lesson_files(workspace().lessons)
    first = next(iter(files))
    titles = {name: f"{n}. {_title(path)}" for n, (name, path) in enumerate(files.items(), 1)}
    for name, title in TITLES.items():
        titles.setdefault(name, f"Exercise: {title}")
    chosen = session().lesson
    if chosen is None:
        query = st.query_params.to_dict()
        chosen = query.get("lesson", first)
        open_lesson(chosen, whole_number("slide", query))
    if chosen not in titles:
        notify(f"There is no lesson {chosen!r:.60}, so this is the first.")
        chosen = first
        open_lesson(chosen)
    st.selectbox(
        "Lesson",
        list(titles),
        format_func=titles.__getitem__,
        label_visibility="collapsed",
        width=290,
        **bound("lesson-picker", chosen, open_lesson),
    )
    return chosen


def play(name: str, toolbar: Any) -> None:
    files = lesson_files(workspace().lessons)
    names = [None, *files, None]  # None stands before the first lesson and after the last
    previous = names[names.index(name) - 1]
    following = names[names.index(name) + 1]
    place = session().own(Place)
    with or_stop():
        lesson = read_lesson(files[name], workspace())
        if place.slide == LAST_SLIDE:
            place.slide = len(lesson.slides)
        if place.slide is not None and not 0 < place.slide <= len(lesson.slides):
            notify(f"This lesson has no slide {place.slide}, so this is the first.")
            open_lesson(name)
        publish({"lesson": name})

        def build(progress: Progress) -> tuple[str, list[str]]:
            built = slides(lesson, workspace(), fitted, progress)
            return json.dumps(built), built["slips"]

        content, slips = remembered((lesson, picture_versions(lesson.folder)), build)
    for slip in slips:
        warn(slip)
    with toolbar:
        download_button(
            "Take it home",
            lambda: page.html(lesson.title, {"lesson": json.loads(content)}),
            f"{name}.html",
            help="The lesson as one HTML file that works offline",
            icon=":material/download:",
        )
    data = {
        "lesson": content,
        "slide": place.slide,
        "hasNext": following is not None,
        "hasPrevious": previous is not None,
    }
    mount(
        (name, hash(content), workspace().version),
        data,
        next=lambda _: open_lesson(following or name),
        previous=lambda _: open_lesson(previous or name, LAST_SLIDE),
    )


def _title(path: Path) -> str:
    try:
        return read_lesson(path, workspace()).title
    except InputError:
        return path.name
