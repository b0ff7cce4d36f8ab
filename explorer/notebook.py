"""The player for a tree of your own, from Python."""

from dataclasses import replace
from html import escape

from core import record
from core.catalogue import DEFAULT_METHOD
from core.errors import check_count
from core.files import AnyPath, write_whole
from core.search.method import Method
from core.search.own_trees import adapt
from core.search.tree import Tree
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
    """The player for a search of `tree`. It shows itself in a notebook, and `save` exports it.

    Parameters
    ----------
    tree, method, seed
        As for `core.search`.
    costs : bool
        Opens it on −log costs.
    max_nodes : int, optional
        The budget. By default it is the app's, which keeps a search to seconds.

    Examples
    --------
    >>> from core import TableTree
    >>> show(TableTree({"": 0.6, "0": 0.8, "1": 0.6}), "greedy")._repr_html_()[:7]
    '<iframe'
    """
    base = adapt(tree)
    nodes, evaluations = (
        base.budget.nodes if max_nodes is None else max_nodes,
        base.budget.evaluations,
    )
    trace = record(base, method, seed=seed, max_nodes=nodes, max_evaluations=evaluations)
    return Player(Exportable.of(trace, base, costs))
