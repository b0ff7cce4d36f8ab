"""Sound heuristics, seeded mutations of them, and a judge that shares no code with core."""

import ast
import copy
import math
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any, Literal

SOUND = {
    "h_nl^2, by recursion": """
def h(tree, prefix, d=2):
    if d == 0 or len(prefix) == tree.depth:
        return 1.0
    edges = tree.probabilities(prefix)
    return max(edges[value] * h(tree, (*prefix, value), d - 1) for value in (0, 1))
""",
    "h_nl^2, written out": """
def h(tree, prefix):
    edges = tree.probabilities(prefix)
    if len(prefix) + 1 >= tree.depth:
        return max(edges[0], edges[1])
    left = edges[0] * max(tree.probabilities((*prefix, 0)))
    right = edges[1] * max(tree.probabilities((*prefix, 1)))
    return left if left > right else right
""",
    "h_nl^2, in a loop": """
def h(tree, prefix):
    best = -1.0
    for value in (0, 1):
        way = tree.probabilities(prefix)[value]
        if len(prefix) + 1 < tree.depth:
            way *= max(tree.probabilities((*prefix, value)))
        if way > best:
            best = way
    return best
""",
    "h_l^3": """
def h(tree, prefix):
    estimate = 1.0
    for down in range(min(3, tree.depth - len(prefix))):
        nodes = [prefix + way for way in product((0, 1), repeat=down)]
        estimate *= max(max(tree.probabilities(node)) for node in nodes)
    return estimate
""",
    "h_flip^1": """
def h(tree, prefix):
    along, best = 1.0, 0.0
    for _ in range(tree.depth - len(prefix)):
        edges = tree.probabilities(prefix)
        likelier = 1 if edges[1] > edges[0] else 0
        best = max(best, along * edges[1 - likelier])
        along *= edges[likelier]
        prefix = (*prefix, likelier)
    return max(best, along)
""",
}

Mutation = Callable[[ast.AST, random.Random], Iterator[str]]
"""Gives the expressions that may take the place of one node of a syntax tree."""


def _wrong_index(node: ast.AST, chance: random.Random) -> Iterator[str]:
    match node:
        case ast.Subscript(items, index):
            yield f"{ast.unparse(items)}[1 - ({ast.unparse(index)})]"
        case ast.Tuple([ast.Starred(start), last]):
            yield f"(*{ast.unparse(start)}, 1 - {ast.unparse(last)})"


def _min_for_max(node: ast.AST, chance: random.Random) -> Iterator[str]:
    match node:
        case ast.Name("max"):
            yield "min"
        case ast.Compare(left, [ast.Gt()], [right]):
            yield f"{ast.unparse(left)} < {ast.unparse(right)}"


def _dropped_child(node: ast.AST, chance: random.Random) -> Iterator[str]:
    match node:
        case ast.Tuple([ast.Constant(0), ast.Constant(1)]):
            yield from ("(0,)", "(1,)")
        case ast.Call(ast.Name("max"), [first, second]):
            yield from (ast.unparse(first), ast.unparse(second))


def _threshold(node: ast.AST, chance: random.Random) -> Iterator[str]:
    match node:
        case ast.Compare(left, [ast.Gt()], [right]):  # a near tie counts as a tie
            for digits in chance.sample(range(2, 8), 3):
                yield f"{ast.unparse(left)} > {ast.unparse(right)} + 1e-{digits}"
        case ast.Call(ast.Attribute(_, "probabilities")):  # a small edge counts as 0
            least = round(chance.uniform(0.01, 0.4), 3)
            yield f"[edge if edge >= {least} else 0.0 for edge in {ast.unparse(node)}]"


def _off_by_one(node: ast.AST, chance: random.Random) -> Iterator[str]:
    match node:
        case ast.Attribute(_, "depth") | ast.Name("d" | "down", ast.Load()) | ast.Constant(2 | 3):
            yield from (f"{ast.unparse(node)} + 1", f"max(0, {ast.unparse(node)} - 1)")


MUTATIONS: dict[str, Mutation] = {
    "a wrong index": _wrong_index,
    "min for max": _min_for_max,
    "a dropped child": _dropped_child,
    "a threshold": _threshold,
    "an off-by-one depth": _off_by_one,
}


@dataclass(frozen=True)
class Mutant:
    kind: str
    source: str

    @property
    def function(self) -> Any:
        return function_of(self.source)


def function_of(source: str) -> Any:
    names: dict[str, Any] = {"product": product}
    exec(source, names)
    return names["h"]


def mutants(seed: int = 0, each: int = 12) -> list[Mutant]:
    """So many of each kind. Each differs from a sound heuristic in one expression."""
    chance = random.Random(seed)
    found = []
    for kind, mutation in MUTATIONS.items():
        sources = [new for old in SOUND.values() for new in _rewritten(old, mutation, chance)]
        found += [Mutant(kind, source) for source in chance.sample(sources, each)]
    return found


def _rewritten(source: str, mutation: Mutation, chance: random.Random) -> Iterator[str]:
    syntax = ast.parse(source)
    for place, node in enumerate(ast.walk(syntax)):
        for expression in mutation(node, chance):
            changed = copy.deepcopy(syntax)
            old = list(ast.walk(changed))[place]
            yield ast.unparse(_Replacement(old, expression).visit(changed))


class _Replacement(ast.NodeTransformer):
    def __init__(self, old: ast.AST, expression: str) -> None:
        self._old = old
        self._new = ast.parse(expression, mode="eval").body

    def visit(self, node: ast.AST) -> ast.AST:
        return self._new if node is self._old else self.generic_visit(node)


class PlainTree:
    """P(1 | node) for each inner node."""

    def __init__(self, ones: dict[tuple[int, ...], float]) -> None:
        self.ones = ones
        self.depth = 1 + max(map(len, ones))

    def probabilities(self, prefix: tuple[int, ...]) -> tuple[float, float]:
        return 1 - self.ones[prefix], self.ones[prefix]

    def h_star(self, prefix: tuple[int, ...]) -> float:
        if len(prefix) == self.depth:
            return 1.0
        edges = enumerate(self.probabilities(prefix))
        return max(edge * self.h_star((*prefix, value)) for value, edge in edges)

    def refutes(self, function: Any) -> bool:
        """Like the audit, it raises an error if any node has no value from 0 up."""
        shares: list[float] = [function(self, node) / self.h_star(node) for node in self.ones]
        if min(shares) < 0:
            raise ValueError("The estimate is negative.")
        return min(shares) < 1 - 1e-9


def judgement(function: Any, trees: int = 4000) -> Literal["sound", "inadmissible", "raises"]:
    """By brute force on trees of 1 to 5 labels. "raises" means an error, and no violation.

    The edges are made to catch these mutations: most are certain, even, or a hair from even.
    """
    chance = random.Random(0)

    def one() -> float:
        hair = chance.choice((-1, 1)) * math.pow(10, chance.uniform(-8.5, -1))
        return chance.choice((0.0, 1.0, 0.5, 0.5 + hair, chance.random()))

    raises = False
    for done in range(trees):
        nodes = [node for level in range(1 + done % 5) for node in product((0, 1), repeat=level)]
        try:
            if PlainTree({node: one() for node in nodes}).refutes(function):
                return "inadmissible"
        except (LookupError, ValueError):
            raises = True
    return "raises" if raises else "sound"
