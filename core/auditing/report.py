"""What an audit finds."""

import math
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from statistics import fmean

from core.auditing.shortfall import falls_short
from core.auditing.stepping.explainer import Explainer
from core.auditing.stepping.explanation import Explanation
from core.auditing.table import TableCheck
from core.errors import InputError
from core.searching.events import Result
from core.searching.nodes import tolerance
from core.searching.prefixes import Prefix
from core.searching.tree import BaseTree

# On logarithms, and so relative: it means the same at 0.5 and at 1e-100.
TOLERANCE = 1e-9
_LOG_LARGEST = math.log(sys.float_info.max)
LOST_TREE = "This report was copied or pickled, and so has lost its tree. Run the audit again."


@dataclass(frozen=True, slots=True)
class Check:
    """h at one inner node, against h* and against what the heuristic read there.

    Attributes
    ----------
    prefix, h, h_star, slack, leaf
        The edges from the node to `leaf` multiply to h*. If h* did not fit the budget, it is NaN.
        In a graph with costs they add up to it, and h fails if it is above h*.
    read : tuple
        The nodes whose edges the heuristic read, in that order.
    justified : float
        J, the least h that those reads justify: the largest product of edges down from the node, if
        each unread one counts as 1. A built-in bound that was asked for caps it.
    overlooked : tuple
        The node at which the path of that product ends, or leaves all that was read.
    counterexample : Tree or None
        If h < J, a tree with the same reads on which h was seen to be below h* at this node.
    """

    prefix: Prefix
    log_h: float
    log_h_star: float = math.nan
    leaf: Prefix = ()
    # How h came about is no part of a comparison. A memo can change it from one audit to the next.
    read: tuple[Prefix, ...] = field(default=(), compare=False, repr=False)
    log_justified: float = field(default=0.0, compare=False)
    overlooked: Prefix = field(default=(), compare=False, repr=False)
    bounds_at: tuple[Prefix, ...] = field(default=(), compare=False, repr=False)
    """The nodes at which it asked a built-in bound."""
    read_weights: bool = field(default=False, compare=False, repr=False)
    met: bool = field(default=False, compare=False, repr=False)
    """Whether A* created this node."""
    counterexample: BaseTree | None = field(default=None, compare=False, repr=False)
    costs: bool = field(default=False, compare=False, repr=False)
    """Whether its numbers are a graph's costs."""

    def _number(self, log_value: float) -> float:
        return 0.0 - log_value if self.costs else math.exp(log_value)

    def with_h_star(self, log_h_star: float, leaf: Prefix) -> "Check":
        return replace(self, log_h_star=log_h_star, leaf=leaf)

    @property
    def h(self) -> float:
        return self._number(self.log_h)

    @property
    def h_star(self) -> float:
        return self._number(self.log_h_star)

    @property
    def solved(self) -> bool:
        """Whether h* is known."""
        return not math.isnan(self.log_h_star)

    @property
    def asked_bound(self) -> bool:
        return bool(self.bounds_at)

    @property
    def justified(self) -> float:
        return self._number(self.log_justified)

    @property
    def is_justified(self) -> bool:
        """Whether h ≥ J, which proves h ≥ h*."""
        return not falls_short(self.log_h, self.log_justified, costs=self.costs)

    @property
    def is_violation(self) -> bool:
        return falls_short(self.log_h, self.log_h_star, costs=self.costs)

    @property
    def log_slack(self) -> float:
        """The logarithm of h / h*. It is 0 where both are 0."""
        return 0.0 if self.log_h == self.log_h_star else self.log_h - self.log_h_star

    @property
    def slack(self) -> float:
        """h / h*: 1 is perfect, more is loose, and less is inadmissible. In costs, h* − h."""
        return self.log_slack if self.costs else math.exp(min(self.log_slack, _LOG_LARGEST))

    @property
    def is_exact(self) -> bool:
        return abs(self.log_slack) <= tolerance(self.log_h_star)

    @property
    def closeness(self) -> float:
        """The smaller of h and h* over the larger."""
        if not self.costs:
            return math.exp(-abs(self.log_slack))
        return 1.0 if self.is_exact else min(self.h, self.h_star) / max(self.h, self.h_star)


@dataclass(frozen=True, slots=True)
class Inconsistency:
    """An edge from `prefix` to `child` where h is below `needed`, the edge times the child's h.

    In costs, h is above `needed`, which is their sum.
    """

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
        Each inner node whose h* was found, level by level, and those among them where h < h*. Each
        has `prefix`, `h`, `h_star`, `slack` and the `leaf` that gives h*. It also has `read`, the
        nodes whose edges the heuristic read there, and `justified`, the least h that those justify.
    unsolved : tuple
        The checks of the nodes whose h* did not fit the budget.
    unjustified : tuple
        The checks of either kind where h is below `justified`. Each has a `counterexample`: a tree
        with the edges that were read, on which h is below h* at that node.
    certified : bool
        Whether A*'s answer is proven to be the optimum, as h holds at every node left in its queue.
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
    graph_result, culprit_edge
        What graph search finds with this heuristic, if the tree has states; and if that is not the
        optimum, the inconsistent edge that misled it. Otherwise they are None.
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
    unjustified: tuple[Check, ...] = field(default=(), compare=False)
    unsolved: tuple[Check, ...] = field(default=(), compare=False)
    certified: bool = field(default=False, compare=False)
    graph_result: Result | None = None
    culprit_edge: Inconsistency | None = None
    table: TableCheck | None = field(default=None, compare=False)
    """Set if the heuristic is a graph's own table."""

    def __repr__(self) -> str:
        """The verdicts come first, and the long lists are left out."""
        names = [
            "admissible",
            "consistent",
            "complete",
            "nodes_checked",
            "certified",
            "changed_answer",
            "culprit",
            "dominates",
            "dominance_fails_at",
        ]
        if self.graph_result is not None:
            names.append("culprit_edge")
        shown = ", ".join(f"{name}={getattr(self, name)!r}" for name in names)
        return f"Report({shown}, unjustified=<{len(self.unjustified):,} checks>)"

    def __getstate__(self) -> dict[str, object]:
        """Only the fields: an attached audit has a tree and a heuristic, which may not pickle."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def explain(self, prefix: str | Sequence[int]) -> Explanation:
        """Run the heuristic once more at an inner node, and record what each of its lines does.

        The result prints as text, and a notebook steps through it. `explorer.show` draws it beside
        the tree. The node need not be one that the audit checked.

        Examples
        --------
        >>> from core import TableTree, audit
        >>> report = audit(TableTree({"": 0.6, "0": 0.8, "1": 0.6}), "0.9 * h_nl(1)")
        >>> [(step.code, step.value, step.read) for step in report.explain("0").steps]
        [('h_nl(1)', '0.8', ((0,),)), ('0.9 * h_nl(1)', '0.72', ())]
        """
        audit = vars(self).get("_audit")  # `audit_of` would make a circle of imports
        if audit is None:
            raise InputError(LOST_TREE)
        node = audit.tree.node(prefix, inner=True)
        explainer = Explainer(
            audit.heuristic, audit.tree, audit.budget.evaluations, shows_source=True
        )
        audited = (check.log_h for check in self.all_checks if check.prefix == node)
        return replace(explainer.explain(node, next(audited, None)), report=self)

    @property
    def all_checks(self) -> list[Check]:
        """Those with an h* and those without."""
        return level_by_level([*self.checks, *self.unsolved])

    @property
    def admissible(self) -> bool | None:
        if self.violations:
            return False
        is_table_sound = self.table is not None and not self.table.violations
        return True if self.complete or is_table_sound else None

    @property
    def consistent(self) -> bool | None:
        if self.inconsistencies:
            return False
        if not self.complete and self.table and self.table.inconsistencies:
            return False if self.violations else None  # perhaps no path has such an edge
        return self.admissible


def level_by_level(checks: Iterable[Check]) -> list[Check]:
    return sorted(checks, key=lambda check: (len(check.prefix), check.prefix))


def worst(violations: Iterable[Check]) -> Check | None:
    """The violation in which h / h* is smallest; among equals, the first."""
    return min(violations, key=lambda check: round(check.slack, 9), default=None)


def least_justified(checks: Iterable[Check]) -> Check | None:
    return min(checks, key=least_justified_first, default=None)


def least_justified_first(check: Check) -> tuple[bool, float]:
    """A sort key by h / J. The nodes that A* met come first, as others may be absurdly unlikely."""
    return not check.met, round(check.log_h - check.log_justified, 9)


def tightness(checks: Iterable[Check]) -> float:
    """How close h is to h* on average, as the smaller of the two over the larger. 1 is perfect.

    Each level counts the same. Otherwise the deepest two, which have most nodes, would decide it.
    """
    levels: dict[int, list[float]] = defaultdict(list)
    for check in checks:
        if check.solved:
            levels[len(check.prefix)].append(check.closeness)
    return fmean(map(fmean, levels.values())) if levels else math.nan
