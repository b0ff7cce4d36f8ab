"""An exercise on the Lessons page. The browser holds the student's work, and sends it along."""

import json
import uuid
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from core.errors import InputError
from explorer.course.exercises import PARAMETERS, reply
from explorer.pages.lessons.place import Place
from explorer.widgets.address import publish
from explorer.widgets.player import mount
from explorer.widgets.session import session
from explorer.widgets.workspace import catalogue, workspace


@dataclass
class _Exercises:
    links: dict[str, dict[str, str]] = field(default_factory=dict)
    """By exercise, the method and the tree that were last open. The menu leads back to them."""
    answer: dict[str, str] | None = None
    """The answer to the player's latest request."""


def exercise(lesson: str) -> None:
    place = session().own(Place)
    exercises = session().own(_Exercises)
    links = exercises.links
    if place.exercise_key is None:
        place.exercise_key = uuid.uuid4().hex
        query = st.query_params.to_dict()
        given = query if query.get("lesson") == lesson else links.get(lesson, {})
        links[lesson] = _link(lesson, given)

    def on_request(message: Any) -> None:
        match message:
            case {"id": str(number), "request": dict(request)}:
                try:
                    graphs = workspace().graph_texts()
                    text = json.dumps(reply(request | {"lesson": lesson}, catalogue(), graphs))
                except InputError as error:
                    _answer({"id": number, "fault": str(error)})
                else:
                    _answer({"id": number, "reply": text})
                    links[lesson] = _link(lesson, request)

    publish(links[lesson])
    data = {"exercise": links[lesson], "answer": exercises.answer}
    mount(place.exercise_key, data, request=on_request)


def _answer(answer: dict[str, str]) -> None:
    """It asks for the session anew, so that a slow reply cannot replace a later request's."""
    session().own(_Exercises).answer = answer


def _link(lesson: str, given: dict[str, Any]) -> dict[str, str]:
    link = {"lesson": lesson}
    for name in PARAMETERS:
        if given.get(name):
            link[name] = str(given[name])
    return link
