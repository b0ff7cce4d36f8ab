"""What an audit finds."""

import math
import sys
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, fields
from statistics import fmean

from core.searching.events import Result
from core.searching.prefixes import Prefix

# On logarithms, and so relative: it means the same at 0.5 and at 1e-100.
TOLERANCE = 1e-9
_LOG_SMALLEST = math.log(sys.float_info.min)
_LOG_LARGEST = math.log(sys.float_info.max)


def falls_short(log_value: float, log_needed: float) -> bool:
    """Whether a value is too low by more than rounding.

    If the needed value is too small for a float to hold, a heuristic is not blamed for giving 0.
    """
    return log_value < log_needed - TOLERANCE and log_needed > _LOG_SMALLEST


@dataclass(frozen=True, slots=True)
class Check:
    """h against h* at one inner node. The edges from it to `leaf` multiply to h*."""

    prefix: Prefix
    log_h: float
    log_h_star: float
    leaf: Prefix

    @property
    def h(self) -> float:
        return math.exp(self.log_h)

    @property
    def h_star(self) -> float:
        return math.exp(self.log_h_star)

    @property
    def is_violation(self) -> bool:
        return falls_short(self.log_h, self.log_h_star)

    @property
    def log_slack(self) -> float:
        """The logarithm of h / h*. It is 0 where both are 0."""
        return 0.0 if self.log_h == self.log_h_star else self.log_h - self.log_h_star

    @property
    def slack(self) -> float:
        """h / h*: 1 is perfect, more is loose, and less is inadmissible."""
        return math.exp(min(self.log_slack, _LOG_LARGEST))


@dataclass(frozen=True, slots=True)
class Inconsistency:
    """An edge from `prefix` to `child` where h is below `needed`, the edge times the child's h."""

    prefix: Prefix
    child: Prefix
    h: float
    needed: float


@dataclass(frozen=True, repr=False)
class Report:
    """What `audit` found. A verdict is None if a check of part of the tree did not settle it.

    Attributes
    ----------
    admissible : bool or None
        Whether h is nowhere below h*, the largest product of edges from a node to a leaf.
    consistent : bool or None
        Whether h is also nowhere below an edge times the h of the child that it leads to.
    complete, nodes_checked : bool, int
        Whether every node was checked, and how many were.
    checks, violations : tuple
        Each inner node that was checked, level by level, and those among them where h < h*. Each
        has `prefix`, `h`, `h_star`, `slack` and the `leaf` that gives h*.
    inconsistencies : tuple
        The edges that break consistency, each with `prefix`, `child`, `h` and `needed`.
    result : Result
        What A* finds with this heuristic.
    changed_answer, culprit
        Whether that is less probable than the optimum; and if so, the check of the node above a
        better leaf that A* left in its queue.
    dominates, dominance_fails_at
        Whether h is nowhere above the heuristic `versus`, and else the highest node where it is.
        Both are None without `versus`.
    """

    complete: bool
    nodes_checked: int
    checks: tuple[Check, ...]
    violations: tuple[Check, ...]
    inconsistencies: tuple[Inconsistency, ...]
    result: Result
    changed_answer: bool | None
    culprit: Check | None
    dominates: bool | None = None
    dominance_fails_at: Prefix | None = None

    def __repr__(self) -> str:
        """The verdicts come first, and the long lists are left out."""
        names = [
            "admissible",
            "consistent",
            "complete",
            "nodes_checked",
            "changed_answer",
            "culprit",
            "dominates",
            "dominance_fails_at",
        ]
        shown = ", ".join(f"{name}={getattr(self, name)!r}" for name in names)
        return f"Report({shown})"

    def __getstate__(self) -> dict[str, object]:
        """Only the fields: an attached audit has a tree and a heuristic, which may not pickle."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @property
    def admissible(self) -> bool | None:
        if self.violations:
            return False
        return True if self.complete else None

    @property
    def consistent(self) -> bool | None:
        return False if self.inconsistencies else self.admissible


def worst(violations: Iterable[Check]) -> Check | None:
    """The violation in which h / h* is smallest; among equals, the first."""
    return min(violations, key=lambda check: round(check.slack, 9), default=None)


def tightness(checks: Iterable[Check]) -> float:
    """How close h is to h* on average, as the smaller of the two over the larger. 1 is perfect.

    Each level counts the same. Otherwise the deepest two, which have most nodes, would decide it.
    """
    levels: dict[int, list[float]] = defaultdict(list)
    for check in checks:
        levels[len(check.prefix)].append(math.exp(-abs(check.log_slack)))
    return fmean(map(fmean, levels.values())) if levels else math.nan
