"""The player for a tree of your own, from Python."""

from dataclasses import replace
from html import escape
from numbers import Integral
from typing import Any

from core import ProbabilisticClassifierChain, record
from core.chains.row_tree import RowTree
from core.errors import InputError
from core.files import AnyPath, write_whole
from core.inference import DEFAULT_METHOD
from core.methods.method import Method
from core.registry import as_method
from core.study.bases import budget_for
from core.study.problem import WorkedProblem
from core.tree import Tree, adapt
from explorer.exports.formats import Subject, format_of

HEIGHT = 700


class Player:
    """Shows itself in a notebook."""

    def __init__(self, subject: Subject) -> None:
        self._subject = subject

    def save(self, path: AnyPath, *, step: int | None = None) -> None:
        """As the ending says: .html, .svg, .png, .pdf, .dot, .gif, .json, .csv or .tex."""
        if step is not None and not (isinstance(step, Integral) and step >= 0):
            raise InputError(f"A step is a whole number from 0 up, not {step!r}.")
        write_whole(path, format_of(path).write(replace(self._subject, step=step)))

    def _repr_html_(self) -> str:
        return (
            f'<iframe title="Search player" srcdoc="{escape(self._subject.html())}" '
            f'sandbox="allow-scripts" allow="fullscreen *" '
            f'style="width: 100%; height: {HEIGHT}px; border: 0"></iframe>'
        )


def show(
    tree: Tree | ProbabilisticClassifierChain,
    method: str | Method = DEFAULT_METHOD,
    *,
    row: Any = None,
    costs: bool = False,
    max_nodes: int | None = None,
    seed: int = 0,
) -> Player:
    """The player for a search of `tree`; or of a fitted chain, given one `row` of features.

    `costs` opens it on −log costs. The budgets are by default the app's.
    """
    if isinstance(tree, ProbabilisticClassifierChain) != (row is not None):
        raise InputError("Give either a tree, or a fitted chain and row=, one row of features.")
    base = tree.tree(row) if isinstance(tree, ProbabilisticClassifierChain) else adapt(tree)
    budget = budget_for(not isinstance(base, RowTree) or base.quick)
    budget = budget if max_nodes is None else replace(budget, nodes=max_nodes)
    chosen, problem = as_method(method), WorkedProblem(base, budget=budget)
    limits = {"max_nodes": budget.nodes, "max_evaluations": budget.evaluations}
    trace = record(base, chosen, seed=seed, **limits)
    return Player(Subject.of(trace, chosen, problem, 0, costs))
