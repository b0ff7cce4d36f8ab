"""The Python that a proof can follow.

It is a list of what is known to treat a symbol as it treats a float, and to give the same each
time. Clocks, random numbers, files, `type` and `isinstance` are therefore not on it.
"""

import bisect
import builtins
import collections
import dis
import functools
import heapq
import itertools
import math
import operator
import statistics
import sys
from types import CodeType, ModuleType
from typing import Any

from core.auditing.proving.symbols import FOR_SYMBOLS
from core.auditing.proving.unknown_tree import BOUNDS
from core.auditing.proving.ways import CannotFollow
from core.errors import quoted_line

_UNCHANGED: dict[ModuleType, str] = {
    builtins: "abs all any bool bytes dict divmod enumerate filter frozenset int iter len list map "
    "next pow range reversed round set slice sorted str sum tuple zip BaseException Exception "
    "ArithmeticError AssertionError AttributeError IndexError KeyError LookupError OverflowError "
    "NotImplementedError RuntimeError StopIteration TypeError ValueError ZeroDivisionError",
    bisect: "bisect_left bisect_right insort_left insort_right",
    collections: "defaultdict deque",
    functools: "cache lru_cache partial reduce",
    heapq: "heapify heappop heappush heappushpop heapreplace nlargest nsmallest",
    itertools: "accumulate chain combinations combinations_with_replacement compress count cycle "
    "dropwhile filterfalse groupby islice pairwise permutations product repeat starmap takewhile "
    "zip_longest",
    math: " ".join(name for name in dir(math) if not name.startswith("_")),
    operator: "add eq ge getitem gt itemgetter le lt mul ne neg pow sub truediv",
    statistics: "median",
    sys: "float_info",
}


def _print_nothing(*values: object, sep: str = "", end: str = "", flush: bool = False) -> None:
    """Printing changes no estimate, and a symbol has no digits to print."""


LIBRARY: dict[int, Any] = {
    id(getattr(module, name)): getattr(module, name)
    for module, names in _UNCHANGED.items()
    for name in names.split()
}
"""By the `id` of each allowed function or class, what the heuristic gets in its place."""
LIBRARY |= {id(real): instead for real, instead in (FOR_SYMBOLS | BOUNDS).items()}
LIBRARY[id(print)] = _print_nothing

ORDINARY_ERRORS = (ZeroDivisionError, LookupError, ValueError, StopIteration, GeneratorExit)
"""Symbols raise these only where floats do, so the code may catch them."""

_NOT_FOLLOWED = {*sys.stdlib_module_names, "core", "numpy", "pandas", "scipy", "sklearn", "torch"}
# These lead to an object's class or to running frames. `format` can read any attribute.
_REVEALING = ("ag_frame", "cr_frame", "gi_frame", "format", "format_map")


def is_library(module_name: object) -> bool:
    return str(module_name).partition(".")[0] in _NOT_FOLLOWED


def check_code(code: CodeType) -> None:
    """Refuse what could tell a symbol from a float without calling any of the symbol's methods."""
    line = code.co_firstlineno
    for before, instruction in itertools.pairwise(dis.get_instructions(code)):
        line = (instruction.positions and instruction.positions.lineno) or line
        cause = _fault(before, instruction)
        if cause:
            raise CannotFollow(cause, quoted_line(code.co_filename, line))
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            check_code(constant)


def _fault(before: dis.Instruction, instruction: dis.Instruction) -> str | None:
    operation = instruction.opname
    if operation == "IS_OP" and (instruction.is_jump_target or not _loads_singleton(before)):
        return "it uses `is` on something other than None, True or False"
    if operation.startswith("MATCH_"):
        return "it matches a pattern, which tests a type"
    if operation.endswith("_ATTR") or operation == "LOAD_METHOD":
        name = instruction.argval
        if name.startswith("__") or name in _REVEALING:
            return f"it uses `.{name}`"
    return None


def _loads_singleton(instruction: dis.Instruction) -> bool:
    if instruction.opname == "LOAD_COMMON_CONSTANT":  # Python 3.14's own test for `all` or `tuple`
        return True
    return instruction.opname == "LOAD_CONST" and type(instruction.argval) in (type(None), bool)
