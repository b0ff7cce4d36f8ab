"""The lab's scene: A* with the audited heuristic, and h against h* in every node."""

import heapq
import math

from core.annotation.annotate import Annotated, annotate
from core.annotation.columns import Column, Look
from core.annotation.optimum import Optimum
from core.auditing.audit import Audit
from core.auditing.report import TOLERANCE, Check, Report, worst
from core.searching.prefixes import Prefix, spell
from core.searching.trace import Trace
from core.searching.tree import BaseTree, log
from explorer.scene.builder import SceneBuilder
from explorer.scene.findings import audit_verdict, consistency
from explorer.scene.geometry import Grid
from explorer.scene.hiding import NOTHING, Hidden
from explorer.scene.lookahead import title_and_remark
from explorer.scene.numbers import digits_apart, probability, told_apart
from explorer.scene.pane import cells
from explorer.scene.plan import PanePlan
from explorer.scene.row import NO_ROW, RowFacts
from explorer.scene.scale import PROBABILITIES
from explorer.scene.types import AuditedNode, AuditTab, Scene, Stop

# Slack up to each limit gets that tint. The player's legend names them.
TINTS = (("exact", TOLERANCE), ("near", math.log(2)), ("loose", math.inf))
UNMET_LISTED = 40
INCONSISTENT_LISTED = 3  # for each node
NODE_DIGITS = 5  # the most digits for a slight violation, since all nodes grow to fit them
GLOSSARY = [
    ("h*", "The best product of edges below a node. An admissible h is never less."),
    ("slack", "h ÷ h*. At 1 the bound is exact; below 1 it is violated."),
]


def annotate_audited(
    trace: Trace,
    tree: BaseTree,
    audit: Audit,
    focus: Prefix | None = None,
    compact: bool | None = None,
) -> Annotated:
    """A* with an audited heuristic, ready for `lab_scene`."""
    best = audit.truth.best.get(())
    marks = _landmarks(audit, focus)
    optimum = Optimum(best[1], best[0], proven=True) if best else None
    return annotate(
        [trace], tree, both_bounds=False, optimum=optimum, landmarks=marks, compact=compact
    )


def _landmarks(audit: Audit, focus: Prefix | None) -> list[Prefix]:
    """What to draw even if the search never gets there: the chief violation and `focus`."""
    chief = _chief_violation(audit.report)
    best = audit.truth.best
    wanted = [chief.prefix, focus] if chief else [focus]
    asked = [prefix for prefix in wanted if prefix is not None and prefix in best]
    best_leaves = [best[prefix][1] for prefix in asked]
    return [*asked, *best_leaves]


def _chief_violation(report: Report) -> Check | None:
    return report.culprit or worst(report.violations)


def lab_scene(
    annotated: Annotated, audit: Audit, row: RowFacts = NO_ROW, hidden: Hidden = NOTHING
) -> Scene:
    builder = SceneBuilder(annotated, PROBABILITIES)
    report = audit.report
    checked = {c.prefix: c for c in report.checks if c.prefix in builder.drawn.parents}
    violated = {check.prefix for check in report.violations}
    tints = {p: "violation" if p in violated else _tint(check) for p, check in checked.items()}
    chief = _chief_violation(report)
    tag = "culprit" if report.culprit else "worst violation"
    landmarks = [(chief.prefix, tag)] if chief else []
    plan = PanePlan(_grid(builder, checked, violated), landmarks, tints=tints)
    scene, geometry = builder.scene([plan], row, hidden)

    scene["details"] = {
        "glossary": GLOSSARY,
        "audit": _audit_tab(audit, checked, tints, builder, geometry.index),
    }
    optimum = audit.truth.best.get(())
    found = audit_verdict(report, optimum and optimum[0], builder.labels, len(report.violations))
    scene["badge"] = (found.good, found.headline)
    scene["headline"] = found.text
    scene["costs"] = None
    if row.training:
        scene["notice"] = f"{scene['notice']} A training row.".strip()
    # If A* met no violation, the tree would look all right, so one is opened at the start.
    if chief and violated.isdisjoint(annotated.replays[0].stories):
        scene["opening"] = spell(chief.prefix)
    return scene


def _grid(builder: SceneBuilder, checked: dict[Prefix, Check], violated: set[Prefix]) -> Grid:
    """g and e, beside h and h*. A violation gets the digits that it takes to see it."""
    h = dict(builder.annotated.columns[0][0].looks)
    h_star = {}
    for prefix, check in checked.items():
        h[prefix] = Look(check.log_h)
        h_star[prefix] = Look(check.log_h_star)
    columns = [Column("h", "h", True, h), Column("h_star", "h*", False, h_star)]
    [replay] = builder.annotated.replays
    g, e, [h_cell, h_star_cell] = cells(builder.drawn, replay, columns, PROBABILITIES)
    for prefix in violated & checked.keys():
        check = checked[prefix]
        digits = min(digits_apart(check.log_h, check.log_h_star), NODE_DIGITS)
        h_cell.values[prefix] = probability(check.log_h, digits)
        h_star_cell.values[prefix] = probability(check.log_h_star, digits)
    return [[g, e], [h_cell, h_star_cell]]


def _audit_tab(
    audit: Audit,
    checked: dict[Prefix, Check],
    tints: dict[Prefix, str],
    builder: SceneBuilder,
    index: dict[Prefix, int],
) -> AuditTab:
    report = audit.report
    nodes = {p: _node(p, checked.get(p), tints.get(p), audit, builder, index) for p in index}
    for edge in report.inconsistencies:
        node = nodes.get(edge.prefix)
        if node and len(node["inconsistent"]) < INCONSISTENT_LISTED:
            low, needed = told_apart(log(edge.h), log(edge.needed))
            node["inconsistent"].append(
                f"The edge to {builder.labels.node(edge.child)} is inconsistent: h = {low} is "
                f"below {needed}, which is that edge times the child’s h."
            )
    return {
        "consistency": consistency(report, len(report.inconsistencies)),
        "violations": len(report.violations),
        "stops": _stops(report, builder, index),
        "culprit": index[report.culprit.prefix] if report.culprit else None,
        "nodes": list(nodes.values()),
    }


def _stops(report: Report, builder: SceneBuilder, index: dict[Prefix, int]) -> list[Stop]:
    """The violations that the search met, in that order, and then the worst of the others."""
    stories = builder.annotated.replays[0].stories
    shown = set(builder.selection.steps)
    # h does its harm when the node is queued, so that is the step that the timeline marks.
    queued = {prefix: story.states[0][0] for prefix, story in stories.items()}
    steps = {prefix: step for prefix, step in queued.items() if step in shown and prefix in index}
    met = sorted((c for c in report.violations if c.prefix in steps), key=lambda c: steps[c.prefix])
    others = (check for check in report.violations if check.prefix not in steps)
    return [
        {
            "prefix": spell(check.prefix),
            "name": builder.labels.node(check.prefix),
            "values": told_apart(check.log_h, check.log_h_star),
            "node": index.get(check.prefix),
            "step": steps.get(check.prefix),
        }
        for check in [*met, *heapq.nsmallest(UNMET_LISTED, others, lambda c: round(c.slack, 9))]
    ]


def _tint(check: Check) -> str:
    return next(name for name, limit in TINTS if check.log_slack <= limit)


def _node(
    prefix: Prefix,
    check: Check | None,
    tint: str | None,
    audit: Audit,
    builder: SceneBuilder,
    index: dict[Prefix, int],
) -> AuditedNode:
    title, text = title_and_remark(prefix, builder.drawn, builder.labels)
    node = AuditedNode(title=title, text=text, product="", inconsistent=[], path=[], ask=None)
    if check is None:
        unreached = "The audit’s budget did not reach this node."
        node["text"] = text or (
            "At a leaf, h = h* = 1." if audit.tree.is_leaf(prefix) else unreached
        )
        return node
    h, h_star = told_apart(check.log_h, check.log_h_star)
    leaf = builder.labels.in_full(check.leaf)
    slack = "∞" if check.log_slack == math.inf else told_apart(check.log_slack, 0)[0]
    if tint == "violation":
        text = f"h = {h} is too low: the path to {leaf} disproves it. The slack is {slack}."
    elif tint == "exact":
        text = f"h = {h} is exact. The best path leads to {leaf}."
    else:
        text = f"h = {h} holds, with a slack of {slack}. The best path leads to {leaf}."
    path = [check.leaf[: level + 1] for level in range(len(prefix), len(check.leaf))]
    digits = digits_apart(check.log_h, check.log_h_star)
    edges = [probability(audit.tree.log_edges([end[:-1]])[0][end[-1]], digits) for end in path[:7]]
    factors = " × ".join(edges if len(path) <= 7 else [*edges[:5], "…"])
    node["text"] = text
    node["product"] = f"h* = {factors} = {h_star}" if len(path) > 1 else f"h* = {h_star}"
    node["path"] = [index[end] for end in path if end in index]
    node["ask"] = None if check.leaf in index else spell(prefix)
    return node
