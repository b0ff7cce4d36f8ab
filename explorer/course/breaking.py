"""Break the heuristic: a flawed formula, and a tree whose edges the student changes."""

from core.auditing.audit import Audit
from core.errors import InputError
from core.searching.method import Method
from core.searching.methods.astar import AStar
from core.searching.prefixes import spell
from core.searching.trace import record_search
from core.searching.tree_text import parse_tree
from explorer.course.types import Breaking
from explorer.scene.lab import annotate_audited, lab_scene
from explorer.scene.numbers import told_apart
from explorer.scene.types import Scene

START = "0.8_0.6_0.7_0.6_0.7_0.6_0.8"
PUZZLES = {
    "astar:formula:greedy": (
        "This h follows the likelier edge each time, and multiplies what it meets.",
        "Hide a very likely leaf behind a slightly less likely edge, and give the root’s other "
        "child a leaf that is good but not the best.",
        "0.5_0.55_0.7_1_0.5_0.5_0.6",
    ),
    "astar:formula:0.5 ** remaining": (
        "This h takes every edge that is left for a fair coin.",
        "It cannot tell a sure branch from a doubtful one. Put the sure one below the root’s less "
        "likely child.",
        "0.7_0.9_0.5_0.5_0.9_0.5_0.6",
    ),
    "astar:formula:h_nl(1) ** remaining": (
        "This h expects every later edge to be as good as the best next one.",
        "Make the next edge doubtful and the one after it sure.",
        "0.5_0.5_0.7_1_1_0.5_0.6",
    ),
    "astar:formula:h_nl(2) * h_nl(1)": (
        "This h multiplies two bounds, each of which is admissible by itself.",
        "Multiplying counts the next edge twice, which hurts most where that edge is near 0.5.",
        "0.5_0.5_0.8_1_1_0.5_0.6",
    ),
}
"""By method: what its heuristic does, a hint, and a tree on which A* goes wrong."""

_TASK = "Change the edges until A* answers with a leaf that is not the most probable."
_NUMBERS = "h* is the best product below a node. Where h is lower, the node turns red."


def instructions_for_breaking(method: Method) -> list[str]:
    return [_TASK, *PUZZLES.get(method.name, ())[:1], _NUMBERS]


def breaking(method: Method, text: str) -> tuple[Breaking, Scene]:
    if not isinstance(method, AStar):
        raise InputError(f"This exercise needs A* with a heuristic, not {method.title}.")
    if (tree := parse_tree(text)).arities != [2, 2, 2]:
        raise InputError("This exercise’s tree has three labels, each with two values.")
    audit = Audit(tree, method.heuristic, tree.budget)
    trace, report = record_search(tree, method, tree.budget), audit.report
    (log_best, leaf), result = audit.truth.best[()], trace.result
    found, best = told_apart(result.log_probability, log_best)
    status = f"A* answers `{spell(result.prefix)}` with {found}"
    if report.changed_answer:
        culprit = spell(report.culprit.prefix) if report.culprit else ""
        status += f", but `{spell(leaf)}` has {best}."
        status += f" h was too low at `{culprit}`, so A* never went there." * bool(culprit)
    elif report.violations:
        status += ", and no leaf is better. h is too low somewhere, but not yet where it hurts."
    else:
        status += ", and no leaf is better. On this tree, h is nowhere too low."
    _, hint, solution = PUZZLES.get(method.name, ("", "", None))
    state = Breaking(
        tree=text,
        start=START,
        solution=solution,
        hint=hint,
        broken=bool(report.changed_answer),
        status=status,
    )
    return state, lab_scene(annotate_audited(trace, tree, audit), audit)
