"""One heuristic audited on many rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from core.auditing.audit import Audit
from core.auditing.report import Check, Report, least_justified_first, worst
from core.errors import InputError
from core.progress import Progress, part, silent
from core.searching.heuristic import Heuristic
from core.searching.nodes import DECIMALS
from core.searching.tree import BaseTree

VIOLATIONS_KEPT = 100


@dataclass(frozen=True)
class Finding:
    """One row's audit. To save memory, its `report` keeps only the worst violations."""

    row: int
    report: Report
    violations: int
    unjustified: int
    """How many nodes have h < J. That includes the violations."""
    inconsistencies: int
    worst: Check | None
    log_optimum: float | None
    versus_error: str | None = None
    """Why the second heuristic could not be compared on this row."""

    @property
    def log_kept(self) -> float | None:
        """The logarithm of the answer's probability over the optimum's, where that is known."""
        if self.log_optimum is None:
            return None
        return min(0.0, round(self.report.result.log_probability - self.log_optimum, DECIMALS))


def hunt(
    tree_of: Callable[[int], BaseTree],
    rows: Sequence[int],
    heuristic: Heuristic,
    seed: int = 0,
    progress: Progress = silent,
    versus: Heuristic | None = None,
    reads_only: bool = False,
) -> list[Finding]:
    """Audit each row, and sort the worst first: by the probability lost, h / h*, and h < J."""
    findings = []
    for done, row in enumerate(rows):
        step = part(progress, done, len(rows), f"Auditing row {done + 1} of {len(rows)}")
        tree = tree_of(row)
        try:
            audit = Audit(tree, heuristic, tree.budget, seed, step, reads_only=reads_only)
        except InputError as error:
            raise InputError(f"In row {row}: {error}" if len(rows) > 1 else error) from error
        report = audit.report
        versus_error = None
        if versus is not None:
            try:
                report = audit.against(versus)
            except InputError as error:
                versus_error = str(error)
        log_optimum = None
        if optimum := audit.truth.best.get(()):
            log_optimum, _ = optimum
        elif report.certified:
            log_optimum = report.result.log_probability
        finding = Finding(
            row,
            report=_shortened(report),
            violations=len(report.violations),
            unjustified=len(report.unjustified),
            inconsistencies=len(report.inconsistencies),
            worst=worst(report.violations),
            log_optimum=log_optimum,
            versus_error=versus_error,
        )
        findings.append(finding)
    return sorted(findings, key=_worst_first)


def _worst_first(finding: Finding) -> tuple[bool, float, float, int]:
    changed = finding.report.changed_answer
    log_kept = finding.log_kept if changed else None
    slack = round(finding.worst.slack, 9) if finding.worst else 1
    return not changed, log_kept or 0, slack, -finding.unjustified


def _shortened(report: Report) -> Report:
    violations = sorted(report.violations, key=lambda check: round(check.slack, 9))
    unjustified = sorted(report.unjustified, key=least_justified_first)
    return replace(
        report,
        checks=(),
        unsolved=(),
        unjustified=tuple(unjustified[:VIOLATIONS_KEPT]),
        violations=tuple(violations[:VIOLATIONS_KEPT]),
        inconsistencies=report.inconsistencies[:VIOLATIONS_KEPT],
    )
