"""Two traces that were recorded apart, as two searches of one tree."""

import math
from dataclasses import replace

from core.annotation.annotate import Annotated, annotate, stored_optimum
from core.annotation.wanted import PLAYER, Wanted
from core.errors import InputError
from core.searching.events import Created
from core.searching.excerpt import Excerpt, SomeValues
from core.searching.prefixes import Prefix, describe
from core.searching.trace import Trace

# The tolerance for log g. Another machine, or single precision, gives other last digits.
SAME_WITHIN = 1e-6


def paired(left: Trace, right: Trace, wanted: Wanted = PLAYER) -> Annotated:
    """Both searches, annotated with all that either trace knows of the tree and its optimum."""
    optima = map(stored_optimum, (left, right))
    optimum = max(optima, key=lambda found: (found.proven, found.log_probability))
    tree = _joined(left.tree, right.tree)
    traces = [left, replace(right, tree=tree)]
    return annotate(traces, both_bounds=False, optimum=optimum, wanted=wanted)


def check_same_tree(left: Trace, right: Trace) -> None:
    refusal = "The two traces are not of one tree"
    if any(getattr(left.tree, n) != getattr(right.tree, n) for n in ("names", "order")):
        raise InputError(f"{refusal}: their labels differ.")
    a, b = _log_g(left), _log_g(right)
    for prefix in sorted(a.keys() & b.keys(), key=len):
        same_kind = left.tree.is_leaf(prefix) == right.tree.is_leaf(prefix)
        if not (same_kind and math.isclose(a[prefix], b[prefix], abs_tol=SAME_WITHIN)):
            raise InputError(f"{refusal}: they differ at {describe(prefix)}.")


def _log_g(trace: Trace) -> dict[Prefix, float]:
    return {event.prefix: event.log_g for event in trace.events if isinstance(event, Created)}


def _joined(left: Excerpt, right: Excerpt) -> Excerpt:
    values = [
        SomeValues(len(b), {**a.names, **b.names})
        if isinstance(a, SomeValues) and isinstance(b, SomeValues)
        else max(b, a, key=len)  # a user's tree tells its values only as far as it was read
        for a, b in zip(left.values, right.values, strict=True)
    ]
    ends_early = left.outline.ends_early or right.outline.ends_early
    return Excerpt(
        replace(right.outline, values=values, ends_early=ends_early),
        left.edges | right.edges,
        left.early_leaves | right.early_leaves,
        left.single_edges | right.single_edges,
    )
