"""The source of the functions that ran. A file may have been saved since, so each is checked."""

import ast
import linecache
import textwrap
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType

from core.auditing.stepping.steps import Listing
from core.plugins import texts_loaded

_Function = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass(frozen=True)
class _Source:
    lines: list[str]
    statements: list[ast.stmt]
    codes: frozenset[CodeType]


@dataclass(frozen=True)
class _Definition:
    """A function's `def`, or the statement that holds a lambda."""

    source: _Source
    statement: ast.stmt


def listings(ran: Mapping[CodeType, set[int]], *, whole: bool) -> tuple[list[Listing], list[str]]:
    """The listings of the code that ran, and the files of any code whose source was not found.

    `ran` has the numbers of the lines that ran, and `whole` says whether those are all.
    """
    found: list[Listing] = []
    missing: list[str] = []
    # The outermost first: the listing of a function has those that are nested in it.
    for code in sorted(ran, key=lambda code: code.co_qualname.count(".")):
        file = code.co_filename
        if any(other.file == file and code.co_firstlineno in other.lines for other in found):
            continue
        definition = _definition(code)
        if definition is None:
            missing.append(file)
            continue
        numbers = {line for other in ran if other.co_filename == file for line in ran[other]}
        not_run = _not_run(definition.statement, numbers) if whole else ()
        found.append(Listing(file, _lines(definition), frozenset(not_run)))
    found.sort(key=lambda listing: (listing.file, min(listing.lines)))
    return found, list(dict.fromkeys(missing))


def _lines(definition: _Definition) -> dict[int, str]:
    span = _span(definition.statement)
    text = "\n".join(definition.source.lines[span.start - 1 : span.stop - 1])
    return dict(zip(span, textwrap.dedent(text).split("\n"), strict=True))


def _not_run(function: ast.stmt, ran: set[int]) -> Iterator[int]:
    for statement in ast.walk(function):
        match statement:
            case (
                ast.Global() | ast.Nonlocal() | ast.Expr(ast.Constant()) | ast.AnnAssign(value=None)
            ):
                pass  # these, like a docstring, have nothing to run
            case ast.stmt() | ast.ExceptHandler() if ran.isdisjoint(_span(statement)):
                yield from _span(statement)


def _span(statement: ast.stmt | ast.ExceptHandler) -> range:
    """Its lines, with those of its decorators."""
    decorators = getattr(statement, "decorator_list", [])
    first = min(part.lineno for part in (statement, *decorators))
    return range(first, (statement.end_lineno or first) + 1)


def _definition(code: CodeType) -> _Definition | None:
    file = code.co_filename
    for text in _versions(file):
        source = _parsed(text)
        if source is None:
            continue
        # A notebook compiles each statement by itself, which gives slightly different code.
        if code in source.codes or _is_cell(file):
            statement = _defining(code, source)
            if statement is not None:
                return _Definition(source, statement)
    return None


def _versions(file: str) -> Iterator[str]:
    """The texts that the file has had, as far as they are known."""
    yield from texts_loaded(file)
    yield "".join(linecache.getlines(file))
    linecache.checkcache(file)
    yield "".join(linecache.getlines(file))


def _is_cell(file: str) -> bool:
    """Whether whoever ran the text, such as a notebook, gave it to `linecache` with no file."""
    match linecache.cache.get(file):
        case (_, None, _, _):  # it has no time of saving
            return True
    return file.startswith("<doctest ")


def _defining(code: CodeType, source: _Source) -> ast.stmt | None:
    around = [it for it in source.statements if code.co_firstlineno in _span(it)]
    if not code.co_name.startswith("<"):
        around = [it for it in around if isinstance(it, _Function) and it.name == code.co_name]
    return around[-1] if around else None


@lru_cache(maxsize=32)
def _parsed(text: str) -> _Source | None:
    """None if it is not Python. The statements are listed from the outside in."""
    try:
        with warnings.catch_warnings(action="ignore"):  # they were given when it was loaded
            module = ast.parse(text)
            top_level_await = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
            compiled = compile(module, "", "exec", top_level_await, dont_inherit=True)
    except (SyntaxError, ValueError):
        return None
    statements = [node for node in ast.walk(module) if isinstance(node, ast.stmt)]
    return _Source(text.split("\n"), statements, frozenset(_with_nested(compiled)))


def _with_nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_nested(constant)
