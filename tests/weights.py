"""Heuristics that read a tree's weights, as a user would write them."""

import math


def from_weights(tree, prefix):
    """h_l down to the leaves."""
    scores, weights = tree.linear
    h = 1.0
    for j in range(len(prefix), tree.depth):
        score = scores[j] + sum(weights[j][k] * value for k, value in enumerate(prefix))
        undecided = weights[j][len(prefix) : j]
        highest = score + sum(weight for weight in undecided if weight > 0)
        lowest = score + sum(weight for weight in undecided if weight < 0)
        h *= 1 / (1 + math.exp(-max(highest, -lowest)))
    return h


def forgets_negative_weights(tree, prefix):
    """h_l, except that it never lets an undecided label lower a score."""
    scores, weights = tree.linear
    h = 1.0
    for j in range(len(prefix), tree.depth):
        score = scores[j] + sum(weights[j][k] * value for k, value in enumerate(prefix))
        highest = score + sum(weight for weight in weights[j][len(prefix) : j] if weight > 0)
        h *= 1 / (1 + math.exp(-max(highest, -score)))
    return h
