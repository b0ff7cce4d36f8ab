"""The public functions `search`, `record` and `audit`, which take any tree, and `prove`."""

from collections.abc import Callable
from typing import cast

from core.auditing.audit import Audit, with_audit
from core.auditing.proving.prover import DEFAULT_DEPTH, DEFAULT_SECONDS, prove_heuristic
from core.auditing.proving.verdict import Verdict
from core.auditing.report import Report
from core.catalogue import DEFAULT_METHOD, Catalogue
from core.errors import InputError, check_count
from core.searching.budget import MAX_EVALUATIONS, MAX_NODES, Budget
from core.searching.events import Hook, Result
from core.searching.method import Method, run_search
from core.searching.methods.astar import AStar
from core.searching.own_trees import adapt
from core.searching.prefixes import Prefix
from core.searching.trace import Trace, record_search
from core.searching.tree import BaseTree, Tree

AnyHeuristic = str | Callable[[Tree, Prefix], float]
AnyMethod = Method | AnyHeuristic


def search(
    tree: Tree,
    method: AnyMethod = DEFAULT_METHOD,
    *,
    on_event: Hook | None = None,
    max_nodes: int = MAX_NODES,
    max_evaluations: int = MAX_EVALUATIONS,
    seed: int = 0,
) -> Result:
    """Search a tree for its most probable leaf.

    Parameters
    ----------
    tree : Tree
        A `TableTree`, a fitted chain's `tree(row)`, or an object of your own.
    method : str, Method or function
        A name; a method of your own; or a function of (tree, prefix), which stands for A* with that
        heuristic. These names find the optimum: "exhaustive", "uniform-cost", "viterbi", "astar:H",
        "graph:H", "depth-first:H" and "ida:H", where H is one of the bounds "h_nl:2", "h_l:2",
        "h_flip:2", "h_box" and "auto". These may miss it: "greedy", "beam:3", "epsilon:0.25",
        "weighted:1.5:H", "discrepancy:1", "mc-mode:20", "mc-best:20" and "mcts:200". The numbers
        are examples. On a `GraphTree`, H may be "given", which is its own table.
    on_event : function, optional
        Called with each event of the search.
    max_nodes, max_evaluations : int
        How many nodes the search may visit, and of how many it may ask the tree for the edges.
        When either runs out, the answer is not proven, but it is never worse than greedy search's.
        A method that is sure to exceed both your budget and the default one is refused.
    seed : int
        For methods that draw at random.

    Returns
    -------
    Result
        With `labels`, `prefix`, `probability`, `nodes`, `evaluations` and `proven_optimal`.

    Examples
    --------
    >>> from core import TableTree
    >>> result = search(TableTree({"": 0.6, "0": 0.95, "1": 0.5}), "astar:h_nl:2")
    >>> result.prefix, round(result.probability, 2), result.proven_optimal
    ((0, 1), 0.38, True)
    """
    if on_event is not None and not callable(on_event):
        raise InputError(f"on_event is a function that takes an event, not {on_event!r:.60}.")
    result, _ = run_search(*_checked(tree, method, max_nodes, max_evaluations, seed), on_event)
    return result


def record(
    tree: Tree,
    method: AnyMethod = DEFAULT_METHOD,
    *,
    max_nodes: int = MAX_NODES,
    max_evaluations: int = MAX_EVALUATIONS,
    seed: int = 0,
) -> Trace:
    """Run a search and keep all its events, so that it can be saved and replayed.

    Parameters
    ----------
    tree, method, max_nodes, max_evaluations, seed
        The same as for `search`.

    Returns
    -------
    Trace
        With `events`, `result` and `save`. `explorer.show` plays it.

    Examples
    --------
    >>> from core import TableTree
    >>> trace = record(TableTree({"": 0.6, "0": 0.95, "1": 0.5}), "greedy")
    >>> [event.prefix for event in trace.events if event.kind == "visited"]
    [(), (1,), (1, 0)]
    """
    return record_search(*_checked(tree, method, max_nodes, max_evaluations, seed))


def audit(
    tree: Tree,
    heuristic: AnyHeuristic,
    *,
    versus: AnyHeuristic | None = None,
    reads_only: bool = False,
    max_nodes: int = MAX_NODES,
    max_evaluations: int = MAX_EVALUATIONS,
    seed: int = 0,
) -> Report:
    """Check whether a heuristic is admissible on a tree, and what it costs A* if it is not.

    A heuristic is admissible if it is nowhere below h*, the largest product of edges from a node to
    a leaf. Only then is A* sure to find the most probable leaf. The audit also holds h against the
    edges that the heuristic read, which tells where it is only right by luck.

    Parameters
    ----------
    tree : Tree
        A `TableTree`, a fitted chain's `tree(row)`, or an object of your own.
    heuristic : str or function
        A formula such as "0.9 * h_nl(2)", or a function of (tree, prefix).
    versus : str or function, optional
        A second heuristic. The report then says whether the first is nowhere above it.
    reads_only : bool
        Look for no h*, and only hold the nodes that A* creates against their reads. That is enough
        to certify an answer, and takes little longer than the search.
    max_nodes, max_evaluations, seed : int
        A tree of up to 131,071 nodes is checked whole. In a larger one, the budgets limit the work
        to the optimal path, the nodes that A* creates and a sample drawn with `seed`.

    Returns
    -------
    Report
        With `admissible`, `consistent`, `violations`, `unjustified`, `certified` and `culprit`.
        `explorer.show` draws it.

    Examples
    --------
    >>> from core import TableTree
    >>> report = audit(TableTree({"": 0.6, "0": 0.95, "1": 0.6}), "h_mean(1)")
    >>> report.admissible, report.changed_answer, report.culprit.prefix
    (False, True, (0,))
    """
    seed = check_count("seed", seed, 0)
    catalogue = Catalogue()
    audited = catalogue.heuristic(heuristic)
    second = None if versus is None else catalogue.heuristic(versus)
    budget = Budget(max_nodes, max_evaluations)
    done = Audit(adapt(tree), audited, budget, seed, reads_only=reads_only)
    report = done.report if second is None else done.against(second)
    return with_audit(report, done)


def prove(
    heuristic: AnyHeuristic,
    depth: int = DEFAULT_DEPTH,
    *,
    seconds: float = DEFAULT_SECONDS,
    seed: int = 0,
) -> Verdict:
    """Prove that a heuristic is admissible on every small tree, or find a tree where it is not.

    It runs the heuristic on a tree whose edges are unknowns, follows each way through the code, and
    asks a solver whether h can be below h* there.

    Parameters
    ----------
    heuristic : str or function
        A formula such as "0.9 * h_nl(2)", or a function of (tree, prefix).
    depth : int
        The proof covers every tree of 1 to `depth` labels with two values each. At most 10.
    seconds : float
        The time limit, after which the verdict is "unknown".
    seed : int
        For the random trees that are tried as well.

    Returns
    -------
    Verdict
        With `status` ("proved", "refuted" or "unknown"), `reason` and `counterexample`.

    Examples
    --------
    >>> verdict = prove("greedy")
    >>> verdict.status, audit(verdict.counterexample, "greedy").admissible
    ('refuted', False)
    """
    seed = check_count("seed", seed, 0)
    return prove_heuristic(Catalogue().heuristic(heuristic), depth, seconds, seed)


def _checked(
    tree: Tree, method: AnyMethod, max_nodes: int, max_evaluations: int, seed: int
) -> tuple[BaseTree, Method, Budget, int]:
    """A user's arguments, in the form that `run_search` and `record_search` take."""
    catalogue = Catalogue()
    if callable(method) and not isinstance(method, Method | type):
        method = AStar(catalogue.heuristic(method))
    chosen = catalogue.method(cast(str | Method, method))  # which refuses anything else
    base = adapt(tree)
    budget = Budget(max_nodes, max_evaluations)
    seed = check_count("seed", seed, 0)
    # A small budget asks for an early answer, so it is no reason to refuse.
    chosen.check(base, Budget(max(max_nodes, MAX_NODES), max(max_evaluations, MAX_EVALUATIONS)))
    return base, chosen, budget, seed
