"""From annotated searches to a scene. Nothing here runs a search or calls a model."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from core.annotation.annotate import Annotated, annotate
from core.annotation.wanted import PLAYER, Wanted, node_named
from core.errors import InputError
from core.searching.events import Created
from core.searching.prefixes import Prefix
from core.searching.trace import Trace
from explorer.scene.answer import answer_tab
from explorer.scene.area import area
from explorer.scene.builder import SceneBuilder
from explorer.scene.comparison import compare
from explorer.scene.hiding import NOTHING, Hidden
from explorer.scene.lookahead import lookahead
from explorer.scene.noted import noted_cells
from explorer.scene.pane import cells
from explorer.scene.plan import PanePlan
from explorer.scene.row import NO_ROW, RowFacts
from explorer.scene.scale import COSTS, PROBABILITIES, Scale
from explorer.scene.types import Details, Scene

Drawing = Callable[[Scale, Hidden], Scene]
"""Makes scenes of searches that are annotated already."""


def both_scales(draw: Drawing, first: Scale) -> list[Scene]:
    """For a player with no server to ask for the other scale. Only the first has the ledgers."""
    scene = draw(first, NOTHING)
    if scene["costs"] is None:
        return [scene]
    other = draw(PROBABILITIES if first.costs else COSTS, NOTHING)
    if other["record"]:
        other["record"]["ledgers"] = []
    return [scene, other]


def explore_scene(
    annotated: Annotated,
    scale: Scale = PROBABILITIES,
    row: RowFacts = NO_ROW,
    bounds: bool = True,
    hidden: Hidden = NOTHING,
    landmarks: Sequence[tuple[Prefix, str]] = (),
) -> Scene:
    """One search and its side panel. Nodes hold g and, with `bounds`, the heuristics."""
    builder = SceneBuilder(annotated, scale)
    scale = builder.labels.scale
    [replay] = annotated.replays
    g, e, estimates = cells(builder.drawn, replay, annotated.columns[0], scale)
    own = noted_cells(builder.drawn, replay, scale)
    if bounds and estimates and (replay.method.heuristic or not own):
        grid = [[g, e], [*estimates, *own]]
    else:
        grid = [[g, *own]]
    plan = PanePlan(grid, landmarks, greedy=row.beaten_by(replay.result))
    scene, geometry = builder.scene([plan], row, hidden)
    details: Details = {
        "glossary": scale.glossary(replay.method.weight),
        "lookahead": lookahead(annotated, builder.drawn, geometry, builder.labels),
        "answer": answer_tab(annotated, row, builder.labels),
    }
    # Its blocks are the drawn nodes, and a graph's paths are no shares of one whole.
    if not (annotated.selection.partial or scale.of_graph):
        details["area"] = area(replay, builder.drawn, builder.selection, scale)
    scene["details"] = details
    return scene


def compare_scene(
    annotated: Annotated,
    scale: Scale = PROBABILITIES,
    row: RowFacts = NO_ROW,
    hidden: Hidden = NOTHING,
) -> Scene:
    """Two searches in one layout, as in Figure 4. A node shows only what its search goes by."""
    builder = SceneBuilder(annotated, scale)
    scale = builder.labels.scale
    left, right = annotated.replays
    comparison = compare(left, right, builder.labels)
    plans = []
    for replay, columns, only in zip(
        annotated.replays, annotated.columns, comparison.only, strict=True
    ):
        g, e, estimates = cells(builder.drawn, replay, columns, scale)
        column = [g, *estimates, e] if estimates else [g]
        column += noted_cells(builder.drawn, replay, scale)
        plans.append(PanePlan([column], comparison.choices, comparison.parting, only_here=only))
    scene, _ = builder.scene(plans, row, hidden)
    scene["headline"] = comparison.text
    scene["jump"] = comparison.parting
    return scene


def stored_drawing(trace: Trace, wanted: Wanted = PLAYER) -> Drawing:
    """From a trace alone, which anyone may have written."""
    if wanted.node is not None:
        _check_recorded(trace, node_named(trace.tree, wanted.node))
    with _if_damaged():
        annotated = annotate([trace], wanted=wanted)

    def draw(scale: Scale, hidden: Hidden) -> Scene:
        with _if_damaged():
            return explore_scene(annotated, scale, hidden=hidden)

    return draw


def _check_recorded(trace: Trace, node: Prefix) -> None:
    if not any(isinstance(event, Created) and event.prefix == node for event in trace.events):
        trace.tree.log_path(node)  # it says which edges the trace lacks


def stored_scene(trace: Trace, scale: Scale = PROBABILITIES, hidden: Hidden = NOTHING) -> Scene:
    return stored_drawing(trace)(scale, hidden)


@contextmanager
def _if_damaged() -> Iterator[None]:
    try:
        yield
    except (LookupError, TypeError, ValueError, ArithmeticError, StopIteration) as error:
        # Each event was well formed, and yet together they tell of no search.
        raise InputError("The trace is damaged: its events do not fit together.") from error
