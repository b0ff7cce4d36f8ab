"""The text in the playground's editor: a formula, or Python with a function or a `Method`."""

import ast
import linecache
import math
import re
import sys
import textwrap
import traceback
import types
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import core
from core.catalogue import Catalogue
from core.errors import InputError, line_of
from core.heuristics.formula import Formula
from core.plugins import contents
from core.searching.heuristic import Heuristic, UserHeuristic
from core.searching.method import Method
from core.searching.nodes import Node
from core.searching.run import Run
from core.searching.tree import BaseTree
from explorer.course.site.results import YOURS

FILE = "your code"
_MODULE = "playground"
_READY_WITHOUT_IMPORT = ("AStar", "Method", "h_box", "h_flip", "h_l", "h_nl", "h_star")
_USUAL_NAMES = ("heuristic", "h")
_ATTRIBUTE_HINTS: list[tuple[type, str]] = [
    (BaseTree, ". A tree has depth, probabilities(prefix) and is_leaf(prefix)."),
    (Run, ". A run has root, visit, expand, prune, is_leaf, queue, note and finish."),
    (Node, ". A node has prefix, log_g, log_h and log_e."),
]


class CodeError(InputError):
    def __init__(self, message: str, line: int | None) -> None:
        super().__init__(message)
        self.line = line


class StudentCode:
    """The code runs on first use. `notes` tell the student which of several definitions ran."""

    def __init__(self, text: str) -> None:
        self._text = textwrap.dedent(text)
        self.notes: list[str] = []
        self.line: int | None = None
        """The line to blame for an error whose traceback has no line of the student's."""

    @cached_property
    def method(self) -> Method | None:
        make = self._chosen("method")
        if make is None:
            return None
        method = Catalogue().method(make())
        solve = getattr(method.solve, "__code__", None)
        if solve and solve.co_filename == FILE:
            self.line = solve.co_firstlineno
        return method

    def heuristic(self) -> Heuristic:
        if self.method is not None and self.method.heuristic is not None:
            return self.method.heuristic
        found = self._chosen("function")
        if found is None:
            raise CodeError(
                "Your code has no heuristic. Begin one with `def heuristic(tree, prefix):`.",
                self.line,
            )
        if isinstance(found, Formula):
            return found
        name = getattr(found, "__name__", "<lambda>")
        return UserHeuristic(found, YOURS if name in (*_USUAL_NAMES, "<lambda>") else name)

    def _chosen(self, kind: str) -> Any:
        """The student's "function" or "method": one with a usual name, or else the last."""
        found = {
            name: thing for (its_kind, name), thing in self._defined.items() if its_kind == kind
        }
        if not found:
            return None
        for name in _USUAL_NAMES:
            if name in found:
                return found[name]
        last = list(found)[-1]
        if len(found) > 1:
            self.notes.append(f"Of your {len(found)} {kind}s, the last was used: {last}.")
        return found[last]

    @cached_property
    def _defined(self) -> dict[tuple[str, str], Any]:
        """Run the code, and give its functions and methods, each under its kind and its name."""
        # Messages quote their line from here.
        linecache.cache[FILE] = (0, None, self._text.splitlines(keepends=True), FILE)
        module = sys.modules[_MODULE] = types.ModuleType(_MODULE)
        names = vars(module)
        names.update({name: getattr(core, name) for name in _READY_WITHOUT_IMPORT}, math=math)
        parsed = ast.parse(self._text, FILE)
        match parsed.body:
            case [ast.Expr(ast.Lambda() as function)]:
                compiled = compile(ast.Expression(function), FILE, "eval")
                names["heuristic"] = eval(compiled, names)
            case [ast.Expr(formula)] if not ast.unparse(formula).startswith("print("):
                self.line = formula.lineno
                return {("function", "formula"): Formula(ast.unparse(formula))}
            case _:
                exec(compile(parsed, FILE, "exec", dont_inherit=True), names)
        found = contents(names)
        _check_usable(parsed, names, found)
        return found


def _check_usable(
    parsed: ast.Module, names: dict[str, Any], found: dict[tuple[str, str], Any]
) -> None:
    """Refuses a heuristic or method of the wrong form, rather than run another in its place."""
    has_method = any(kind == "method" for kind, _ in found)
    for statement in parsed.body:
        match statement:
            case ast.FunctionDef(name) if name in _USUAL_NAMES and ("function", name) not in found:
                message = f"{name} must take two arguments: `def {name}(tree, prefix):`."
            case ast.ClassDef(name) if not has_method and _is_method(names.get(name)):
                message = f"{name} needs `def solve(self, run):`, and must take no arguments."
            case _:
                continue
        raise CodeError(f"In line {statement.lineno}, {message}", statement.lineno)


def _is_method(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, Method)


@contextmanager
def pointing_at_line(code: StudentCode) -> Iterator[None]:
    """Turns whatever goes wrong into a `CodeError`."""
    try:
        yield
    except CodeError:
        raise
    except BaseException as error:  # even exit(): the worker has to live on
        raise _explained(error, code.line) from None


def _explained(error: BaseException, otherwise: int | None) -> CodeError:
    """The error in a student's terms. It blames the line `otherwise` if it can find no other."""
    if isinstance(error, SyntaxError) and error.filename == FILE:
        return CodeError(f"Line {error.lineno} is not Python: {error.msg}.", error.lineno)
    cause = error.__cause__ or error
    message = str(error).replace(f"The heuristic {YOURS} ", "Your heuristic ")
    if not isinstance(error, InputError):
        message = f"{type(error).__name__}{line_of(error, FILE)}: {error}".removesuffix(": ")
    if isinstance(cause, ModuleNotFoundError):
        message = f"There is no module {cause.name} here, only core and Python’s own library."
    if isinstance(cause, AttributeError):
        message += next(
            (hint for kind, hint in _ATTRIBUTE_HINTS if isinstance(cause.obj, kind)), ""
        )
    # A value that was returned leaves no traceback, but core's message has its line.
    if named := re.search(rf"in line (\d+) of {FILE}", message):
        return CodeError(message, int(named[1]))
    frames = traceback.walk_tb(cause.__traceback__)
    if lines := [line for frame, line in frames if frame.f_code.co_filename == FILE]:
        return CodeError(f"In line {lines[-1]}: {message}", lines[-1])
    return CodeError(f"In line {otherwise}: {message}" if otherwise else message, otherwise)
