"""What the playground shows of a search or an audit."""

from contextlib import redirect_stdout
from io import StringIO
from itertools import product
from typing import Any

from core.annotation.annotate import annotate
from core.auditing.audit import Audit
from core.searching.budget import Budget
from core.searching.heuristic import Heuristic
from core.searching.method import Method
from core.searching.own_trees import TableTree
from core.searching.prefixes import spell
from core.searching.trace import Trace, record_search
from core.searching.tree import BaseTree
from core.searching.tree_text import spell_tree
from explorer.scene.lab import annotate_audited, lab_scene
from explorer.scene.notation import Labels, counted
from explorer.scene.numbers import probability, told_apart
from explorer.scene.scenes import explore_scene
from explorer.scene.stepping import with_code

Json = dict[str, Any]

# Far more than any search of these small trees needs, and few enough steps to draw quickly.
BUDGET = Budget(nodes=2_000)
YOURS = "your h"
"""The title of a function whose name says nothing."""


def searched(tree: BaseTree, method: Method) -> Json:
    trace = _recorded(tree, method)
    result = trace.result
    answer = Labels.of(tree).node(result.prefix)
    summary = (
        f"{method.title} answered {answer} with {probability(result.log_probability)}, "
        f"after visiting {counted(result.nodes, 'node')}."
    )
    if result.exhausted_budget:
        summary += " It had not finished by then, and was stopped."
    scene = explore_scene(annotate([trace], tree, both_bounds=False))
    scene["headline"] = ""  # the usual introduction would take the tree's room
    return {"scene": scene, "summary": summary, "violations": []}


def audited(tree: BaseTree, heuristic: Heuristic) -> Json:
    # A function may draw at random, so the search that is played is the one that was audited.
    audit = Audit(tree, heuristic, BUDGET, keep_trace=True)
    assert audit.trace is not None
    labels = Labels.of(tree)
    scene = lab_scene(annotate_audited(audit.trace, tree, audit), audit)
    with redirect_stdout(StringIO()):  # the student has seen what these calls print
        scene = with_code(scene, audit, shows_source=True)
    violations = []
    for check in audit.report.violations:
        h, h_star = told_apart(check.log_h, check.log_h_star)
        node = labels.node(check.prefix)
        leaf = labels.node(check.leaf)
        text = f"At {node}, h = {h}, but the path to {leaf} gives h* = {h_star}."
        violations.append({"prefix": spell(check.prefix), "text": text})
    verdict = scene["badge"] and scene["badge"][1]
    summary = f"{verdict}."
    if violations:
        summary += f" h is too low at {counted(len(violations), 'node')}:"
    # Where h is too low, the tree on screen is a counter-example already.
    trees = {
        spell(check.prefix): _written_out(check.counterexample)
        for check in audit.report.unjustified
        if check.counterexample is not None and not check.is_violation
    }
    assert scene["details"] is not None
    for drawn, about in zip(
        scene["tree"]["nodes"], scene["details"]["audit"]["nodes"], strict=True
    ):
        about["counterexample"] = drawn["prefix"] in trees
    return {"scene": scene, "summary": summary, "violations": violations, "counterexamples": trees}


def _written_out(tree: BaseTree) -> str:
    """A tree of two-valued labels, as the playground's boxes take it."""
    nodes = (node for level in range(tree.depth) for node in product((0, 1), repeat=level))
    return spell_tree(TableTree({node: round(tree.probabilities(node)[1], 12) for node in nodes}))


def _recorded(tree: BaseTree, method: Method) -> Trace:
    method.check(tree, BUDGET)
    return record_search(tree, method, BUDGET)
