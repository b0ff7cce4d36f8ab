"""The lab's scene: A* with the audited heuristic, and h against h* in every node."""

import heapq
import math
from collections import defaultdict
from collections.abc import Sequence

from core.annotation.annotate import Column, Look
from core.annotation.optimum import Optimum
from core.audit.audit import Audit
from core.audit.report import TOLERANCE, Check, Inconsistency, Report, worst
from core.problems.problem import Problem
from core.progress import Progress, silent
from core.search.heuristic import Heuristic
from core.search.methods.astar import AStar
from core.search.tree import Prefix, log, spell
from explorer.scene.findings import consistency, verdict
from explorer.scene.geometry import Json
from explorer.scene.notation import NAME_LENGTH, Labels
from explorer.scene.numbers import digits_apart, probability, told_apart
from explorer.scene.pane import cells
from explorer.scene.stage import Stage

# Slack up to each limit gets that tint. The player's legend names them.
TINTS = (("exact", TOLERANCE), ("near", math.log(2)), ("loose", math.inf))
UNMET_LISTED = 40
NODE_DIGITS = 5  # at most, to show a slight violation: every node grows with the widest
GLOSSARY = (
    ("h*", "The best product of edges below a node. An admissible h is never less."),
    ("slack", "h ÷ h*. At 1 the bound is exact; below 1 it is violated."),
)


def lab_scene(
    problem: Problem,
    row: int,
    heuristic: Heuristic,
    audit: Audit,
    focus: Prefix | None = None,
    progress: Progress = silent,
    compact: bool | None = None,
) -> Json:
    """`focus` is a node to draw, with its best path, whether or not the search reaches it."""
    report, best = audit.report, audit.perfect.best
    checks = {check.prefix: check for check in report.checks}
    chief = report.culprit or worst(report.violations)
    asked = [p for p in (chief and chief.prefix, focus) if p is not None and p in best]
    landmarks = [*asked, *(best[prefix][1] for prefix in asked)]
    optimum = None
    if () in best:
        optimum = Optimum(best[()][1], audit.tree.labels(best[()][1]), best[()][0], proven=True)
    stage = Stage(
        problem,
        row,
        [AStar(heuristic)],
        0,
        progress,
        best=optimum,
        landmarks=landmarks,
        compact=compact,
    )
    [replay], drawn = stage.replays, stage.selection.prefixes
    checked = {prefix: checks[prefix] for prefix in drawn if prefix in checks}

    searched = stage.notes.in_use(replay)
    h = (searched.looks if searched else {}) | {
        p: Look(c.log_h, (), {}) for p, c in checked.items()
    }
    h_star = {prefix: Look(check.log_h_star, (), {}) for prefix, check in checked.items()}
    columns = [Column("h", "h", True, h, None), Column("h_star", "h*", False, h_star, None)]
    g, e, estimates = cells(stage.notes, columns, stage.labels.scale)
    violated = {check.prefix for check in report.violations}
    for prefix in violated & checked.keys():
        logs = checked[prefix].log_h, checked[prefix].log_h_star
        for cell, value in zip(estimates, logs, strict=True):
            cell.values[prefix] = probability(value, min(digits_apart(*logs), NODE_DIGITS))
    scene, geometry = stage.scene([[[g, e], estimates]])

    index = geometry.index
    scene["panes"][0]["tints"] = {
        index[prefix]: "violation" if prefix in violated else _tint(check)
        for prefix, check in checked.items()
    }
    inconsistent = defaultdict[Prefix, list[Inconsistency]](list)
    for edge in report.inconsistencies:
        inconsistent[edge.prefix].append(edge)
    log_optimum = optimum.log_probability if optimum else None
    found = verdict(report, log_optimum, stage.labels, len(report.violations))
    scene["details"] = {
        "glossary": GLOSSARY,
        "audit": {
            "consistency": consistency(report, len(report.inconsistencies)),
            "violations": len(report.violations),
            "stops": _stops(report, stage, index),
            "culprit": index[report.culprit.prefix] if report.culprit else None,
            "nodes": [
                _node(prefix, checked.get(prefix), prefix in violated, audit, stage.labels, index)
                | {"inconsistent": _inconsistent(inconsistent[prefix], stage.labels)}
                for prefix in drawn
            ],
        },
    }
    return scene | {
        "badge": {"good": found.good, "text": found.headline},
        "costs": None,
        # Where A* met no violation, the tree alone would look all right.
        "opening": spell(chief.prefix)
        if chief and not any(v.prefix in replay.stories for v in report.violations)
        else None,
        "headline": found.text,
        "notice": " ".join(
            filter(None, [scene["notice"], stage.training_row and "A training row."])
        ),
    }


def _stops(report: Report, stage: Stage, index: dict[Prefix, int]) -> list[Json]:
    """The violations that the search met, as it met them; then the worst of the others."""
    stories, shown = stage.replays[0].stories, set(stage.selection.steps)
    # h does its harm when the node is queued, so that is the step that the timeline marks.
    queued = {prefix: story.states[0][0] for prefix, story in stories.items()}
    steps = {prefix: step for prefix, step in queued.items() if step in shown and prefix in index}
    met = sorted((c for c in report.violations if c.prefix in steps), key=lambda c: steps[c.prefix])
    others = (check for check in report.violations if check.prefix not in steps)
    return [
        {
            "prefix": spell(check.prefix),
            "name": stage.labels.text(check.prefix, NAME_LENGTH),
            "values": told_apart(check.log_h, check.log_h_star),
            "node": index.get(check.prefix),
            "step": steps.get(check.prefix),
        }
        for check in [*met, *heapq.nsmallest(UNMET_LISTED, others, lambda c: round(c.slack, 9))]
    ]


def _tint(check: Check) -> str:
    return next(name for name, limit in TINTS if check.log_h - check.log_h_star <= limit)


def _node(
    prefix: Prefix,
    check: Check | None,
    violated: bool,
    audit: Audit,
    labels: Labels,
    index: dict[Prefix, int],
) -> Json:
    about: Json = {"title": labels.in_full(prefix), "product": "", "path": [], "ask": None}
    if len(prefix) == audit.tree.depth:
        return about | {"text": "At a leaf, h = h* = 1."}
    if check is None:
        return about | {"text": "The audit’s budget did not reach this node."}
    h, h_star = told_apart(check.log_h, check.log_h_star)
    leaf, slack = labels.in_full(check.leaf), told_apart(check.log_h - check.log_h_star, 0)[0]
    if violated:
        text = f"h = {h} is too low: the path to {leaf} disproves it. The slack is {slack}."
    elif _tint(check) == "exact":
        text = f"h = {h} is exact. The best path leads to {leaf}."
    else:
        text = f"h = {h} holds, with a slack of {slack}. The best path leads to {leaf}."
    path = [check.leaf[: level + 1] for level in range(len(prefix), len(check.leaf))]
    digits = digits_apart(check.log_h, check.log_h_star)
    edges = [probability(audit.tree.log_edges([end[:-1]])[0][end[-1]], digits) for end in path[:7]]
    factors = " × ".join(edges if len(path) <= 7 else [*edges[:5], "…"])
    return about | {
        "text": text,
        "product": f"h* = {factors} = {h_star}" if path[1:] else f"h* = {h_star}",
        "path": [index[end] for end in path if end in index],
        "ask": None if check.leaf in index else spell(prefix),
    }


def _inconsistent(edges: Sequence[Inconsistency], labels: Labels) -> list[str]:
    return [
        "Inconsistent towards {}: h = {} is below {}, the edge times that child’s h.".format(
            labels.node(edge.child), *told_apart(log(edge.h), log(edge.needed))
        )
        for edge in edges[:3]
    ]
