"""Answers an exercise's requests, for the app and the published site alike. It keeps no state."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from core.catalogue import DEFAULT_METHOD, GRAPH_LINEUP, GRAPH_METHOD, Catalogue
from core.errors import InputError, check_choice
from core.searching.method import Method
from explorer.course.algorithm import Exercise
from explorer.course.breaking import PUZZLES, START, breaking, instructions_for_breaking
from explorer.course.graphs import SetGraph
from explorer.course.instructions import instructions
from explorer.course.types import Reply
from explorer.course.working import working
from explorer.scene.titles import plain_title
from explorer.scene.types import Scene

ALGORITHM = "be-the-algorithm"
BREAKING = "break-the-heuristic"
TITLES = {ALGORITHM: "Be the algorithm", BREAKING: "Break the heuristic"}
PARAMETERS = ("data", "method", "seed", "student")
"""The parameters of an exercise's link, beside `lesson`."""

METHODS = (
    "greedy",
    "beam:2",
    "uniform-cost",
    "epsilon:0.25",
    "astar:h_nl:1",
    DEFAULT_METHOD,
    "astar:h_l:2",
    "weighted:2:h_nl:1",
    "depth-first:h_nl:1",
    "ida:h_nl:1",
    "discrepancy:1",
    "exhaustive",
)
"""The methods in the menu. A link may name any other."""
LONGEST_TEXT = 300


Graphs = Mapping[str, Callable[[], str]]
"""The graphs on offer: by name, what gives each one's text."""
NO_GRAPHS: Graphs = {}


def reply(request: Mapping[str, Any], catalogue: Catalogue, graphs: Graphs = NO_GRAPHS) -> Reply:
    """`request` has the link's parameters, with the `answers` so far or the `tree` as it stands."""
    lesson = _text(request, "lesson", ALGORITHM)
    check_choice("lesson", lesson, list(TITLES))
    graph = _graph(_text(request, "data"), graphs) if lesson == ALGORITHM else None
    if graph is not None:
        offered = [*GRAPH_LINEUP, *catalogue.own_names]
        usual = GRAPH_METHOD
    elif lesson == ALGORITHM:
        offered = [*METHODS, *catalogue.own_names]
        usual = DEFAULT_METHOD
    else:
        offered = list(PUZZLES)
        usual = offered[0]
    method = catalogue.method(_text(request, "method", usual))
    seed = _text(request, "seed", "0")
    if not (seed.isascii() and seed.isdigit()):
        raise InputError(f"The seed is a whole number from 0 up, not {seed!r:.40}.")
    if graph is not None:
        seed = "0"
    menu = _menu([*map(catalogue.method, offered), method])

    def reply_with(sentences: list[str], scene: Scene, step: int) -> Reply:
        return Reply(
            lesson=lesson,
            title=TITLES[lesson],
            method=method.name,
            usualMethod=catalogue.method(usual).name,
            methods=menu,
            seed=int(seed),
            graphs=list(graphs) if lesson == ALGORITHM else [],
            instructions=sentences,
            scene=scene,
            step=step,
        )

    if lesson == BREAKING:
        broken, scene = breaking(method, _text(request, "tree", START))
        shown = reply_with(instructions_for_breaking(method), scene, scene["steps"][-1])
        shown["breaking"] = broken
        return shown
    given = request.get("answers", {})
    if not isinstance(given, Mapping):
        raise InputError("The answers so far cannot be read.")
    exercise = Exercise(method, int(seed), graph)
    answers = {key: _text(given, key) for key in given}
    worked, scene, step = working(exercise, answers, _text(request, "student"))
    shown = reply_with(instructions(method, exercise.tree), scene, step)
    if graph is not None:
        shown["graph"] = {
            "name": graph.name,
            "fingerprint": graph.fingerprint,
            "task": graph.task,
            "table": graph.table(with_h=method.heuristic is not None),
        }
    shown["working"] = worked
    return shown


def _graph(name: str, graphs: Graphs) -> SetGraph | None:
    if not name:
        return None
    if name not in graphs:
        raise InputError(
            f"There is no graph {name!r:.80} here. Whoever set this exercise has to publish it, "
            "with --data or beside the lessons."
        )
    return SetGraph(name, graphs[name]())


def _text(request: Mapping[str, Any], name: str, default: str = "") -> str:
    value = request.get(name, "")
    if not isinstance(value, str | int) or len(str(value)) > LONGEST_TEXT:
        raise InputError(f"The {name:.40} must be a text of at most {LONGEST_TEXT} characters.")
    return str(value) or default


def _menu(methods: Iterable[Method]) -> list[tuple[str, str]]:
    """Each method's name and title, once."""
    titles = {method.name: plain_title(method.title) for method in methods}
    return list(titles.items())
