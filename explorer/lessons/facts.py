"""The numbers in a lesson's text: each `{fact}` is worked out by core on the slide's own tree."""

import math
import re
from collections.abc import Callable
from functools import cached_property

from core import h_l, h_nl, h_star
from core.annotation.optimum import Optimum, find_optimum
from core.annotation.wanted import node_named
from core.auditing.report import Check, Report
from core.errors import InputError
from core.searching.cache import CachedTree
from core.searching.events import Result
from core.searching.method import run_search
from core.searching.prefixes import Prefix, describe
from explorer.lessons.maths import as_text
from explorer.scene.notation import Labels, without_pictures
from explorer.scene.scale import COSTS, PROBABILITIES
from explorer.searches import PageSearch

FACT = re.compile(r"\{([^\W\d]\w*)(?: +|(?=\}))([^{}]*)\}")
# TeX has braces of its own: those of one letter, and those after a command, a ^ or a _.
_FACT_IN_FORMULA = re.compile(rf"(?<![\w^}}\]])(?!\{{\w\}}){FACT.pattern}")


class Facts:
    """Fills in one slide's facts. A fact is about a search, about a node or about the tree."""

    def __init__(self, shown: PageSearch) -> None:
        self._shown = shown
        self._scale = shown.scale.on(shown.tree)
        self._tree = CachedTree(shown.tree)
        self._labels = Labels.with_pictures(self._tree)

    def fill(self, text: str) -> str:
        return FACT.sub(lambda found: self._fact(*found.groups()), text)

    def fill_known(self, text: str) -> str:
        """It leaves the braces that hold no fact."""
        return FACT.sub(lambda found: self._if_known(found) or found[0], text)

    def fill_formula(self, tex: str) -> str:
        def in_tex(found: re.Match[str]) -> str:
            value = self._if_known(found)
            return as_text(without_pictures(value).replace("`", "")) if value else found[0]

        return _FACT_IN_FORMULA.sub(in_tex, tex)

    def _if_known(self, found: re.Match[str]) -> str | None:
        try:
            return self._fact(*found.groups())
        except InputError:
            return None

    def _fact(self, name: str, argument: str) -> str:
        shown = self._shown
        leaf_name = self._labels.in_full if self._labels.graph else self._labels.node
        costs = self._scale if self._tree.in_costs else COSTS
        log = self._labels.scale.log_of
        d = shown.view.depth(shown.catalogue)
        of_search: dict[str, Callable[[Result], str]] = {
            "answer": lambda result: self._if_stuck(result, leaf_name(result.prefix)),
            "probability": self._probability,
            "cost": lambda result: costs.value(result.log_probability),
            "nodes": lambda result: f"{result.nodes:,}",
            "evaluations": lambda result: f"{result.evaluations:,}",
            "verdict": self._verdict,
        }
        # These give logarithms, which are shown as probabilities or as costs.
        of_node: dict[str, Callable[[Prefix], float]] = {
            "g": self._log_g,
            "edge": lambda prefix: sum(self._tree.log_path(prefix)[-1:]),
            "h": self._log_h,
            "e": lambda prefix: self._log_g(prefix) + shown.method.weight * self._log_h(prefix),
            "f": lambda prefix: of_node["e"](prefix),
            "h_l": lambda prefix: log(h_l(self._tree, prefix, d)),
            "h_nl": lambda prefix: log(h_nl(self._tree, prefix, d)),
            "h_star": lambda prefix: log(h_star(self._tree, prefix)),
            "justified": lambda prefix: self._check(prefix).log_justified,
        }
        of_tree: dict[str, Callable[[], str]] = {
            "optimum": lambda: self._of_best(leaf_name(self._best.prefix)),
            "best": lambda: self._of_best(self._labels.scale.value(self._best.log_probability)),
            "leaves": self._leaves,
            "violations": lambda: f"{len(self._report.violations):,}",
            "unjustified": lambda: f"{len(self._report.unjustified):,}",
            "culprit": self._culprit,
        }
        if name in of_search:
            return of_search[name](self._searched(argument))
        if name in of_node:
            return self._scale.value(of_node[name](node_named(self._tree, argument)))
        if name in of_tree:
            return of_tree[name]()
        known = ", ".join([*of_search, *of_node, *of_tree])
        raise InputError(f"There is no fact {{{name}}}. They are {known}.")

    @cached_property
    def _best(self) -> Optimum:
        return find_optimum(self._tree, self._tree.budget)

    @cached_property
    def _report(self) -> Report:
        return self._shown.audited().report

    def _searched(self, method_name: str) -> Result:
        """The result of the named method, or by default of the slide's own."""
        shown = self._shown
        method = shown.catalogue.method(method_name) if method_name else shown.method
        method.check(self._tree, self._tree.budget)
        result, _ = run_search(self._tree, method, self._tree.budget, shown.view.seed)
        return result

    def _check(self, prefix: Prefix) -> Check:
        for check in (*self._report.checks, *self._report.unsolved):
            if check.prefix == prefix:
                return check
        raise InputError(
            f"{{justified}} needs an inner node that the audit checked, not {describe(prefix)}."
        )

    def _culprit(self) -> str:
        culprit = self._report.culprit or self._report.culprit_edge
        return self._labels.node(culprit.prefix) if culprit else "none"

    def _if_stuck(self, result: Result, name: str) -> str:
        return name if self._tree.is_leaf(result.prefix) else f"nothing (it gets stuck at {name})"

    def _probability(self, result: Result) -> str:
        if self._tree.in_costs:
            raise InputError("This graph has costs, so write {cost} in place of {probability}.")
        return PROBABILITIES.value(result.log_probability)

    def _of_best(self, text: str) -> str:
        return text if self._best.proven else f"{text} (the best found within the budget)"

    def _leaves(self) -> str:
        if self._tree.outline.ends_early:
            raise InputError("{leaves} needs a tree whose paths all have the same length.")
        return f"{math.prod(self._tree.arities):,}"

    def _verdict(self, result: Result) -> str:
        reached = self._best.reached_by(result)
        if reached is None:
            return "not known to be the optimum"
        return "the optimum" if reached else "not the optimum"

    def _log_g(self, prefix: Prefix) -> float:
        return sum(self._tree.log_path(prefix))

    def _log_h(self, prefix: Prefix) -> float:
        heuristic = self._shown.method.heuristic
        inner = not self._tree.is_leaf(prefix)
        return heuristic.log_h(self._tree, prefix) if heuristic and inner else 0.0
