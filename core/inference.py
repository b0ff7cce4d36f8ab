"""Running a search: `search` for its result, `record` for its whole story."""

from core.catalogue import as_method
from core.errors import InputError, check_count
from core.search.cache import MAX_EVALUATIONS
from core.search.excerpt import Excerpt
from core.search.method import Method
from core.search.run import MAX_NODES, Budget, Run
from core.search.trace import Event, Hook, Result, Trace
from core.search.tree import Tree, adapt

DEFAULT_METHOD = "astar:h_nl:2"


def search(
    tree: Tree,
    method: str | Method = DEFAULT_METHOD,
    *,
    on_event: Hook | None = None,
    max_nodes: int = MAX_NODES,
    max_evaluations: int = MAX_EVALUATIONS,
    seed: int = 0,
) -> Result:
    """Search `tree` for its most probable leaf.

    When a budget runs out, the answer is the best leaf so far, completed greedily if need be. It is
    not proven, but never worse than greedy's. A method that is sure to exceed both your budget and
    the default one is refused.

    >>> from core import TableTree
    >>> result = search(TableTree({"": 0.6, "0": 0.95, "1": 0.5}), "astar:h_nl:2")
    >>> result.prefix, round(result.probability, 2), result.proven_optimal
    ((0, 1), 0.38, True)
    """
    chosen = as_method(method)
    return chosen.execute(_run(tree, chosen, on_event, max_nodes, max_evaluations, seed))


def _run(
    tree: Tree, method: Method, hook: Hook | None, max_nodes: int, max_evaluations: int, seed: int
) -> Run:
    base, budget = adapt(tree), Budget(max_nodes, max_evaluations)
    seed = check_count("seed", seed, 0)
    if hook is not None and not callable(hook):
        raise InputError(f"on_event is a function that takes an event, not {hook!r:.60}.")
    # A small budget asks for an early answer, so it is no reason to refuse.
    method.check(base, Budget(max(max_nodes, MAX_NODES), max(max_evaluations, MAX_EVALUATIONS)))
    return Run(base, method.heuristic, budget, hook, seed)


def record(
    tree: Tree,
    method: str | Method = DEFAULT_METHOD,
    *,
    max_nodes: int = MAX_NODES,
    max_evaluations: int = MAX_EVALUATIONS,
    seed: int = 0,
) -> Trace:
    """Run `search` and keep its events.

    >>> from core import TableTree
    >>> trace = record(TableTree({"": 0.6, "0": 0.95, "1": 0.5}), "greedy")
    >>> [event.prefix for event in trace.events if event.kind == "visited"]
    [(), (1,), (1, 0)]
    """
    events: list[Event] = []
    chosen = as_method(method)
    run = _run(tree, chosen, events.append, max_nodes, max_evaluations, seed)
    chosen.execute(run)
    return Trace(chosen.name, tuple(events), Excerpt.of(run.tree, run.tree.edges))
