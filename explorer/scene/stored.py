"""Traces as files: saved with all that their picture needs, and drawn again without the model."""

import math
from dataclasses import replace

from core.annotation.optimum import Optimum, optimum
from core.annotation.replay import Replay
from core.catalogue import DEPTH, OWN_FUNCTION, as_method
from core.errors import InputError
from core.heuristics.bounds import Bound
from core.plugins import NamedFunction
from core.problems.problem import Problem, WorkedProblem
from core.search.cache import CachedTree
from core.search.excerpt import Excerpt
from core.search.method import Method
from core.search.methods.astar import AStar
from core.search.trace import Trace
from explorer.scene.geometry import Json
from explorer.scene.scale import PROBABILITIES, Scale
from explorer.scene.scenes import explore_scene


def method_of(trace: Trace) -> Method:
    """For its words and its order alone: a user's function is not there to be called."""
    _, found, name = trace.method.partition(f"{OWN_FUNCTION.key}:")
    if found:
        return AStar(NamedFunction(name if name.isidentifier() else "a_function"))
    return as_method(trace.method)


def depth_of(method: Method, chosen: int | None = None) -> int:
    """The d of the heuristics in the nodes: A*'s own if it has one, or else the `chosen` one."""
    heuristic = method.heuristic
    if isinstance(heuristic, Bound) and heuristic.d != "all":
        return heuristic.d
    return int(DEPTH.default) if chosen is None else chosen


def with_its_picture(trace: Trace, problem: Problem, row: int) -> Trace:
    """The trace, with the optimum and every edge that drawing it reads."""
    read, best = CachedTree(problem.tree(row), math.inf), optimum(problem, row)
    method = method_of(trace)
    explore_scene(
        WorkedProblem(read, budget=problem.budget),
        0,
        Replay(trace, method),
        depth_of(method, trace.d),
        best=best,
    )
    edges = trace.tree.edges | read.edges
    return replace(trace, tree=Excerpt.of(read, edges, best.prefix if best.proven else None))


def stored_scene(trace: Trace, scale: Scale = PROBABILITIES) -> Json:
    method, tree, result = method_of(trace), trace.tree, trace.result
    try:
        leaf = result.prefix if tree.optimum is None else tree.optimum
        log_g = sum(tree.log_edges([leaf[:level]])[0][value] for level, value in enumerate(leaf))
        proven = result.proven_optimal or tree.optimum is not None
        best = Optimum(leaf, tree.labels(leaf), log_g, proven)
        problem, replay = WorkedProblem(tree), Replay(trace, method)
        return explore_scene(problem, 0, replay, depth_of(method, trace.d), scale=scale, best=best)
    except (LookupError, ValueError, ArithmeticError, StopIteration) as error:
        # Each event was well formed, and yet together they tell of no search.
        raise InputError("The trace is damaged: its events do not fit together.") from error
