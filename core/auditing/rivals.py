"""An audited heuristic beside others, on the same nodes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.auditing.audit import Audit
from core.auditing.report import tightness
from core.errors import InputError
from core.progress import Progress, part, silent
from core.searching.events import Result
from core.searching.heuristic import Heuristic
from core.searching.prefixes import Prefix


@dataclass(frozen=True)
class Rival:
    """Another heuristic, measured on the audit's nodes.

    `dominated` is whether the audited h is nowhere above this one, and `fails_at` a node where it
    is.
    """

    heuristic: Heuristic
    tightness: float
    violations: int
    result: Result
    dominated: bool | None
    fails_at: Prefix | None


def rivals(
    audit: Audit, heuristics: Sequence[Heuristic], progress: Progress = silent
) -> tuple[list[Rival], dict[str, str]]:
    """Measure these heuristics. Also gives, by title, why any of them could not be measured."""
    found = []
    left_out = {}
    for done, heuristic in enumerate(heuristics):
        step = part(progress, done, len(heuristics), f"Measuring {heuristic.title}")
        try:
            result, _ = audit.search(heuristic, part(step, 0, 2))
            if heuristic.formula == "h_star":
                # The audit has found h* already.
                checks = tuple(
                    replace(check, log_h=check.log_h_star) for check in audit.report.checks
                )
            else:
                checks = audit.check(heuristic, part(step, 1, 2))
        except InputError as error:
            left_out[heuristic.title] = str(error)
            continue
        violations = sum(check.is_violation for check in checks)
        dominated, fails_at = audit.dominance(checks)
        found.append(Rival(heuristic, tightness(checks), violations, result, dominated, fails_at))
    return found, left_out
