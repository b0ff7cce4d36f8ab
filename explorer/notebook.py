"""The player from Python: for a tree of your own, a trace, or an audit's report."""

import warnings
from collections.abc import Callable, Iterable
from functools import cache, partial
from html import escape
from typing import NoReturn

from core import record
from core.annotation.annotate import Annotated, annotate
from core.annotation.wanted import NodeName, Wanted
from core.auditing.audit import audit_of
from core.auditing.report import LOST_TREE, Report
from core.auditing.stepping.explanation import Explanation
from core.catalogue import DEFAULT_METHOD, TEXT_METHOD
from core.errors import InputError, check_count
from core.files import AnyPath
from core.inference import AnyMethod
from core.searching.own_trees import adapt
from core.searching.prefixes import Prefix, as_prefix
from core.searching.trace import Trace
from core.searching.tree import Tree
from explorer.exports.audited import audited
from explorer.exports.exportable import Exportable, Step
from explorer.exports.formats import format_of, save
from explorer.scene.pairing import check_same_tree, paired
from explorer.scene.scale import COSTS, PROBABILITIES, Scale
from explorer.scene.scenes import Drawing, compare_scene

HEIGHT = 700

Names = str | Iterable[str]


class Player:
    """What `show` returns. It shows itself in a notebook, and `save` writes it to a file."""

    def __init__(self, exportable: Exportable) -> None:
        self._exportable = exportable

    def save(
        self,
        path: AnyPath,
        *,
        step: Step = None,
        hide: Names | None = None,
        node: NodeName | None = None,
    ) -> None:
        """As the ending says: .html, .svg, .png, .pdf, .tikz, .dot, .gif, .json, .csv or .tex.

        A picture shows `step`, a GIF or a table ends at it, and the player opens at it. It is by
        default the last. With "all", a PDF has a page for each step, and TikZ has overlays.
        `hide` takes the place of what `show` was told to hide. `node`, such as "root", "10" or
        (1, 0), is drawn with the edges that its heuristic read.
        """
        if step is not None and step != "all":
            step = check_count("step", step, 0)
        if not (node is None or isinstance(node, str)):
            node = as_prefix(node)
        save(self._exportable, path, step, hide, node)
        why = format_of(path).whole
        if step is not None and why:
            warnings.warn(f"step does not apply: {why}.", stacklevel=2)

    def _repr_html_(self) -> str:
        return (
            f'<iframe title="Search player" srcdoc="{escape(self._exportable.html())}" '
            f'sandbox="allow-scripts" allow="fullscreen *" '
            f'style="width: 100%; height: {HEIGHT}px; border: 0"></iframe>'
        )


def show(
    tree: Tree | Trace | Report | Explanation,
    method: AnyMethod | None = None,
    *,
    versus: AnyMethod | Trace | None = None,
    hide: Names | None = None,
    costs: bool = False,
    layout: str = "tree",
    max_nodes: int | None = None,
    seed: int | None = None,
) -> Player:
    """The player for a search. It shows itself in a notebook, and `save` exports it.

    Parameters
    ----------
    tree : Tree, Trace, Report or Explanation
        A tree to search; a trace to replay; what `core.audit` returned, which is drawn with h, h*
        and the violations; or what `report.explain` returned, which opens that picture on the code.
        Only a tree takes `method`, `max_nodes` and `seed`.
    method : str, Method or function, default "astar:h_nl:2"
        As for `core.search`, so a function stands for A* with that heuristic. For a language model,
        the default is "beam:3".
    versus : str, Method, function or Trace, optional
        A second search, which is drawn on the left: a method beside a tree, and a trace of the
        same tree beside a trace.
    hide : list of str, optional
        What to leave out: a node's numbers, such as "g", "e" or "h_l"; "edges"; "numbers", for all
        of those; "title"; and "legend".
    costs : bool
        Show each probability p as the cost −log p, as textbooks on search do. Not for a report.
    layout : "tree", "trellis" or "screen"
        A trellis draws the nodes of one level and state as one. It needs a tree with few states.
        With "screen", a saved figure of a large tree lies sideways, as in the player.
    max_nodes : int, optional
        How many nodes the search may visit. The default is the app's, which keeps it to seconds.
        The player shows every step of up to a million.
    seed : int, default 0
        For methods that draw at random.

    Examples
    --------
    >>> from core import TableTree, audit, record
    >>> tree = TableTree({"": 0.6, "0": 0.95, "1": 0.6})
    >>> player = show(tree, "greedy")
    >>> both = show(tree, "astar:h_nl:2", versus="greedy", hide=["e", "legend"])
    >>> replayed, audited = show(record(tree)), show(audit(tree, "h_mean(1)"))
    """
    scale = COSTS if costs else PROBABILITIES
    searching = {"method": method, "max_nodes": max_nodes, "seed": seed}
    if isinstance(tree, Report | Explanation):
        _refuse("an audit’s report", **searching, versus=versus, costs=costs or None)
        exportable = _audited(tree) if isinstance(tree, Report) else _explained(tree)
    elif isinstance(tree, Trace):
        _refuse("a trace, whose search is over", **searching)
        exportable = _replayed(tree, versus, scale)
    else:
        exportable = _searched(tree, method, versus, scale, max_nodes, seed)
    exportable = exportable.laid_out(layout)
    return Player(exportable if hide is None else exportable.hiding(hide))


def _refuse(what: str, **arguments: object) -> None:
    for name, value in arguments.items():
        if value is not None:
            raise InputError(f"{name} does not apply to {what}. Leave it out, or show a tree.")


def _searched(
    tree: Tree,
    method: AnyMethod | None,
    versus: AnyMethod | Trace | None,
    scale: Scale,
    max_nodes: int | None,
    seed: int | None,
) -> Exportable:
    if isinstance(versus, Trace):
        raise InputError("Beside a tree, versus is a method. A trace goes beside another trace.")
    base = adapt(tree)
    budget = base.budget.for_nodes(max_nodes)

    def recorded(chosen: AnyMethod) -> Trace:
        return record(
            base,
            chosen,
            seed=0 if seed is None else seed,
            max_nodes=budget.nodes,
            max_evaluations=budget.evaluations,
        )

    usual = TEXT_METHOD if base.outline.running_text else DEFAULT_METHOD
    trace = recorded(usual if method is None else method)
    if versus is None:
        return Exportable.of(trace, base, scale.costs)
    traces = recorded(versus), trace
    return _compared(lambda steps: annotate(traces, base, both_bounds=False, wanted=steps), scale)


def _replayed(trace: Trace, versus: object, scale: Scale) -> Exportable:
    if versus is None:
        return Exportable.stored(trace, scale)
    if not isinstance(versus, Trace):
        raise InputError(
            "A trace has too little of its tree to be searched again, so versus is a second trace, "
            f"not {versus!r:.60}."
        )
    check_same_tree(versus, trace)
    return _compared(partial(paired, versus, trace), scale)


def _compared(annotated: Callable[[Wanted], Annotated], scale: Scale) -> Exportable:
    def no_trace() -> NoReturn:
        raise InputError("A trace or its table holds one search. Save each without versus.")

    @cache
    def drawing(wanted: Wanted) -> Drawing:
        searches = annotated(wanted)
        return lambda scale, hidden: compare_scene(searches, scale, hidden=hidden)

    return Exportable(drawing, no_trace, scale)


def _explained(explanation: Explanation) -> Exportable:
    assert isinstance(explanation.report, Report)
    return _audited(explanation.report, explanation.prefix)


def _audited(report: Report, explained: Prefix | None = None) -> Exportable:
    audit = audit_of(report)
    if audit is None:
        raise InputError(LOST_TREE)
    return audited(audit, report, explained)
