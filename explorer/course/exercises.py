"""Answers an exercise's requests, for the app and the published site alike. It keeps no state."""

from collections.abc import Iterable, Mapping
from typing import Any

from core.catalogue import DEFAULT_METHOD, Catalogue
from core.errors import InputError, check_choice
from core.searching.method import Method
from explorer.course.algorithm import Exercise
from explorer.course.breaking import PUZZLES, START, breaking, instructions_for_breaking
from explorer.course.instructions import instructions
from explorer.course.types import Reply
from explorer.course.working import working
from explorer.scene.titles import plain_title
from explorer.scene.types import Scene

ALGORITHM, BREAKING = "be-the-algorithm", "break-the-heuristic"
TITLES = {ALGORITHM: "Be the algorithm", BREAKING: "Break the heuristic"}
PARAMETERS = ("method", "seed", "student")
"""The parameters of an exercise's link, beside `lesson`."""

METHODS = (
    *("greedy", "beam:2", "uniform-cost", "epsilon:0.25", "astar:h_nl:1", DEFAULT_METHOD),
    *("astar:h_l:2", "weighted:2:h_nl:1", "depth-first:h_nl:1", "ida:h_nl:1", "discrepancy:1"),
    "exhaustive",
)
"""The methods in the menu. A link may name any other."""
LONGEST_TEXT = 300


def reply(request: Mapping[str, Any], catalogue: Catalogue) -> Reply:
    """`request` has the link's parameters, with the `answers` so far or the `tree` as it stands."""
    check_choice("lesson", lesson := _text(request, "lesson", ALGORITHM), list(TITLES))
    offered = [*METHODS, *catalogue.own_names] if lesson == ALGORITHM else list(PUZZLES)
    usual = DEFAULT_METHOD if lesson == ALGORITHM else offered[0]
    method = catalogue.method(_text(request, "method", usual))
    if not ((seed := _text(request, "seed", "0")).isascii() and seed.isdigit()):
        raise InputError(f"The seed is a whole number from 0 up, not {seed!r:.40}.")
    menu = _menu([*map(catalogue.method, offered), method])

    def shown(told: list[str], scene: Scene, step: int) -> Reply:
        return Reply(
            lesson=lesson,
            title=TITLES[lesson],
            method=method.name,
            usualMethod=catalogue.method(usual).name,
            methods=menu,
            seed=int(seed),
            instructions=told,
            scene=scene,
            step=step,
        )

    if lesson == BREAKING:
        broken, scene = breaking(method, _text(request, "tree", START))
        told = instructions_for_breaking(method)
        return shown(told, scene, scene["steps"][-1]) | {"breaking": broken}
    if not isinstance(given := request.get("answers", {}), Mapping):
        raise InputError("The answers so far cannot be read.")
    exercise, answers = Exercise(method, int(seed)), {key: _text(given, key) for key in given}
    worked, scene, step = working(exercise, answers, _text(request, "student"))
    return shown(instructions(method), scene, step) | {"working": worked}


def _text(request: Mapping[str, Any], name: str, default: str = "") -> str:
    if not isinstance(value := request.get(name, ""), str | int) or len(str(value)) > LONGEST_TEXT:
        raise InputError(f"The {name:.40} must be a text of at most {LONGEST_TEXT} characters.")
    return str(value) or default


def _menu(methods: Iterable[Method]) -> list[tuple[str, str]]:
    return list({method.name: plain_title(method.title) for method in methods}.items())
