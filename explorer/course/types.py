"""What an exercise's page is sent. In a sentence, nodes stand in backticks."""

from typing import NotRequired, TypedDict

from explorer.scene.types import Scene


class Turn(TypedDict):
    """One question: either pick from `choices`, as the answer to `key`, or fill in the `rows`.

    A choice has its answer and its words. A row has a node, and its questions' symbols and keys.
    `clickable` has, by a node's prefix, the choices that a click on the tree may make.
    """

    prompt: str
    key: str
    choices: list[tuple[str, str]]
    clickable: dict[str, str]
    rows: list[tuple[str, list[tuple[str, str]]]]
    notes: list[tuple[str, str]]


class Working(TypedDict):
    """Be the algorithm, after these `answers`. `feedback` is on the last of them.

    Without a `turn` it is over, and `feedback` has every mistake.
    """

    answers: dict[str, str]
    turn: Turn | None
    feedback: list[tuple[bool | None, str]]
    points: int
    asked: int
    file: str


class Breaking(TypedDict):
    """Break the heuristic. `tree`, `start` and `solution` are trees, written as in a link."""

    tree: str
    start: str
    solution: str | None
    hint: str
    broken: bool
    status: str


class GraphOnShow(TypedDict):
    """The graph that is worked on, in place of a seed's tree. `table` begins with its heading."""

    name: str
    fingerprint: str
    task: str
    table: list[list[str]]


class Reply(TypedDict):
    """`methods` has the menu's names and titles. `step` is the step of the scene to show.

    `usualMethod` is the method of a link that names none. `graphs` has the names of those on offer.
    """

    lesson: str
    title: str
    method: str
    usualMethod: str
    methods: list[tuple[str, str]]
    seed: int
    graphs: list[str]
    graph: NotRequired[GraphOnShow]
    instructions: list[str]
    scene: Scene
    step: int
    working: NotRequired[Working]
    breaking: NotRequired[Breaking]
