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
from explorer.scene.findings import audit_verdict, consistency
from explorer.scene.hiding import NOTHING, Hidden
from explorer.scene.lookahead import title_and_remark
from explorer.scene.numbers import digits_apart, probability, told_apart
from explorer.scene.pane import cells
from explorer.scene.row import NO_ROW, RowFacts
from explorer.scene.scale import PROBABILITIES
from explorer.scene.shapes import legend
from explorer.scene.stage import Stage
from explorer.scene.types import AuditedNode, Scene, Stop

# Slack up to each limit gets that tint. The player's legend names them.
TINTS = (("exact", TOLERANCE), ("near", math.log(2)), ("loose", math.inf))
UNMET_LISTED = 40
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
    best, marks = audit.truth.best.get(()), _landmarks(audit, focus)
    optimum = Optimum(best[1], best[0], proven=True) if best else None
    return annotate(
        [trace], tree, both_bounds=False, optimum=optimum, landmarks=marks, compact=compact
    )


def _landmarks(audit: Audit, focus: Prefix | None) -> list[Prefix]:
    """What to draw even if the search never gets there: the chief violation and `focus`."""
    chief, best = audit.report.culprit or worst(audit.report.violations), audit.truth.best
    asked = [p for p in (chief and chief.prefix, focus) if p is not None and p in best]
    return [*asked, *(best[prefix][1] for prefix in asked)]


def lab_scene(
    annotated: Annotated, audit: Audit, row: RowFacts = NO_ROW, hidden: Hidden = NOTHING
) -> Scene:
    stage, report, [replay] = Stage(annotated, PROBABILITIES), audit.report, annotated.replays
    checked = {c.prefix: c for c in report.checks if c.prefix in stage.drawn.parents}
    h = annotated.columns[0][0].looks | {p: Look(check.log_h) for p, check in checked.items()}
    h_star = {prefix: Look(check.log_h_star) for prefix, check in checked.items()}
    columns = [Column("h", "h", True, h), Column("h_star", "h*", False, h_star)]
    g, e, estimates = cells(stage.drawn, replay, columns, PROBABILITIES)
    violated = {check.prefix for check in report.violations}
    for prefix in violated & checked.keys():
        logs = checked[prefix].log_h, checked[prefix].log_h_star
        for cell, value in zip(estimates, logs, strict=True):
            cell.values[prefix] = probability(value, min(digits_apart(*logs), NODE_DIGITS))
    scene, geometry = stage.scene([[[g, e], estimates]], row, hidden)

    index, labels = geometry.index, stage.labels
    tints = {p: "violation" if p in violated else _tint(check) for p, check in checked.items()}
    scene["panes"][0]["tints"] = {str(index[prefix]): tint for prefix, tint in tints.items()}
    nodes = {p: _node(p, checked.get(p), tints.get(p), audit, stage, index) for p in index}
    for edge in report.inconsistencies:
        if edge.prefix in nodes and len(lines := nodes[edge.prefix]["inconsistent"]) < 3:
            low, needed = told_apart(log(edge.h), log(edge.needed))
            lines.append(
                f"The edge to {labels.node(edge.child)} is inconsistent: h = {low} is below "
                f"{needed}, which is that edge times the child’s h."
            )
    scene["details"] = {
        "glossary": GLOSSARY,
        "audit": {
            "consistency": consistency(report, len(report.inconsistencies)),
            "violations": len(report.violations),
            "stops": _stops(report, stage, index),
            "culprit": index[report.culprit.prefix] if report.culprit else None,
            "nodes": list(nodes.values()),
        },
    }
    optimum = audit.truth.best.get(())
    found = audit_verdict(report, optimum and optimum[0], labels, len(report.violations))
    scene["badge"], scene["headline"] = (found.good, found.headline), found.text
    scene["costs"], scene["legend"] = None, legend(scene["panes"], PROBABILITIES)
    scene["notice"] = (scene["notice"] + " A training row." * row.training).strip()
    if chief := report.culprit or worst(report.violations):
        tag = "culprit" if report.culprit else "worst violation"
        scene["panes"][0]["landmarks"] = [(index[chief.prefix], tag)]
        # If A* met no violation, the tree would look all right, so one is opened at the start.
        scene["opening"] = None if violated & replay.stories.keys() else spell(chief.prefix)
    return scene


def _stops(report: Report, stage: Stage, index: dict[Prefix, int]) -> list[Stop]:
    """The violations that the search met, in that order, and then the worst of the others."""
    stories, shown = stage.annotated.replays[0].stories, set(stage.selection.steps)
    # h does its harm when the node is queued, so that is the step that the timeline marks.
    queued = {prefix: story.states[0][0] for prefix, story in stories.items()}
    steps = {prefix: step for prefix, step in queued.items() if step in shown and prefix in index}
    met = sorted((c for c in report.violations if c.prefix in steps), key=lambda c: steps[c.prefix])
    others = (check for check in report.violations if check.prefix not in steps)
    return [
        {
            "prefix": spell(check.prefix),
            "name": stage.labels.node(check.prefix),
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
    stage: Stage,
    index: dict[Prefix, int],
) -> AuditedNode:
    title, text = title_and_remark(prefix, stage.drawn, stage.labels)
    node = AuditedNode(title=title, text=text, product="", inconsistent=[], path=[], ask=None)
    if check is None:
        unreached = "The audit’s budget did not reach this node."
        node["text"] = text or (
            "At a leaf, h = h* = 1." if audit.tree.is_leaf(prefix) else unreached
        )
        return node
    h, h_star = told_apart(check.log_h, check.log_h_star)
    leaf = stage.labels.in_full(check.leaf)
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
    return node | {
        "text": text,
        "product": f"h* = {factors} = {h_star}" if path[1:] else f"h* = {h_star}",
        "path": [index[end] for end in path if end in index],
        "ask": None if check.leaf in index else spell(prefix),
    }
