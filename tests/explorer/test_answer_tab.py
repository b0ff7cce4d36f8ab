"""The order of the labels in the Answer tab."""

from core import LinearTree
from explorer.scene.row import RowFacts
from explorer.scene.scenes import explore_scene
from tests.scenes import annotated, checked


def answer_tab(count, on, truly_on):
    """For independent labels, of which those in `on` are likelier on than off."""
    scores = [3.0 if label in on else -3.0 for label in range(count)]
    tree = LinearTree(scores, [[0.0] * label for label in range(count)])
    row = RowFacts(truth=tuple(int(label in truly_on) for label in range(count)))
    scene = explore_scene(annotated(tree, "greedy"), row=row)
    return checked(scene)["details"]["answer"]


def test_many_labels_begin_with_those_that_differ_and_then_those_that_are_on():
    tab = answer_tab(30, on={2, 9, 28}, truly_on={2, 9, 17})
    assert tab["listed"] == [17, 28, 2, 9]
    others = sorted(set(range(30)) - {2, 9, 17, 28})
    assert tab["folded"] == ("26 other labels: 0 in every column", others)


def test_few_labels_keep_their_order():
    tab = answer_tab(14, on={2, 9}, truly_on={2, 13})
    assert (tab["listed"], tab["folded"]) == (list(range(14)), None)
