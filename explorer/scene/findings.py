"""An audit in words, for the page and the terminal."""

from dataclasses import dataclass

from core.auditing.counterexamples import Trial
from core.auditing.report import Check, Report, least_justified, worst
from explorer.scene.notation import Labels, counted
from explorer.scene.numbers import told_apart


@dataclass(frozen=True)
class AuditVerdict:
    """`good` is None if the audit settled nothing, or if its findings did not change the answer."""

    good: bool | None
    headline: str
    text: str


def audit_verdict(
    report: Report,
    log_optimum: float | None,
    labels: Labels,
    violations: int,
    unjustified: int | None = None,
) -> AuditVerdict:
    """The plain verdict. The two counts are given, as a hunt's report keeps only the worst."""
    deepest = worst(report.violations)
    if deepest is None:
        count_given = len(report.unjustified) if unjustified is None else unjustified
        return _without_violations(report, labels, count_given)
    count = f"h < h* at {counted(violations, 'node')}"
    if not report.complete:
        count += f" of the {report.nodes_checked:,} checked"
    if culprit := report.culprit:
        instead = ""
        if log_optimum is not None:
            mine, best = told_apart(report.result.log_probability, log_optimum)
            instead = f", and answered {mine} instead of {best}"
        text = f"A* left the culprit {shortfall(culprit, labels)} in its queue{instead}."
        return AuditVerdict(False, "Inadmissible, and it changed the answer", f"{text} {count}.")
    text = f"{count}{', most of all at' if violations > 1 else ':'} {shortfall(deepest, labels)}."
    if report.changed_answer is None:
        unknown = "The budget did not suffice to tell whether that changed the answer."
        return AuditVerdict(False, "Inadmissible", f"{text} {unknown}")
    return AuditVerdict(
        None, "Inadmissible, but harmless here", f"{text} A* still found the optimum."
    )


def _without_violations(report: Report, labels: Labels, unjustified: int) -> AuditVerdict:
    """A partial audit that found nothing is never called admissible."""
    checked = f"{counted(report.nodes_checked, 'node')} checked"
    if chief := least_justified(report.unjustified):
        which = ", as at" if unjustified > 1 else ":"
        count = counted(unjustified, "node")
        if not report.complete:
            count += " of those checked,"
        flaw = (
            f"at {count} h claims more than it knows{which} "
            f"{overreach(chief, labels)}. On another tree with the same reads, it fails."
        )
        if report.complete:
            return AuditVerdict(None, "Right by luck", f"h ≥ h* all over this tree, but {flaw}")
        if report.changed_answer is False:
            return AuditVerdict(None, "Right by luck", f"A* found the optimum, but {flaw}")
        text = f"The answer may be wrong, since {flaw}"
        return AuditVerdict(None, "Not justified by what it read", text)
    if report.admissible:
        text = f"h ≥ h* at all {report.nodes_checked:,} nodes."
        return AuditVerdict(True, "Admissible on this tree", text)
    if report.certified:
        text = (
            "h is proven at every node left in A*’s queue, so no leaf beats its answer. "
            f"No violation in {checked}, which are only a part of the tree."
        )
        return AuditVerdict(True, "The answer is certified", text)
    text = "That is only a part of the tree, so it does not show that h is admissible."
    if report.result.exhausted_budget:
        text += " A* ran out of its budget, so its answer is not certified."
    return AuditVerdict(None, f"No violation in {checked}", text)


def overreach(check: Check, labels: Labels) -> str:
    h, justified = told_apart(check.log_h, check.log_justified)
    return f"{labels.node(check.prefix)} (h = {h}, where its reads allow up to {justified})"


def shortfall(check: Check, labels: Labels) -> str:
    h, h_star = told_apart(check.log_h, check.log_h_star)
    return f"{labels.node(check.prefix)} (h = {h}, h* = {h_star})"


def consistency(report: Report, count: int) -> str:
    if report.consistent:
        return "Consistent: on every edge, h ≥ edge × the child’s h."
    if report.consistent is None:
        return "No inconsistent edge among the nodes checked."
    which = "" if report.complete else " of those checked"
    return f"Inconsistent: h < edge × the child’s h on {counted(count, 'edge')}{which}."


def dominance(report: Report, other: str, labels: Labels) -> str:
    if report.dominance_fails_at is not None:
        node = labels.node(report.dominance_fails_at)
        return f"It does not dominate {other}: it is higher at {node}."
    # Being lower is a merit only in a bound that holds.
    verb = "is nowhere above" if report.violations else "dominates"
    return f"It {verb} {other}" + ("." if report.dominates else " in the nodes checked.")


def skipped(trial: Trial) -> str:
    return f"It has no value on {counted(trial.skipped, 'random tree')}. {trial.error}"
