"""Asking the solver for a tree on which some conditions hold.

Products of many unknowns are hard for it. So it first gets easier questions that allow more than
real trees can do. If one of those has no solution, then no tree meets the conditions.
"""

from contextlib import suppress
from fractions import Fraction
from functools import cache

from core.auditing.proving.definitions import definition
from core.auditing.proving.logarithms import in_logarithms, smt_number
from core.auditing.proving.solver import Solver, Undecided
from core.auditing.proving.terms import (
    ONE,
    ZERO,
    Term,
    bottom_up,
    edge,
    extreme,
    number,
    substituted,
    term,
    times,
)
from core.searching.prefixes import Prefix

Ones = dict[Prefix, float]
"""P(1 | node), for some or all of a tree's nodes."""

# The shares of the whole time limit that one question may take.
QUICK_SHARE = 0.03
FULL_SHARE = 0.2


class Questions:
    """The questions about the trees of one depth."""

    def __init__(self, solver: Solver, depth: int, seconds: float) -> None:
        self._solver = solver
        self.depth = depth
        self._seconds = seconds

    def guess(self, conditions: list[Term]) -> Ones | None:
        """None if no tree meets the conditions. Otherwise edges that may do so, found quickly."""
        try:
            return self._edges(conditions, QUICK_SHARE)
        except Undecided:
            return {}

    def find(self, conditions: list[Term]) -> Ones | None:
        """Edges for a `TableTree` that meets the conditions, or None if no tree does.

        Raises `Undecided` if the solver gives up, and `OnlyOnChains` if no table meets them.
        """
        # At first, a built-in bound is any number from h* to 1.
        if self._are_impossible(conditions):
            return None
        defined = self._defined(conditions, chains_too=True)
        if self._are_impossible(defined):
            return None
        on_tables = self._defined(defined, chains_too=False)
        found = self._edges(on_tables, FULL_SHARE)
        if found is None and on_tables != defined:
            raise OnlyOnChains
        return found

    def _are_impossible(self, conditions: list[Term]) -> bool:
        known = _with_facts(conditions, self.depth)
        question = in_logarithms(known + _halves(conditions))
        with suppress(Undecided):
            if self._solver.solve(question, "linear", FULL_SHARE * self._seconds) is None:
                return True
        with suppress(Undecided):
            return self._edges(conditions, FULL_SHARE) is None
        return False

    def _defined(self, conditions: list[Term], *, chains_too: bool) -> list[Term]:
        """The conditions, with each bound's definition in its place.

        What h_box and h_auto give on a chain depends on its model, so they stay if `chains_too`.
        """

        def defined(part: Term) -> Term:
            if part.operation != "bound":
                return part
            bound, node = part.arguments
            if chains_too and not bound.from_edges:
                return part
            return definition(bound, node, self.depth)

        return substituted(conditions, defined)

    def _edges(self, conditions: list[Term], share: float) -> Ones | None:
        question, names = _in_products(_with_facts(conditions, self.depth))
        model = self._solver.solve(question, "nonlinear", share * self._seconds)
        if model is None:
            return None
        edges = {part.arguments[0]: names[part] for part in names if part.operation == "edge"}
        return {node: model[name] for node, name in edges.items() if name in model}


class OnlyOnChains(Undecided):
    """The conditions can hold only if h_box or h_auto gives what it never does on a table."""


def _with_facts(conditions: list[Term], depth: int) -> list[Term]:
    """The conditions, with what is true of their unknowns on every tree.

    h* is spelt out as far down as the conditions say anything about the tree.
    """
    parts = bottom_up(conditions)
    read = [part.arguments[0] for part in parts if part.operation == "edge"]
    bounds = [part for part in parts if part.operation == "bound"]
    capped = {bound.arguments[1] for bound in bounds}
    opened = {node[:level] for node in read for level in range(len(node) + 1)}
    opened |= {node[:level] for node in capped for level in range(len(node))}

    def h_star(node: Prefix) -> Term:
        if node in opened:
            ways = (times(edge(node, value), h_star((*node, value))) for value in (0, 1))
            return extreme("max", ways)
        under_a_bound = any(node[:level] in capped for level in range(len(node) + 1))
        # Where nothing is known, the worst case is a path of certain edges.
        return term("h*", node) if under_a_bound and len(node) < depth else ONE

    known = substituted(
        conditions, lambda part: h_star(part.arguments[0]) if part.operation == "h*" else part
    )
    for bound in bounds:
        known += [term("<=", h_star(bound.arguments[1]), bound), term("<=", bound, ONE)]
    for part in bottom_up(known):
        if part.operation == "edge":
            known += _range_of_edge(part.arguments[0])
        elif part.operation == "h*":
            least = number(Fraction(1, 2 ** (depth - len(part.arguments[0]))))
            known += [term("<=", least, part), term("<=", part, ONE)]
    return known


@cache
def _range_of_edge(node: Prefix) -> list[Term]:
    """Each edge is at most 1. As they sum to 1, neither is then below 0."""
    return [term("<=", edge(node, value), ONE) for value in (0, 1)]


def _halves(conditions: list[Term]) -> list[Term]:
    """What logarithms can keep of "the edges sum to 1": a half lies between them.

    That helps only where the conditions have constants to compare edges with.
    """
    parts = bottom_up(conditions)
    if all(part is ZERO or part is ONE for part in parts if part.operation == "number"):
        return []
    half = number(0.5)
    facts = []
    for node in (part.arguments[0] for part in parts if part.operation == "edge"):
        edges = [edge(node, 0), edge(node, 1)]
        facts += [term("<=", extreme("min", edges), half), term("<=", half, extreme("max", edges))]
    return facts


def _in_products(conditions: list[Term]) -> tuple[str, dict[Term, str]]:
    """The conditions in SMT-LIB, and the name of each term there.

    Terms are numbered in the order in which they come. So the same conditions at another node give
    the same text, whose answer the solver remembers.
    """
    names: dict[Term, str] = {}
    lines = []
    for part in bottom_up(conditions):
        name = names[part] = f"t{len(names)}"
        inner = [names[each] for each in part.parts]
        match part.operation:
            case "edge" | "bound" | "h*":
                lines.append(f"(declare-const {name} Real)")
            case "root":
                power = " ".join([name] * part.arguments[1])
                lines.append(f"(declare-const {name} Real)")
                lines.append(f"(assert (and (<= 0 {name}) (= (* {power}) {inner[0]})))")
            case "number":
                lines.append(f"(define-fun {name} () Real {smt_number(part.arguments[0])})")
            case "max" | "min":
                a, b = inner
                test = "<" if part.operation == "max" else ">"
                lines.append(f"(define-fun {name} () Real (ite ({test} {a} {b}) {b} {a}))")
            case "if":
                lines.append(f"(define-fun {name} () Real (ite {' '.join(inner)}))")
            case "+" | "-" | "*" | "/":
                lines.append(f"(define-fun {name} () Real ({part.operation} {' '.join(inner)}))")
            case comparison:
                lines.append(f"(define-fun {name} () Bool ({comparison} {' '.join(inner)}))")
    lines += [f"(assert {names[condition]})" for condition in conditions]
    return "\n".join(lines), names
