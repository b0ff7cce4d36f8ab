"""The names of the orders and the structures that a chain can choose by itself."""

import re
from collections.abc import Mapping

from core.errors import InputError

ORDERS = ("random", "easiest", "dependence", "search")
_BY = "(marginal|conditional|random)"
_COUNT = "(:[1-9][0-9]{0,3})?"
_NAMED = re.compile(f"full|none|markov{_COUNT}|tree:{_BY}|graph:{_BY}{_COUNT}")


def check_names(order: object, structure: object) -> None:
    if isinstance(order, str) and order not in ORDERS:
        raise InputError(
            f"order is a list of columns or label names, or one of {', '.join(ORDERS)}; "
            f"not {order!r:.40}."
        )
    if not isinstance(structure, Mapping) and not _is_named_structure(structure):
        raise InputError(
            "structure is full, none, markov, markov:K, tree:BY, graph:BY:K or each label's "
            f"parents, where BY is marginal, conditional or random; not {structure!r:.40}."
        )


def _is_named_structure(structure: object) -> bool:
    return isinstance(structure, str) and bool(_NAMED.fullmatch(structure))
