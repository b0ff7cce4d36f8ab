"""Whether A*'s answer is proven to be the optimum, although its heuristic is a user's."""

from collections.abc import Iterable, Mapping

from core.auditing.report import Check
from core.auditing.shortfall import falls_short
from core.searching.events import Result
from core.searching.nodes import Node, tolerance
from core.searching.prefixes import Prefix


def is_certified(
    result: Result,
    created: Iterable[Node],
    checks: Mapping[Prefix, Check],
    best: Mapping[Prefix, tuple[float, Prefix]],
) -> bool:
    """Every other leaf lies below a node in the queue, so h has to hold only at those.

    It holds where h ≥ J, or where h ≥ h* and `best` has that h*. Leaves, and the stand-ins for a
    wide node's children, have an h of 1.
    """
    if result.exhausted_budget:
        return False
    if result.proven_optimal:
        return True
    log_answer = result.log_probability
    for node in created:
        if node.visited or node.leaf:
            continue
        if node.prefix not in checks:
            return False
        log_most = checks[node.prefix].log_justified
        if node.prefix in best:
            log_most = min(log_most, best[node.prefix][0])
        # The second test matters where h* is too small for a float, and an h of 0 is forgiven.
        may_win = node.log_g + log_most > log_answer + 2 * tolerance(log_answer)
        if falls_short(node.log_h, log_most, costs=checks[node.prefix].costs) or may_win:
            return False
    return True
