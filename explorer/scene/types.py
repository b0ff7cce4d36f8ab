"""The form of a scene: every position, number and sentence that the player and the figures show.

`make lint` checks the player's JavaScript against these. A node is named by its index in `nodes`.
"""

from typing import Literal, NotRequired, TypedDict

from explorer.scene.record_types import Record

Kind = Literal["inner", "leaf", "group"]
ScaleName = Literal["probabilities", "log-costs", "costs"]
Point = tuple[float, float]


class Shape(TypedDict):
    """An SVG element. One with a `data-value` attribute takes that value of its node as text."""

    tag: str
    attributes: dict[str, str | float]
    children: list["Shape | str"]


class TreeEdge(TypedDict):
    """The edge from `parent`. `x`, `y` and `width` give the place of its label."""

    parent: int
    path: str
    label: str
    x: float
    y: float
    width: float


class TreeNode(TypedDict):
    """`x` and `y` are its centre, and `edge` leads to it.

    It is headed by `name` and `detail`, or by the `marks` of the tree's picture, and a sentence
    calls it `mention`. `size` runs from 0 to 1 with the logarithm of its g.
    """

    prefix: str
    name: str
    detail: str
    marks: list[int]
    mention: str
    size: float
    kind: Kind
    level: int
    x: float
    y: float
    width: float
    height: float
    edge: TreeEdge | None


class Picture(TypedDict):
    """A node's picture is the `ground`, and over it some of the `marks`."""

    width: float
    height: float
    ground: list[Shape]
    marks: list[Shape]


class Tree(TypedDict):
    """`pitch` is the distance between levels, and each level has a name, a short one, and a y.

    If it lies `sideways`, that is an x.
    """

    font: float
    sideways: bool
    pitch: float
    width: float
    height: float
    levels: list[tuple[str, float]]
    shortNames: list[str]
    picture: Picture | None
    nodes: list[TreeNode]


class Trellis(TypedDict):
    """The tree's nodes in other places, all with one `shape`. Each of `places` lists the nodes that
    stand there, the best first, and each of `lines` those whose edges join the same two places.
    Unless all edges are `labelled`, only the marked ones are.
    """

    tree: Tree
    shape: Shape
    places: list[list[int]]
    lines: list[list[int]]
    labelled: bool


class Curve(TypedDict):
    """SVG path data for a line and for its arrowhead. A straight one may cross nodes."""

    line: str
    head: str
    straight: bool


class Arrow(Curve):
    """From one visit to the next, or from a merged node to the one that it meets.

    It shows from `step` on, and before `until`.
    """

    kind: Literal["visit", "meets"]
    step: int
    until: int | None
    ends: list[int]


class Frame(TypedDict):
    """What is said of one step. Its sentence is the `clauses` joined by semicolons."""

    step: int
    current: int | None
    clauses: list[str]
    moment: str
    nodes: int
    evaluations: int
    frontier: list[int]
    frontierSize: int
    draws: list[int]
    notes: list[tuple[str, str]]


class Verdict(TypedDict):
    """The answer against the optimum. `lostAt` is the step after which that was out of reach."""

    answer: str
    optimal: bool | None
    headline: str
    text: str
    lostAt: int | None


class Shown(TypedDict):
    """What each step shows of the tree, as timelines: lists of changes, each with its step.

    A node shows once it has a state. `states.py` lists the states, the flags and the edges' roles.
    """

    states: list[list[tuple[int, str]]]
    """For each node, what the search has done with it."""
    highlights: list[tuple[int, list[tuple[int, str]]]]
    """Nodes that have another state for the moment, such as the current one."""
    flags: dict[str, dict[str, list[tuple[int, bool]]]]
    """By flag and by node, whether the node has it."""
    paths: list[tuple[int, list[tuple[int, str]]]]
    """Nodes, each with the role of all edges on the way to it. Where they meet, the first wins."""
    tags: list[tuple[int, list[tuple[int, str]]]]
    """Nodes with the words that every picture writes beside them."""
    focus: list[tuple[int, tuple[int, str]]]
    """The node to keep in view, with a caption for a picture that draws most nodes small."""
    mentioned: list[tuple[int, list[tuple[int, str]]]]
    """The other nodes that such a picture draws large, the most urgent first, with captions."""


class Pane(Shown):
    """One search."""

    title: str
    frontier: str
    priority: str | None
    sampling: bool
    pseudocode: list[tuple[str, str | None]]
    frames: list[Frame]
    cells: list[tuple[str, str, bool]]
    """Each number's key, its symbol, and whether the search goes by it."""
    numbers: dict[str, list[tuple[str, str, bool]]]
    """The same for each kind of node, with only the numbers that such a node shows."""
    values: dict[str, list[str]]
    groups: dict[str, list[tuple[int, dict[str, str]]]]
    """For the uncreated children of a wide node, a timeline of their texts."""
    noted: dict[str, dict[str, list[tuple[int, str]]]]
    """By key and by node, a timeline of each number that the method itself puts there."""
    shapes: dict[str, Shape]
    """The shape of each kind of node, and of a tag."""
    arrows: list[Arrow]
    answer: int | None
    """None in an exercise that stops before the end."""
    tints: dict[str, str]
    verdict: Verdict


class StateFacts(TypedDict):
    """What a state is called, and the role of the edge to a node that is on no marked path."""

    words: str
    edge: str


class Area(TypedDict):
    """A block is a node's left end, its width, and from which step it is of which kind.

    A frame has the kinds' shares, the bound and the best leaf, each with its height from 0 to 1.
    """

    kinds: dict[str, str]
    blocks: list[tuple[float, float, list[tuple[int, str]]]]
    answer: tuple[str, float | None]
    frames: list[tuple[list[str], tuple[str, float | None], tuple[str, float | None]]]


class Fan(TypedDict):
    """The small tree below a node. An edge has its two ends, its label's place and its value."""

    width: float
    height: float
    edges: list[tuple[Point, Point, Point, str]]


class Estimate(TypedDict):
    """An edge's mark is n if new, i if inherited, - if not read; a capital if it is a factor.

    Each of its `reasons` has words, numbers, a bar's two ends from 0 to 1, and whether it decides.
    `about` says what they show, in place of the heuristic's own words.
    `marks` are for the fan, which may be `cut` short. `inTree` has them by the tree's nodes, which
    may leave some `undrawn`.
    """

    product: str
    about: str
    reasons: list[tuple[str, str, tuple[float, float], bool]]
    cost: str
    marks: str
    cut: bool
    inTree: dict[str, str]
    undrawn: bool


class OpenNode(TypedDict):
    """`meeting` has the step at which the node is merged, and words on that."""

    title: str
    g: str
    meeting: tuple[int, str] | None
    remark: str
    fan: int
    edges: list[str]
    looks: list[Estimate | None]


class Lookahead(TypedDict):
    """A heuristic has its symbol, whether it is in use, and what it is. `key` explains marks."""

    heuristics: list[tuple[str, bool, str]]
    fans: list[Fan]
    nodes: list[OpenNode]
    key: list[tuple[str, str]]


class Stop(TypedDict):
    """A violation with h and h*, or a node that is only unjustified with h and J.

    It has its `node` if that is drawn, and the `step` that queued it.
    """

    prefix: str
    name: str
    violation: bool
    values: tuple[str, str]
    node: int | None
    step: int | None


class AuditedNode(TypedDict):
    """How h stands at a node, and why. `reads` says what h read, and what follows from that.

    An edge's mark is o on the way to what h overlooked, n if h read it, and otherwise b. It is a
    capital if the edge is a factor of `product`. `undrawn` is whether some such edges are left
    out, and `ask` the prefix to request for a scene that draws more of them. `counterexample` is
    whether to offer a small tree on which h fails.
    """

    title: str
    standing: str
    text: str
    product: str
    reads: tuple[str, str] | None
    inconsistent: list[str]
    marks: dict[str, str]
    overlooked: int | None
    undrawn: bool
    counterexample: bool
    ask: str | None


class AuditTab(TypedDict):
    """`unjustified` counts the nodes with h < J that are no violations.

    `blame` says what the node `culprit` did. `key` explains the edges' marks.
    """

    coverage: str
    consistency: str
    violations: int
    unjustified: int
    stops: list[Stop]
    culprit: int | None
    blame: str
    nodes: list[AuditedNode]
    key: list[tuple[str, str]]


class CodeListing(TypedDict):
    """The source of one function, each line with its number."""

    file: str
    lines: list[tuple[int, str]]


class CodeStep(TypedDict):
    """`line` is a listing's place in the run, and a line's number. `value` stands beside that line.

    A variable has its name, its value, the node that it names if any, whether it has changed, and
    whether it holds a node of the red path.
    `edges` are those that the step read, each by the node that it leads to.
    """

    line: tuple[int, int] | None
    place: str
    text: str
    value: str
    variables: list[tuple[str, str, str, bool, bool]]
    edges: list[int]


class CodeRun(TypedDict):
    """Each of `listings` is an index into the tab's, with the lines that did not run.

    `parting` is the step after which the run gets no further on the red path, and words on that.
    """

    note: str
    parting: tuple[int, str] | None
    listings: list[tuple[int, list[int]]]
    steps: list[CodeStep]


class CodeTab(TypedDict):
    """The heuristic's `runs` at some nodes. It shows the node `first` if no other is open.

    `opens` is whether the player opens on this tab.
    """

    listings: list[CodeListing]
    runs: dict[str, CodeRun]
    first: int
    opens: bool


class AnswerTab(TypedDict):
    """A column has a title, and each label's value with whether it differs from the answer's.

    `listed` has the places in `names` of the labels to show, in order. `folded` has a sentence on
    the others, and their places. A picture has a title, and its marks.
    """

    summary: str
    heading: str
    names: list[str]
    listed: list[int]
    folded: tuple[str, list[int]] | None
    columns: list[tuple[str, list[tuple[str, bool]]]]
    pictures: list[tuple[str, list[int]]]


class Details(TypedDict):
    """The side panel. The lab has `audit` and `code`, and Explore the others."""

    glossary: list[tuple[str, str]]
    audit: NotRequired[AuditTab]
    code: NotRequired[CodeTab]
    area: NotRequired[Area]
    lookahead: NotRequired[Lookahead]
    answer: NotRequired[AnswerTab]


class Field(TypedDict):
    """One of a row's features. A nominal one has `values`, and its `value` is an index."""

    position: int
    name: str
    unit: str
    value: float | None
    low: float
    high: float
    step: float
    values: list[str] | None


class Stretch(TypedDict):
    """A piece of a text. A word that mattered has a `side`, and a sentence on its effect."""

    text: str
    side: NotRequired[Literal["for", "against"]]
    why: NotRequired[str]


class Passage(TypedDict):
    """A feature that is free text. If it is `cut`, these are only its first stretches."""

    position: int
    name: str
    stretches: list[Stretch]
    cut: bool


class Reading(TypedDict):
    """A row's texts, with words marked for or against `answer`. `longest` limits a typed text."""

    passages: list[Passage]
    answer: str
    effect: str
    longest: int


class RowCard(TypedDict):
    """`shown` and `edits` name features by position. `across` is an image's width in pixels."""

    title: str
    about: str
    fields: list[Field]
    shown: list[int]
    edits: list[tuple[int, float | str]]
    across: int | None
    reading: Reading | None


class Scene(TypedDict):
    """`jump` is a step that the headline speaks of, and `opening` the prefix of a node to open.

    `costs` is the state of the switch between scales, or None where there is none.
    `steps` has the step at each slider position.
    `bits` is None where nodes have no other names than bit strings. `terms` explains the numbers,
    by their keys, and the legend's words. `hidden` is what it was laid out without, for a figure.
    `given` has the known labels and the rules, if there are any. `formula` is that of e.
    A `partial` scene lays out only a few steps. Figures and exercises have no `record`.
    """

    question: str
    given: str
    row: RowCard | None
    bits: bool | None
    formula: str
    terms: dict[str, str]
    headline: str
    jump: int | None
    badge: tuple[bool | None, str] | None
    notice: str
    opening: str | None
    scale: ScaleName
    costs: bool | None
    steps: list[int]
    folded: bool
    whole: bool
    partial: bool
    record: Record | None
    hidden: list[str]
    tree: Tree
    trellis: Trellis | None
    panes: list[Pane]
    states: dict[str, StateFacts]
    legend: list[tuple[str, Shape]]
    details: Details | None
