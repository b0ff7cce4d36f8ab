"""Folding a deep tree's picture: a run of nodes with only one way on is drawn as one edge."""

from collections import defaultdict
from collections.abc import Sequence

from core.searching.prefixes import Prefix

FOLDS_FROM = 33  # labels; in fewer, folding waits to be asked for
SHORTEST_RUN = 3


def unfolded(
    reached: Sequence[Prefix], created: Sequence[Prefix], kept: set[Prefix]
) -> dict[Prefix, Prefix]:
    """The nodes that are still drawn after folding, each with the nearest drawn node above it.

    `reached` lists parents before their children. These nodes stay: forks, the first node of each
    branch, dead ends, and those in `kept`. So do the other `created` children of a drawn node,
    unless a fold starts there.
    """
    ways = defaultdict[Prefix, list[Prefix]](list)
    for prefix in reached[1:]:
        ways[prefix[:-1]].append(prefix)

    def forced(prefix: Prefix) -> bool:
        # The first step stays, or a search that wastes no node would begin with nothing to see.
        alone = len(prefix) > 1 and len(ways[prefix]) == len(ways[prefix[:-1]]) == 1
        return alone and prefix not in kept

    parents: dict[Prefix, Prefix] = {(): ()}
    starts_fold = set()
    tops: list[Prefix] = [()]
    for top in tops:
        for first in ways[top]:
            run = [first]
            while forced(run[-1]):
                run += ways[run[-1]]
            if len(run) > SHORTEST_RUN:
                parents[run[-1]] = top
                starts_fold.add(top)
            else:
                parents.update({prefix: prefix[:-1] for prefix in run})
            tops.append(run[-1])
    known = set(reached)
    drawn = set(parents)
    for prefix in created:
        above = prefix[:-1]
        if prefix not in known and above in drawn and above not in starts_fold:
            parents[prefix] = above
    return parents
