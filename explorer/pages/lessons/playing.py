"""Choosing a lesson, and playing it."""

import json
from pathlib import Path
from typing import Any

import streamlit as st

from core.errors import InputError
from core.progress import Progress
from explorer.course.exercises import TITLES
from explorer.exports import page
from explorer.lessons.slides import slides
from explorer.lessons.source import lesson_files, read_lesson
from explorer.widgets import state
from explorer.widgets.cache import remembered
from explorer.widgets.downloads import download_button
from explorer.widgets.fits import fitted
from explorer.widgets.player import mount
from explorer.widgets.text import or_stop
from explorer.widgets.workspace import workspace

LAST = -1


def picker() -> str:
    files = lesson_files(workspace().lessons)
    if "lesson" not in st.session_state:
        st.session_state.lesson = st.query_params.get("lesson", next(iter(files)))
        st.session_state.slide = state.whole_number("slide", st.query_params.to_dict())
        st.session_state.pop("exercise", None)
    titles = {name: f"{n}. {_title(path)}" for n, (name, path) in enumerate(files.items(), 1)}
    titles |= {name: f"Exercise: {title}" for name, title in TITLES.items() if name not in files}
    if st.session_state.lesson not in titles:
        state.notify(f"There is no lesson {st.session_state.lesson!r:.60}, so this is the first.")
        _open(next(iter(files)))
    name: str = st.session_state.lesson
    st.selectbox(
        "Lesson",
        list(titles),
        format_func=titles.__getitem__,
        label_visibility="collapsed",
        width=290,
        **state.bound("lesson-picker", name, _open),
    )
    return name


def play(name: str, toolbar: Any) -> None:
    files = lesson_files(workspace().lessons)
    names = [None, *files, None]
    previous, following = names[names.index(name) - 1], names[names.index(name) + 1]
    with or_stop():
        lesson = read_lesson(files[name], workspace())
        if st.session_state.slide == LAST:
            st.session_state.slide = len(lesson.slides)
        if (slide := st.session_state.slide) is not None and not 0 < slide <= len(lesson.slides):
            state.notify(f"This lesson has no slide {slide}, so this is the first.")
            _open(name)
        state.publish({"lesson": name})

        def build(progress: Progress) -> str:
            return json.dumps(slides(lesson, workspace(), fitted, progress))

        content = remembered(lesson, build)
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
        "slide": st.session_state.slide,
        "hasNext": following is not None,
        "hasPrevious": previous is not None,
    }
    mount(
        (name, hash(content), workspace().plugins.digest),
        data,
        next=lambda _: _open(following or name),
        previous=lambda _: _open(previous or name, LAST),
    )


def _open(name: str, slide: int | None = None) -> None:
    st.session_state.lesson, st.session_state.slide = name, slide
    st.session_state.pop("exercise", None)


def _title(path: Path) -> str:
    try:
        return read_lesson(path, workspace()).title
    except InputError:
        return path.name
