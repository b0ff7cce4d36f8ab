"""From annotated searches to a scene. Nothing here runs a search or calls a model."""

from collections.abc import Sequence

from core.annotation.annotate import Annotated, annotate
from core.errors import InputError
from core.searching.prefixes import Prefix
from core.searching.trace import Trace
from explorer.scene.answer import answer_tab
from explorer.scene.area import area
from explorer.scene.comparison import compare
from explorer.scene.hiding import NOTHING, Hidden
from explorer.scene.lookahead import lookahead
from explorer.scene.pane import cells
from explorer.scene.row import NO_ROW, RowFacts
from explorer.scene.scale import PROBABILITIES, Scale
from explorer.scene.shapes import legend
from explorer.scene.stage import Stage
from explorer.scene.types import Scene
from explorer.scene.verdict import missed


def explore_scene(
    annotated: Annotated,
    scale: Scale = PROBABILITIES,
    row: RowFacts = NO_ROW,
    bounds: bool = True,
    hidden: Hidden = NOTHING,
    landmarks: Sequence[tuple[Prefix, str]] = (),
) -> Scene:
    """One search and its side panel. Nodes hold g and, with `bounds`, the heuristics."""
    stage, [replay] = Stage(annotated, scale), annotated.replays
    g, e, estimates = cells(stage.drawn, replay, annotated.columns[0], scale)
    scene, geometry = stage.scene(
        [[[g, e], estimates] if bounds and estimates else [[g]]], row, hidden
    )
    [pane] = scene["panes"]
    pane["landmarks"] = [(geometry.index[p], tag) for p, tag in landmarks if p in geometry.index]
    if (greedy := row.beaten_by(replay.result)) and greedy.prefix in geometry.index:
        pane["greedy"] = geometry.index[greedy.prefix]
        pane["verdict"]["missed"] = missed(replay, greedy, stage.labels)
    scene["details"] = {
        "glossary": scale.glossary(replay.method.weight),
        "area": area(replay, stage.drawn, stage.selection, scale),
        "lookahead": lookahead(annotated, stage.drawn, geometry, stage.labels),
        "answer": answer_tab(annotated, row, stage.labels),
    }
    return scene


def compare_scene(
    annotated: Annotated,
    scale: Scale = PROBABILITIES,
    row: RowFacts = NO_ROW,
    hidden: Hidden = NOTHING,
) -> Scene:
    """Two searches in one layout, as in Figure 4. A node shows only what its search goes by."""
    stage, grids, (left, right) = Stage(annotated, scale), [], annotated.replays
    for replay, columns in zip(annotated.replays, annotated.columns, strict=True):
        g, e, estimates = cells(stage.drawn, replay, columns, scale)
        grids.append([[g, *estimates, e] if estimates else [g]])
    scene, geometry = stage.scene(grids, row, hidden)
    comparison = compare(left, right, stage.labels)
    for side, only in zip(scene["panes"], comparison.only, strict=True):
        side["only"] = [geometry.index[prefix] for prefix in only if prefix in geometry.index]
        sides = zip(comparison.rivals, ("left’s choice", "right’s choice"), strict=False)
        side["landmarks"] = [(geometry.index[p], tag) for p, tag in sides if p in geometry.index]
    scene["headline"], scene["jump"] = comparison.text, comparison.parting
    scene["legend"] = legend(scene["panes"], scale)
    return scene


def stored_scene(trace: Trace, scale: Scale = PROBABILITIES, hidden: Hidden = NOTHING) -> Scene:
    """From a trace alone, which anyone may have written."""
    try:
        return explore_scene(annotate([trace]), scale, hidden=hidden)
    except (LookupError, TypeError, ValueError, ArithmeticError, StopIteration) as error:
        # Each event was well formed, and yet together they tell of no search.
        raise InputError("The trace is damaged: its events do not fit together.") from error
