"""Lining up a list of visits from paper with the right one.

On screen, the exercise goes on from the right state after a mistake. Paper cannot, and compared by
position, one visit too few or too many would make all the later ones wrong.
"""

from collections.abc import Sequence
from functools import cache

from explorer.course.node_names import STOP


def lined_up(given: Sequence[str], right: Sequence[str]) -> list[str]:
    """An answer for each of the `right` visits, and then one for stopping; blank if none is left.

    A visit that is wrong, missing or extra costs one point. Of all readings, it takes the one with
    the most points.
    """
    if STOP in given:
        given = given[: given.index(STOP)]
    wanted = [*right, STOP]

    def points(answers: list[str]) -> int:
        return sum(a == b for a, b in zip(answers, wanted[-len(answers) :], strict=True))

    @cache
    def best(step: int, at: int) -> list[str]:
        """The answers from `step` on, if the visits before `at` are used up."""
        if at >= len(given):
            return [STOP] + [""] * (len(right) - step)
        visit = given[at]
        if step == len(right):
            return [visit]
        following = [at + 1]
        if visit != right[step]:
            if visit in right[step + 1 :]:
                following.append(at)  # this step's visit is missing
            if right[step] in given[at + 1 :]:
                following.append(at + 2)  # a visit is extra
        return [visit, *max((best(step + 1, place) for place in following), key=points)]

    return best(0, 0)
