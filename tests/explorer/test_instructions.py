"""A student who follows an exercise's instructions gets the h that the exercise asks for."""

import pytest

from core.catalogue import Catalogue
from core.sources.fair_trees import random_tree
from explorer.course.algorithm import Exercise
from explorer.course.instructions import instructions


def by_departures(tree, node, d):
    """The instructions for h_flip, followed word by word."""
    products, product = [], 1.0
    while d and len(node) < tree.depth:
        edges = list(tree.probabilities(node))
        likelier = edges.index(max(edges))
        rest = by_departures(tree, (*node, 1 - likelier), d - 1)
        products.append(product * edges[1 - likelier] * rest)
        product, node = product * edges[likelier], (*node, likelier)
    return max([product, *products])


@pytest.mark.parametrize(
    ("name", "d", "words"),
    [
        ("astar:h_flip:1", 1, "to the end of that edge. Take the largest"),
        ("astar:auto", 1, "to the end of that edge. Take the largest"),
        ("astar:h_flip:2", 2, "A path may leave 2 times in all"),
        ("astar:h_box", 0, "h is 1 at every node"),
    ],
)
def test_the_bounds_beyond_the_paper_can_be_worked_by_hand(name, d, words):
    method = Catalogue().method(name)
    assert words in " ".join(instructions(method, random_tree(0)))
    for seed in range(10):
        exercise = Exercise(method, seed)
        asked = {q.node: q.value for q in exercise.questions if q.kind == "h"}
        assert asked
        assert asked == pytest.approx({n: by_departures(exercise.tree, n, d) for n in asked})


def test_each_word_of_a_formula_is_explained_once():
    method = Catalogue().method("astar:formula:min(h_nl(1) ** remaining, h_nl(1), greedy)")
    assert instructions(method, random_tree(0))[2] == (
        "h = min(h_nl(1) ** remaining, h_nl(1), greedy). "
        "In it, h_nl(1) is the larger of the two edges below a node. "
        "In it, remaining is the number of edges from the node to a leaf. "
        "In it, greedy is the product of the edges from the node to a leaf, "
        "taking the likelier each time."
    )
