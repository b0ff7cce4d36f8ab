"""An audit in words, for the page and the terminal."""

from dataclasses import dataclass

from core.auditing.counterexamples import Trial
from core.auditing.report import Check, Report, worst
from explorer.scene.notation import Labels, counted
from explorer.scene.numbers import told_apart


@dataclass(frozen=True)
class AuditVerdict:
    """`good` is None if the audit is incomplete, or if its violations did not change the answer."""

    good: bool | None
    headline: str
    text: str


def audit_verdict(
    report: Report, log_optimum: float | None, labels: Labels, violations: int
) -> AuditVerdict:
    """The plain verdict. A partial audit that found nothing is never called admissible."""
    checked = f"{counted(report.nodes_checked, 'node')} checked"
    if report.admissible:
        return AuditVerdict(
            True, "Admissible on this tree", f"h ≥ h* at all {report.nodes_checked:,} nodes."
        )
    deepest = worst(report.violations)
    if deepest is None:
        text = "The tree is too large to check whole, so this does not show that h is admissible."
        return AuditVerdict(None, f"No violation in {checked}", text)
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
