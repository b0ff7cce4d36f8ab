"""An exercise's tree as a scene: every edge shows, and of the nodes' numbers only some."""

from collections.abc import Mapping
from dataclasses import replace

from core.annotation.annotate import annotate
from explorer.course.algorithm import Exercise
from explorer.course.questions import ROOT, name_of
from explorer.scene.builder import SceneBuilder
from explorer.scene.geometry import Cell
from explorer.scene.hiding import NOTHING
from explorer.scene.pane import cells
from explorer.scene.plan import PanePlan
from explorer.scene.row import NO_ROW
from explorer.scene.scale import Scale
from explorer.scene.types import Scene

_ROOM = "0.0000"


class _ByHand(Scale):
    """Four digits write every g of a `random` tree in full, as a student works it out."""

    def value(self, log_value: float | None, digits: int = 4) -> str:
        return super().value(log_value, digits)

    def apart(self, log_a: float, log_b: float) -> tuple[str, str]:
        return self.value(log_a), self.value(log_b)


def picture(exercise: Exercise, texts: Mapping[str, str], stop: int | None = None) -> Scene:
    """`texts` has, by a question's key, what its node shows. The root shows its true numbers.

    The nodes have the same size whatever is written in them, so the tree stays put.
    With `stop`, the scene does not tell what follows that step.
    """
    annotated = annotate([exercise.trace], exercise.tree, both_bounds=False)
    builder, [replay] = SceneBuilder(annotated, scale := _ByHand()), annotated.replays
    g, e, estimates = cells(builder.drawn, replay, annotated.columns[0], scale)
    own = [g]
    if estimates:
        goes_by_e = replace(e, in_use=True)
        own += [Cell("h", "h", False, estimates[-1].values), goes_by_e]
    roomy = [replace(cell, values=dict.fromkeys(cell.values, _ROOM)) for cell in own]
    scene, geometry = builder.scene([PanePlan([roomy], stop=stop)], NO_ROW, NOTHING)
    names = list(map(name_of, geometry.index))
    scene["panes"][0]["values"] = {
        cell.key: [
            cell.values[()] if n == ROOT else texts.get(f"{cell.key} {n}", "") for n in names
        ]
        for cell in own
    }
    return scene


def solved(exercise: Exercise) -> dict[str, str]:
    """The `texts` for the model answer."""
    return {question.key: question.right for question in exercise.questions}
