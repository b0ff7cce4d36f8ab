"""Break the heuristic: a flawed formula, and a tree whose edges the student changes."""

from typing import NamedTuple

from core.auditing.audit import Audit
from core.errors import InputError
from core.searching.events import Result
from core.searching.method import Method
from core.searching.methods.astar import AStar
from core.searching.prefixes import spell
from core.searching.trace import record_search
from core.searching.tree_text import parse_table
from explorer.course.types import Breaking
from explorer.scene.lab import annotate_audited, lab_scene
from explorer.scene.numbers import told_apart
from explorer.scene.types import Scene


class Puzzle(NamedTuple):
    about: str
    hint: str
    solution: str
    """A tree on which A* goes wrong, written as in a link."""


START = "0.8_0.6_0.7_0.6_0.7_0.6_0.8"
PUZZLES = {
    "astar:formula:greedy": Puzzle(
        about="This h follows the likelier edge each time, and multiplies what it meets.",
        hint="Hide a very likely leaf behind a slightly less likely edge, and give the root’s "
        "other child a leaf that is good but not the best.",
        solution="0.5_0.55_0.7_1_0.5_0.5_0.6",
    ),
    "astar:formula:0.5 ** remaining": Puzzle(
        about="This h takes every edge that is left for a fair coin.",
        hint="It cannot tell a sure branch from a doubtful one. Put the sure one below the root’s "
        "less likely child.",
        solution="0.7_0.9_0.5_0.5_0.9_0.5_0.6",
    ),
    "astar:formula:h_nl(1) ** remaining": Puzzle(
        about="This h expects every later edge to be as good as the best next one.",
        hint="Make the next edge doubtful and the one after it sure.",
        solution="0.5_0.5_0.7_1_1_0.5_0.6",
    ),
    "astar:formula:h_nl(2) * h_nl(1)": Puzzle(
        about="This h multiplies two bounds, each of which is admissible by itself.",
        hint="Multiplying counts the next edge twice, which hurts most where that edge is near "
        "0.5.",
        solution="0.5_0.5_0.8_1_1_0.5_0.6",
    ),
}
"""By method. A link may also name a heuristic that has no puzzle."""

_TASK = "Change the edges until A* answers with a leaf that is not the most probable."
_NUMBERS = "h* is the best product below a node. Where h is lower, the node turns red."


def instructions_for_breaking(method: Method) -> list[str]:
    if puzzle := PUZZLES.get(method.name):
        return [_TASK, puzzle.about, _NUMBERS]
    return [_TASK, _NUMBERS]


def breaking(method: Method, text: str) -> tuple[Breaking, Scene]:
    if not isinstance(method, AStar):
        raise InputError(f"This exercise needs A* with a heuristic, not {method.title}.")
    tree = parse_table(text)
    is_whole = [len(edges) for edges in tree.table.values()] == [2] * 7
    if not (is_whole and tree.depth == 3 and tree.outline.normalised):
        raise InputError("This exercise’s tree has three labels, each with two values.")
    audit = Audit(tree, method.heuristic, tree.budget)
    trace = record_search(tree, method, tree.budget)
    puzzle = PUZZLES.get(method.name)
    state = Breaking(
        tree=text,
        start=START,
        solution=puzzle.solution if puzzle else None,
        hint=puzzle.hint if puzzle else "",
        broken=bool(audit.report.changed_answer),
        status=_status(audit, trace.result),
    )
    return state, lab_scene(annotate_audited(trace, tree, audit), audit, with_reads=False)


def _status(audit: Audit, result: Result) -> str:
    report = audit.report
    log_best, best_leaf = audit.truth.best[()]
    found, best = told_apart(result.log_probability, log_best)
    answer = f"A* answers `{spell(result.prefix)}` with {found}"
    if report.changed_answer:
        status = f"{answer}, but `{spell(best_leaf)}` has {best}."
        if report.culprit and report.culprit.prefix:
            status += f" h was too low at `{spell(report.culprit.prefix)}`, so A* never went there."
        return status
    if report.violations:
        return (
            f"{answer}, and no leaf is better. h is too low somewhere, but not yet where it hurts."
        )
    return f"{answer}, and no leaf is better. On this tree, h is nowhere too low."
