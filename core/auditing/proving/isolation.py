"""A copy of a user's function that can reach only what a proof can account for.

Its variables are copies too, so the user's own never hold a symbol. A proof looks at one call at a
time, which is enough only if no call changes what the next one finds. So after each call, all that
outlives it must be as it was. Memos are the exception, and memos.py accounts for them.

This guards a proof against mistakes. It is no defence against hostile code.
"""

import builtins
import inspect
import operator
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial
from types import CellType, FrameType, FunctionType, GenericAlias, MethodType, ModuleType
from typing import Any, NoReturn
from weakref import WeakKeyDictionary

from core.auditing.proving.allowed import LIBRARY, ORDINARY_ERRORS, check_code, is_library
from core.auditing.proving.memos import CONSTANTS, Memo, Memory, has_instance, is_immutable
from core.auditing.proving.unknown_tree import UnknownTree
from core.auditing.proving.ways import CannotFollow
from core.errors import quoted_line
from core.searching.prefixes import Prefix
from core.searching.tree import BaseTree

_CACHED: type[Any] = type(cache(print))


class UnusualError(CannotFollow):
    """The code raised an error that it may or may not raise with floats."""


class Isolated:
    """Call it as the function. It raises `CannotFollow` even if the function catches that."""

    def __init__(self, function: Callable[..., Any], memory: Memory) -> None:
        self._function = function
        self._memory = memory
        self._copies: dict[int, Any] = {}
        self._originals: list[object] = []  # kept, so that no other object gets the same id
        self._namespaces: dict[int, _Names] = {}
        self._watched: list[tuple[str, Callable[[], Iterable[Any]], list[Any]]] = []
        self._trouble: BaseException | None = None

    def __call__(self, tree: UnknownTree, prefix: Prefix) -> Any:
        self._trouble = None
        tracer = sys.gettrace()
        sys.settrace(self._trace)
        try:
            return self.copy(self._function, "the heuristic")(tree, prefix)
        finally:
            traced_throughout = sys.gettrace() == self._trace
            sys.settrace(tracer)
            self._memory.end_call()
            if self._trouble:
                raise self._trouble
            if not traced_throughout:  # Python stops tracing when the stack is full
                raise CannotFollow("its recursion goes too deep")

    def changed(self) -> str | None:
        """Words for something that outlives a call, and that the calls so far have changed."""
        for name, contents, before in self._watched:
            now = list(contents())
            if len(now) != len(before) or any(map(operator.is_not, now, before)):
                return name
        return None

    def _trace(self, frame: FrameType, event: str, argument: Any) -> Any:
        """Notes the first unusual error that reaches the user's code, before that can catch it."""
        if event == "call":
            frame.f_trace_lines = False
            return self._trace if isinstance(frame.f_globals, _Names) else None
        if event == "exception" and not self._trouble:
            _, error, _ = argument
            if isinstance(error, ORDINARY_ERRORS):
                return self._trace
            if isinstance(error, Exception):
                error = UnusualError(f"it raises {type(error).__name__} on unknown edges")
            if isinstance(error, CannotFollow) and not error.place:
                error.place = quoted_line(frame.f_code.co_filename, frame.f_lineno)
            self._trouble = error
        return self._trace

    def copy(self, thing: Any, name: str) -> Any:
        """What the code gets in place of `thing`, which it knows by this name."""
        if type(thing) in CONSTANTS:
            return thing
        if id(thing) in LIBRARY:
            return LIBRARY[id(thing)]
        if id(thing) not in self._copies:
            self._keep(thing, self._new_copy(thing, name))
        return self._copies[id(thing)]

    def _keep(self, thing: object, duplicate: Any) -> Any:
        self._originals.append(thing)
        self._copies[id(thing)] = duplicate
        return duplicate

    def _watch(self, name: str, contents: Callable[[], Iterable[Any]]) -> None:
        self._watched.append((name, contents, list(contents())))

    def _new_copy(self, thing: Any, name: str) -> Any:
        kind = type(thing)
        if kind is tuple:
            return tuple(self.copy(part, name) for part in thing)
        if kind is list:
            duplicate = self._keep(thing, [])
            duplicate += [self.copy(part, name) for part in thing]
            self._watch(f"`{name}`", duplicate.copy)
            return duplicate
        if kind in (set, frozenset) and all(map(is_immutable, thing)):
            duplicate = thing.copy()
            self._watch(f"`{name}`", partial(list, duplicate))
            return duplicate
        if kind in (dict, defaultdict, WeakKeyDictionary):
            return self._dict(thing, name)
        if kind is FunctionType and not is_library(thing.__globals__.get("__name__")):
            return self._own_function(thing)
        if kind is _CACHED:
            return partial(self._call_cached, thing.__wrapped__, name)
        if kind is partial:
            keywords = self._members(thing.keywords)
            return partial(self.copy(thing.func, name), *self.copy(thing.args, name), **keywords)
        if kind is MethodType:
            return MethodType(self.copy(thing.__func__, name), self.copy(thing.__self__, name))
        return _StandIn(thing, name, self)

    def _members(self, members: dict[str, Any]) -> dict[str, Any]:
        return {name: self.copy(member, name) for name, member in members.items()}

    def _dict(self, original: Any, name: str) -> Any:
        entries = list(original.items())
        constants = {key: value for key, value in entries if not has_instance(key, BaseTree)}
        if not all(map(is_immutable, constants)):
            return _StandIn(original, name, self)
        memo = Memo(name, self._memory, has_trees=len(constants) < len(entries))
        self._keep(original, memo)
        memo.constants = {key: self.copy(value, name) for key, value in constants.items()}
        memo.default_factory = self.copy(getattr(original, "default_factory", None), name)
        self._watch(f"`{name}`", lambda: [memo.default_factory])
        return memo

    def _call_cached(self, function: Any, name: str, /, *arguments: Any, **keywords: Any) -> Any:
        """A cache changes nothing if the result follows from the arguments, and cannot change."""
        lookups = self._memory.lookups
        changed_before = self.changed()
        result = self.copy(function, name)(*arguments, **keywords)
        # Even a change that is undone later can reach the cache, or be skipped because of it.
        if changed := changed_before or self.changed():
            raise CannotFollow(f"it changes {changed} while it uses the cached function `{name}`")
        if self._memory.lookups > lookups:
            raise CannotFollow(f"it uses a memo within the cached function `{name}`")
        if not is_immutable((result, *arguments, *keywords.values()), _StandIn):
            raise CannotFollow(f"it caches something in `{name}` that can change, such as a list")
        return result

    def _own_function(self, function: FunctionType) -> FunctionType:
        """The copy exists before its variables do, as they may include the function itself."""
        code = function.__code__
        check_code(code)
        cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
        new_cells = {name: cell for name, cell in cells.items() if id(cell) not in self._copies}
        for cell in new_cells.values():
            self._keep(cell, CellType())
        closure = tuple(self._copies[id(cell)] for cell in cells.values())
        duplicate = FunctionType(code, self._namespace(function), None, None, closure)
        self._keep(function, duplicate)

        for name, cell in new_cells.items():
            own_cell = self._copies[id(cell)]
            for value in _contents(cell):
                own_cell.cell_contents = self.copy(value, name)
            self._watch(f"`{name}`", partial(_contents, own_cell))
        defaults = function.__defaults__ or ()
        names = code.co_varnames[code.co_argcount - len(defaults) :]
        duplicate.__defaults__ = tuple(map(self.copy, defaults, names))
        duplicate.__kwdefaults__ = self._members(function.__kwdefaults__ or {})
        # `__wrapped__` is out of the code's reach, and may be anything.
        attributes = {name: each for name, each in vars(function).items() if name[:2] != "__"}
        vars(duplicate).update(self._members(attributes))
        members = vars(duplicate)
        self._watch(f"a member of `{code.co_name}`", lambda: [*members, *members.values()])
        return duplicate

    def _namespace(self, function: FunctionType) -> "_Names":
        module = function.__globals__
        if id(module) not in self._namespaces:
            names = self._namespaces[id(module)] = _Names(module, self)
            self._watch("a global variable", names.keys)
        return self._namespaces[id(module)]


def _contents(cell: CellType) -> list[Any]:
    with suppress(ValueError):  # a variable that has no value yet
        return [cell.cell_contents]
    return []


class _Names(dict[str, Any]):
    """A module's variables, copied as they are read. The dict itself gets only what is assigned."""

    def __init__(self, module: dict[str, Any], isolated: Isolated) -> None:
        super().__init__(__builtins__={"__import__": self._import})
        self._module = module
        self._isolated = isolated

    def __missing__(self, name: str) -> Any:
        found = self._module[name] if name in self._module else vars(builtins)[name]
        return self._isolated.copy(found, name)

    def _import(self, name: str, _globals: Any, _locals: Any, members: Any, level: int) -> Any:
        return self._isolated.copy(__import__(name, self._module, None, members, level), name)


class _StandIn:
    """Any other object, such as a module. Its plain members can be read, and nothing else."""

    def __init__(self, thing: Any, name: str, isolated: Isolated) -> None:
        object.__setattr__(self, "parts", (thing, name, isolated))

    def __getattribute__(self, member: str) -> Any:
        if member == "__class__":  # for `isinstance` in the prover's own code
            return _StandIn
        thing, name, isolated = _parts(self)
        if isinstance(thing, ModuleType):
            return isolated.copy(getattr(thing, member), f"{name}.{member}")
        kind: Any = type(thing)
        if kind.__getattribute__ is not object.__getattribute__:
            _refuse(self)
        found = inspect.getattr_static(thing, member)
        is_own = member in getattr(thing, "__dict__", {}) and vars(thing)[member] is found
        if is_own or not hasattr(type(found), "__get__"):
            return isolated.copy(found, member)
        if type(found) in (FunctionType, _CACHED):
            return MethodType(isolated.copy(found, f"{name}.{member}"), self)
        if type(found) is staticmethod:
            return isolated.copy(found.__func__, member)
        if type(found) is property:
            return isolated.copy(found.fget, member)(self)
        raise CannotFollow(f"it uses `{name}.{member}`")

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        thing, name, isolated = _parts(self)
        method = inspect.getattr_static(type(thing), "__call__", None)
        if type(method) is not FunctionType:
            _refuse(self)
        return isolated.copy(method, name)(self, *arguments, **keywords)

    def __getitem__(self, other: object) -> "_StandIn":
        """The annotations of an inner function are worked out at each call."""
        thing, _, _ = _parts(self)
        module = getattr(thing, "__module__", None)
        if not (isinstance(thing, GenericAlias) or module in ("typing", "collections.abc")):
            _refuse(self)
        return self

    __or__ = __getitem__

    def __setattr__(self, member: str, value: object) -> NoReturn:
        raise CannotFollow(f"it changes `{member}`, which the next call would find")


def _parts(stand_in: _StandIn) -> tuple[Any, str, Isolated]:
    parts: tuple[Any, str, Isolated] = object.__getattribute__(stand_in, "parts")
    return parts


def _refuse(stand_in: _StandIn, *arguments: object) -> NoReturn:
    _, name, _ = _parts(stand_in)
    raise CannotFollow(f"it uses `{name}`")


# Every object has these. Any other operation raises TypeError, which is noted too.
for _method in ("bool", "delattr", "eq", "format", "hash", "iter", "ne", "repr", "str"):
    setattr(_StandIn, f"__{_method}__", _refuse)
