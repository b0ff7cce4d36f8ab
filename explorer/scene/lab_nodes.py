"""How h stands at each drawn node of the lab: its tint, and the words of the Node tab."""

import math

from core.auditing.audit import Audit
from core.auditing.report import Check
from core.searching.prefixes import Prefix, spell
from core.searching.tree import BaseTree
from explorer.scene.builder import SceneBuilder
from explorer.scene.lookahead import title_and_remark
from explorer.scene.notation import Labels
from explorer.scene.reads import (
    EdgeMarks,
    is_accused,
    overlooked_node,
    reads_in_words,
)
from explorer.scene.scale import Scale
from explorer.scene.types import AuditedNode

NEAR = 0.5  # the least closeness of h and h* that gets that tint
LONGEST_NAME = 70  # characters


def tint_of(check: Check) -> str:
    """Empty where nothing is known for or against h."""
    if check.is_violation:
        return "violation"
    if is_accused(check):
        return "unjustified"
    if check.solved and (check.is_exact or check.log_slack < 0):  # too small for a float to tell
        return "exact"
    if check.solved:
        return "near" if check.closeness >= NEAR else "loose"
    return "proven" if check.is_justified else ""


def audited_nodes(
    audit: Audit,
    checked: dict[Prefix, Check],
    builder: SceneBuilder,
    index: dict[Prefix, int],
    with_reads: bool,
) -> dict[Prefix, AuditedNode]:
    tree = audit.tree
    labels = builder.labels
    marks = EdgeMarks(builder.drawn.parents, tree)
    nodes = {}
    for prefix in index:
        title, remark = title_and_remark(prefix, builder.drawn, labels)
        if not remark:
            title = f"Node {_name(prefix, labels)}"
        node = nodes[prefix] = AuditedNode(
            title=title,
            standing="",
            text=remark,
            product="",
            reads=None,
            inconsistent=[],
            marks={},
            overlooked=None,
            undrawn=False,
            counterexample=False,
            ask=None,
        )
        check = checked.get(prefix)
        if check is None:
            unreached = "The audit’s budget did not reach this node."
            at_leaf = labels.scale.words("At a leaf, h = h* = {1}.")
            node["text"] = remark or (at_leaf if tree.is_leaf(prefix) else unreached)
            continue
        node["standing"], node["text"] = _standing(check, labels)
        node["marks"] = {str(index[end]): mark for end, mark in marks.of(check).items()}
        if check.is_violation:
            node["product"] = _best_product(check, tree, labels.scale)
        if marks.lack_nodes(check) and not builder.selection.whole:
            node["ask"] = spell(prefix)
        node["undrawn"] = node["ask"] is not None or marks.lack_reads(check)
        if with_reads:
            node["reads"] = reads_in_words(check, tree, labels)
            if overlooked := overlooked_node(check, tree):
                node["overlooked"] = index.get(overlooked)
            # A small tree with a violation is its own counter-example, and so is any graph.
            is_one = check.is_violation and (builder.selection.whole or bool(labels.graph))
            node["counterexample"] = (check.is_violation or is_accused(check)) and not is_one
    return nodes


def _name(prefix: Prefix, labels: Labels) -> str:
    """In full, unless that would push the reason out of sight."""
    is_short = len(labels.text(prefix)) <= LONGEST_NAME
    return labels.in_full(prefix) if is_short else labels.node(prefix)


def _standing(check: Check, labels: Labels) -> tuple[str, str]:
    """How h stands at a node, in a word or two and in a sentence."""
    scale = labels.scale
    if not check.solved:
        h, _ = scale.apart(check.log_h, check.log_justified)
        text = f"h = {h}. Finding h* here did not fit the budget."
        if is_accused(check):
            return "It claims too much.", text
        return ("Proven by its reads." if check.is_justified else "Not settled."), text
    h, h_star = scale.apart(check.log_h, check.log_h_star)
    leaf = _name(check.leaf, labels)
    if labels.graph and check.log_h_star == -math.inf:
        return "It holds.", f"h = {h}. No path leads on from here to a goal without turning back."
    if check.is_violation:
        better = "costs less" if scale.costs else "gives more"
        return scale.words("Too {low}."), f"h = {h}, but the path to {leaf} {better}."
    if is_accused(check):
        return "Right by luck.", f"h = {h} covers h* = {h_star}, but its reads do not ensure that."
    if tint_of(check) == "exact":
        return "Exact.", f"h = {h} is what the best path gives, which leads to {leaf}."
    above = scale.words("{above}")
    return "It holds.", f"h = {h} is {above} h* = {h_star}. The best path leads to {leaf}."


def _best_product(check: Check, tree: BaseTree, scale: Scale) -> str:
    digits = scale.digits_apart(check.log_h, check.log_h_star)
    h_star = scale.value(check.log_h_star, digits)
    levels = range(len(check.prefix), len(check.leaf))
    if len(levels) == 1:
        return f"h* = {h_star}"
    shown = levels if len(levels) <= 7 else levels[:5]
    edges = (tree.log_edges([check.leaf[:level]])[0][check.leaf[level]] for level in shown)
    factors = [scale.value(edge, digits) for edge in edges]
    if shown != levels:
        factors.append("…")
    combined = f" {scale.operator} ".join(factors)
    return f"h* = {combined} = {h_star}"
