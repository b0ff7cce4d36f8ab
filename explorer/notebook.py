"""The player for a tree of your own, from Python."""

from dataclasses import replace
from html import escape

from core import record
from core.catalogue import as_method
from core.chains.row_tree import RowTree
from core.errors import check_count
from core.files import AnyPath, write_whole
from core.inference import DEFAULT_METHOD
from core.problems.bases import budget_for
from core.problems.problem import WorkedProblem
from core.search.method import Method
from core.search.tree import Tree, adapt
from explorer.exports.formats import Exportable, format_of

HEIGHT = 700


class Player:
    """Shows itself in a notebook."""

    def __init__(self, subject: Exportable) -> None:
        self._subject = subject

    def save(self, path: AnyPath, *, step: int | None = None) -> None:
        """As the ending says: .html, .svg, .png, .pdf, .dot, .gif, .json, .csv or .tex."""
        step = None if step is None else check_count("step", step, 0)
        write_whole(path, format_of(path).write(replace(self._subject, step=step)))

    def _repr_html_(self) -> str:
        return (
            f'<iframe title="Search player" srcdoc="{escape(self._subject.html())}" '
            f'sandbox="allow-scripts" allow="fullscreen *" '
            f'style="width: 100%; height: {HEIGHT}px; border: 0"></iframe>'
        )


def show(
    tree: Tree,
    method: str | Method = DEFAULT_METHOD,
    *,
    costs: bool = False,
    max_nodes: int | None = None,
    seed: int = 0,
) -> Player:
    """The player for a search of `tree`, such as a fitted chain's `tree(row)`.

    `costs` opens it on −log costs. The budgets are by default the app's.
    """
    base = adapt(tree)
    budget = budget_for(not isinstance(base, RowTree) or base.quick)
    budget = budget if max_nodes is None else replace(budget, nodes=max_nodes)
    chosen, problem = as_method(method), WorkedProblem(base, budget=budget)
    limits = {"max_nodes": budget.nodes, "max_evaluations": budget.evaluations}
    trace = record(base, chosen, seed=seed, **limits)
    return Player(Exportable.of(trace, chosen, problem, 0, costs))
