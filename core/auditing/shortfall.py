"""When an estimate counts as too pessimistic."""

import math
import sys

from core.searching.nodes import tolerance

_LOG_SMALLEST = math.log(sys.float_info.min)


def falls_short(log_value: float, log_needed: float, *, costs: bool = False) -> bool:
    """Whether a probability is too low, or a cost too high, by more than rounding.

    If the needed probability is too small for a float, a heuristic is not blamed for giving 0.
    """
    is_short = log_value < log_needed - tolerance(log_needed)
    return is_short and (costs or log_needed > _LOG_SMALLEST)
