"""An exercise's tree as a scene: every edge shows, and of the nodes' numbers only some."""

from collections.abc import Mapping
from dataclasses import replace

from core.annotation.annotate import annotate
from core.annotation.wanted import LAST_STEP
from core.searching.prefixes import Prefix
from explorer.course.algorithm import Exercise
from explorer.scene.builder import SceneBuilder
from explorer.scene.geometry import Cell
from explorer.scene.hiding import NOTHING
from explorer.scene.pane import cells
from explorer.scene.plan import PanePlan
from explorer.scene.row import NO_ROW
from explorer.scene.scale import Scale
from explorer.scene.types import Scene

_WIDEST_TEXT = "0.0000"


class _ByHand(Scale):
    """Shows four digits, which is every g of an exercise's tree in full, as a student finds it."""

    def value(self, log_value: float | None, digits: int = 4) -> str:
        return super().value(log_value, digits)

    def apart(self, log_a: float, log_b: float) -> tuple[str, str]:
        return self.value(log_a), self.value(log_b)


def picture(exercise: Exercise, texts: Mapping[str, str], stop: int | None = None) -> Scene:
    """`texts` has, by a question's key, what its node shows. The root shows its true numbers.

    The nodes have the same size whatever is written in them, so the tree stays put.
    With `stop`, the scene does not tell what follows that step.
    """
    annotated = annotate([exercise.trace], exercise.tree, both_bounds=False, wanted=LAST_STEP)
    [replay] = annotated.replays
    builder = SceneBuilder(annotated, _ByHand())
    g, e, estimates = cells(builder.drawn, replay, annotated.columns[0], builder.labels.scale)
    shown = [g]
    if estimates:
        shown += [Cell("h", "h", False, estimates[-1].values), replace(e, in_use=True)]
    # The scene is laid out for the widest texts, and the real ones are put in afterwards.
    numbers = (question.right for question in exercise.questions if question.value is not None)
    longest = max([_WIDEST_TEXT, *numbers], key=len)
    widest = [replace(cell, values=dict.fromkeys(cell.values, longest)) for cell in shown]
    scene, geometry = builder.scene([PanePlan([widest], stop=stop)], NO_ROW, NOTHING)

    def text(cell: Cell, node: Prefix) -> str:
        key = f"{cell.symbol} {exercise.names.of(node)}"
        return texts.get(key, "") if node else cell.values[node]

    scene["panes"][0]["values"] = {
        cell.key: [text(cell, node) for node in geometry.index] for cell in shown
    }
    return scene


def solved(exercise: Exercise) -> dict[str, str]:
    """The `texts` for the model answer."""
    return {question.key: question.right for question in exercise.questions}
