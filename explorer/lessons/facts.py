"""The numbers in a lesson's text: each `{fact}` is worked out by core on the slide's own tree."""

import math
import re
from collections.abc import Callable
from functools import cached_property

from core import h_l, h_nl, h_star
from core.annotation.optimum import Optimum, optimum
from core.audit.report import Report
from core.catalogue import as_method
from core.errors import InputError
from core.search.cache import CachedTree
from core.search.trace import Result
from core.search.tree import Prefix, log
from core.study.measure import solve
from explorer.scene.notation import Labels
from explorer.searches import PageSearch


class Facts:
    def __init__(self, shown: PageSearch) -> None:
        self._shown, self._scale = shown, shown.scale
        self._tree = CachedTree(shown.problem.tree(shown.row), math.inf)
        self._labels = Labels.of(self._tree)

    def fill(self, text: str) -> str:
        return re.sub(r"\{(\w+) *([^{}]*)\}", lambda found: self._fact(*found.groups()), text)

    def _fact(self, name: str, argument: str) -> str:
        value, node, d = self._scale.value, self._labels.node, self._shown.view.depth
        of_search: dict[str, Callable[[Result], str]] = {
            "answer": lambda result: node(result.prefix),
            "probability": lambda result: value(result.log_probability),
            "nodes": lambda result: f"{result.nodes:,}",
            "evaluations": lambda result: f"{result.evaluations:,}",
            "verdict": self._verdict,
        }
        of_node: dict[str, Callable[[Prefix], float]] = {
            "g": self._log_g,
            "edge": lambda prefix: self._log_edge(prefix) if prefix else 0.0,
            "h": self._log_h,
            "e": lambda prefix: self._log_g(prefix) + self._log_h(prefix),
            "h_l": lambda prefix: log(h_l(self._tree, prefix, d)),
            "h_nl": lambda prefix: log(h_nl(self._tree, prefix, d)),
            "h_star": lambda prefix: log(h_star(self._tree, prefix)),
        }
        of_tree: dict[str, Callable[[], str]] = {
            "optimum": lambda: node(self._best.prefix),
            "best": lambda: value(self._best.log_probability),
            "leaves": lambda: f"{math.prod(self._tree.arities):,}",
            "violations": lambda: f"{len(self._report.violations):,}",
            "culprit": lambda: node(c.prefix) if (c := self._report.culprit) else "none",
        }
        if name in of_search:
            method = as_method(argument) if argument else self._shown.method
            budget, seed = self._shown.problem.budget, self._shown.view.seed
            return of_search[name](solve(self._tree, method, budget, seed))
        if name in of_node:
            return value(of_node[name](self._tree.node(argument.strip().removeprefix("root"))))
        if name in of_tree:
            return of_tree[name]()
        known = ", ".join([*of_search, *of_node, *of_tree])
        raise InputError(f"There is no fact {{{name}}}. They are {known}.")

    @cached_property
    def _best(self) -> Optimum:
        return optimum(self._shown.problem, self._shown.row)

    @cached_property
    def _report(self) -> Report:
        return self._shown.audited().report

    def _verdict(self, result: Result) -> str:
        reached = self._best.reached_by(result)
        if reached is None:
            return "not known to be the optimum"
        return "the optimum" if reached else "not the optimum"

    def _log_edge(self, prefix: Prefix) -> float:
        return self._tree.log_edges([prefix[:-1]])[0][prefix[-1]]

    def _log_g(self, prefix: Prefix) -> float:
        return sum(self._log_edge(prefix[: level + 1]) for level in range(len(prefix)))

    def _log_h(self, prefix: Prefix) -> float:
        heuristic = self._shown.method.heuristic
        inner = len(prefix) < self._tree.depth
        return heuristic.log_h(self._tree, prefix) if heuristic and inner else 0.0
