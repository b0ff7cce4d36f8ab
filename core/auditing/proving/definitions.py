"""The built-in heuristics as terms, on a tree of two-valued labels.

Their own code adds logarithms and rounds them, which a solver cannot follow. Tests hold each
definition equal to that code.
"""

from functools import reduce
from itertools import product

from core.auditing.proving.terms import ONE, Term, edge, extreme, number, term, times
from core.heuristics.bounds import Bound
from core.searching.prefixes import Prefix


def definition(bound: Bound, node: Prefix, depth: int) -> Term:
    """The bound's value at a node of a `TableTree` with `depth` labels."""
    remaining = depth - len(node)
    d = remaining if bound.d == "all" else min(bound.d, remaining)
    match bound.symbol:
        case "h_nl":
            return _best_path(node, d)
        case "h_l":
            return reduce(times, (_largest_edge(node, down) for down in range(d)), ONE)
        case "h_flip":
            return _departures(node, d, depth)
        case "h_box":
            return ONE
        case "h_auto":
            return _departures(node, 1, depth)
        case "h_mean":
            return number(0.5**d)
        case "h_signs":
            return reduce(times, (_edge_by_signs(node, down) for down in range(d)), ONE)
    raise NotImplementedError(bound.symbol)


def greedy(node: Prefix, depth: int) -> Term:
    if len(node) == depth:
        return ONE
    zero, one = (times(edge(node, value), greedy((*node, value), depth)) for value in (0, 1))
    return _by_likelier_edge(node, zero, one)


def _by_likelier_edge(node: Prefix, if_zero: Term, if_one: Term) -> Term:
    return term("if", term("<", edge(node, 0), edge(node, 1)), if_one, if_zero)


def _best_path(node: Prefix, d: int) -> Term:
    if d == 0:
        return ONE
    ways = (times(edge(node, value), _best_path((*node, value), d - 1)) for value in (0, 1))
    return extreme("max", ways)


def _largest_edge(node: Prefix, down: int) -> Term:
    """The largest edge that leaves the nodes which lie `down` levels below this one."""
    below = [node + way for way in product((0, 1), repeat=down)]
    return extreme("max", (edge(each, value) for each in below for value in (0, 1)))


def _departures(top: Prefix, most: int, depth: int) -> Term:
    known: dict[tuple[Prefix, int], Term] = {}

    def below(node: Prefix, d: int) -> Term:
        if d == 0 or len(node) == depth:
            return ONE
        if (node, d) not in known:
            known[node, d] = _by_likelier_edge(node, given(node, d, 0), given(node, d, 1))
        return known[node, d]

    def given(node: Prefix, d: int, likelier: int) -> Term:
        stays = times(edge(node, likelier), below((*node, likelier), d))
        departs = times(edge(node, 1 - likelier), below((*node, 1 - likelier), d - 1))
        return extreme("max", [stays, departs])

    return below(top, most)


def _edge_by_signs(node: Prefix, down: int) -> Term:
    """The largest edge that h_signs finds `down` levels below a node."""
    plain = node + (0,) * down

    def favouring(value: int, chosen: Prefix) -> Term:
        at = len(chosen)
        if at == len(plain):
            return _largest_edge(chosen, 0)
        flipped = (*plain[:at], 1, *plain[at + 1 :])
        helps = term("<", edge(plain, value), edge(flipped, value))
        return term("if", helps, favouring(value, (*chosen, 1)), favouring(value, (*chosen, 0)))

    return extreme("max", [favouring(0, node), favouring(1, node)])
