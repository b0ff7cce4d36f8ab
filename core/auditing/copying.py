"""A copy of a user's function, with copies of all the state that it can reach.

That state lies in the user's own functions, objects, classes and modules, and in the containers and
arrays that those hold. Libraries are shared, and so are their other objects, such as a model.
"""

import copy
import inspect
import sys
from abc import ABC
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import cache, lru_cache, partial
from pathlib import Path
from types import (
    BuiltinMethodType,
    CellType,
    CodeType,
    FunctionType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from core.searching.cache import CachedTree

LARGEST_ARRAY = 1_000_000  # numbers; a larger one is taken for data, and shared
CLEARED = object()
MOST_FIELDS = 20  # a dict with more entries is a table, and its keys are not names

_CONTAINERS = (dict, defaultdict, OrderedDict, Counter, WeakKeyDictionary, list, deque, set)
_CONSTANTS = {type(None), bool, int, float, str, bytes, CachedTree}
_LRU_CACHE: type[Any] = type(cache(print))
_PLAIN_BASES = (object, ABC, dict)
_SPECIAL_METHODS = ("__new__", "__del__", "__init_subclass__")
_MADE_WITH_A_CLASS = ("__dict__", "__weakref__", "__abstractmethods__", "_abc_impl")


class Place(NamedTuple):
    """Where a container lies: under a name, and within so many other containers."""

    name: str
    nesting: int = 0

    @property
    def within(self) -> "Place":
        return Place(self.name, self.nesting + 1)


class Copier:
    """Makes one copy. The code beside the file `home` counts as the user's, even if installed.

    `emptied` has, for some places, `CLEARED` or the blank with which to fill each slot there.
    Things whose ids are in `shared` are not copied.
    """

    def __init__(
        self, home: str, emptied: Mapping[Place, object], shared: Collection[int] = ()
    ) -> None:
        self.containers: dict[Place, list[Any]] = defaultdict(list)
        """The new containers and arrays."""
        self.pairs: list[tuple[Any, Any]] = []
        """Each thing that was reached, with what takes its place."""
        self._home = home
        self._emptied = emptied
        self._shared = shared
        self._copies: dict[int, Any] = {}
        self._modules: list[dict[str, Any]] = []
        self._used_names: set[str] = set()

    def copy(self, thing: Any) -> Any:
        """Of each module, it copies only the variables that some copied code names."""
        duplicate = self._of(thing, Place(""))
        done: set[tuple[int, str]] = set()
        while waiting := [
            (module, name)
            for module in self._modules
            for name in sorted(self._used_names & module.keys())
            if (id(module), name) not in done and not name.startswith("__")
        ]:
            for module, name in waiting:
                done.add((id(module), name))
                vars(self._module(module))[name] = self._of(module[name], Place(name))
        return duplicate

    def _of(self, thing: Any, place: Place) -> Any:
        if _is_constant(thing) or id(thing) in self._shared:
            return thing
        if id(thing) not in self._copies:
            try:
                self._note(thing, self._new(thing, place))
            except Exception:  # such as a chain of objects that is too long; it must still run
                self._note(thing, thing)
        return self._copies[id(thing)]

    def _note(self, thing: object, duplicate: Any) -> Any:
        self.pairs.append((thing, duplicate))
        self._copies[id(thing)] = duplicate
        return duplicate

    def _new(self, thing: Any, place: Place) -> Any:
        kind: Any = type(thing)
        of = partial(self._of, place=place)
        if kind in _CONTAINERS or kind is tuple or is_array(thing):
            return self._container(thing, place)
        if kind is FunctionType:
            return self._function(thing) if self._is_own_function(thing) else thing
        if kind is _LRU_CACHE:
            return self._cached_function(thing) if self._is_own_function(thing) else thing
        if kind is ModuleType:
            return self._module(vars(thing)) if self._is_own(vars(thing)) else thing
        if kind is partial:
            return partial(of(thing.func), *map(of, thing.args), **self._members(thing.keywords))
        if kind is MethodType:
            return MethodType(of(thing.__func__), of(thing.__self__))
        if kind is BuiltinMethodType and type(thing.__self__) in _CONTAINERS:
            return getattr(of(thing.__self__), thing.__name__)
        if kind in (staticmethod, classmethod):
            return kind(of(thing.__func__))
        if kind is property:
            return property(of(thing.fget), of(thing.fset), of(thing.fdel))
        if issubclass(kind, type):
            return self._class(thing) if self._is_own_class(thing) else thing
        if kind is SimpleNamespace or self._is_own_class(kind):
            return self._object(thing, place)
        return thing

    def _members(self, members: Mapping[str, Any]) -> dict[str, Any]:
        return {name: self._of(member, Place(name)) for name, member in members.items()}

    def _container(self, thing: Any, place: Place) -> Any:
        if type(thing) is tuple:
            return tuple(self._parts(thing, place))
        duplicate = self._note(thing, copy.copy(thing))  # a defaultdict keeps its default so
        if is_array(thing):
            self.containers[place].append(duplicate)
            if place in self._emptied:
                duplicate.fill(self._emptied[place])
        else:
            duplicate.clear()
            self._fill(duplicate, thing, place)
        return duplicate

    def _fill(self, duplicate: Any, thing: Any, place: Place) -> None:
        self.containers[place].append(duplicate)
        if place in self._emptied:
            if self._emptied[place] is not CLEARED:
                duplicate.extend([self._emptied[place]] * len(thing))
        elif isinstance(thing, set):
            duplicate.update(self._parts(thing, place))
        elif isinstance(thing, list | deque):
            duplicate.extend(self._parts(thing, place))
        else:
            has_fields = len(thing) <= MOST_FIELDS
            within = place.within
            for key, value in list(thing.items()):
                its_place = Place(key) if has_fields and type(key) is str else within
                duplicate[self._of(key, within)] = self._of(value, its_place)

    def _parts(self, thing: Any, place: Place) -> Any:
        if _CONSTANTS.issuperset(map(type, thing)):
            return thing
        return [self._of(part, place.within) for part in thing]

    def _is_own(self, module: Mapping[str, Any]) -> bool:
        file = module.get("__file__")
        if file is None:  # a notebook, for instance
            return module.get("__name__") not in sys.stdlib_module_names
        return not _is_library(file, self._home)

    def _is_own_function(self, function: Any) -> bool:
        """A library's decorator around the user's function counts too, as it may hold the memo."""
        found = (function, inspect.unwrap(function))
        return any(type(each) is FunctionType and self._is_own(each.__globals__) for each in found)

    def _is_own_class(self, kind: type) -> bool:
        """Whether it is a plain class, which has only the user's own code in it."""
        classes = [each for each in kind.__mro__ if each not in _PLAIN_BASES]
        return bool(classes) and type(kind) in (type, type(ABC)) and all(map(self._wrote, classes))

    def _wrote(self, kind: type) -> bool:
        members = vars(kind)
        in_python = type(members.get("__module__")) is str
        if not in_python or not members.keys().isdisjoint(_SPECIAL_METHODS):
            return False
        module = sys.modules.get(kind.__module__)
        # A class that `exec` made may name "builtins" as its module.
        return module is None or kind.__module__ == "builtins" or self._is_own(vars(module))

    def _module(self, module: dict[str, Any]) -> ModuleType:
        key = -id(module)  # apart from the dict's own copy, should the code hold `globals()`
        if key not in self._copies:
            self._copies[key] = ModuleType("")
            vars(self._copies[key]).update(module)
            self._modules.append(module)
        duplicate: ModuleType = self._copies[key]
        return duplicate

    def _class(self, kind: type) -> type:
        members = dict(vars(kind))
        bases = tuple(self._of(base, Place("")) for base in kind.__bases__)
        slots = {"__slots__": members["__slots__"]} if "__slots__" in members else {}
        duplicate: type = self._note(kind, type(kind.__name__, bases, slots))
        duplicate.__qualname__ = kind.__qualname__
        for name, member in members.items():
            if name.startswith("__") and type(member) in (dict, tuple):  # such as its annotations
                setattr(duplicate, name, member)
            elif name not in _MADE_WITH_A_CLASS and type(member) is not MemberDescriptorType:
                setattr(duplicate, name, self._of(member, Place(name)))
        return duplicate

    def _object(self, thing: Any, place: Place) -> Any:
        kind = self._of(type(thing), place)
        if id(thing) in self._copies:  # its class holds it
            return self._copies[id(thing)]
        duplicate = self._note(thing, kind.__new__(kind))
        for name, member in self._members(_attributes(thing)).items():
            object.__setattr__(duplicate, name, member)
        if isinstance(thing, dict):
            self._fill(duplicate, thing, place)
        return duplicate

    def _function(self, function: FunctionType) -> FunctionType:
        """The copy exists before its variables do, as they may include the function itself."""
        code = function.__code__
        self._used_names.update(_names_in(code))
        cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
        new_cells = {name: cell for name, cell in cells.items() if id(cell) not in self._copies}
        for cell in new_cells.values():
            self._note(cell, CellType())
        closure = tuple(self._copies[id(cell)] for cell in cells.values())
        names = vars(self._module(function.__globals__))
        duplicate = FunctionType(code, names, function.__name__, None, closure)
        self._note(function, duplicate)

        for name, cell in new_cells.items():
            with suppress(ValueError):  # a variable that has no value yet
                self._copies[id(cell)].cell_contents = self._of(cell.cell_contents, Place(name))
        defaults = function.__defaults__ or ()
        places = map(Place, code.co_varnames[code.co_argcount - len(defaults) :])
        duplicate.__defaults__ = tuple(map(self._of, defaults, places))
        duplicate.__kwdefaults__ = self._members(function.__kwdefaults__ or {})
        vars(duplicate).update(self._members(vars(function)))
        return duplicate

    def _cached_function(self, cached: Any) -> Any:
        # A recursive function refers to its own cache, so the cache must exist before its copy.
        def call(*arguments: Any, **keywords: Any) -> Any:
            return inner(*arguments, **keywords)

        duplicate = self._note(cached, lru_cache(**cached.cache_parameters())(call))
        vars(duplicate).update(self._members(vars(cached)))
        inner = duplicate.__wrapped__
        return duplicate


def _is_constant(thing: Any) -> bool:
    """Whether it needs no copy. It is quick, as a memo may have very many such keys."""
    if type(thing) is tuple:
        return _CONSTANTS.issuperset(map(type, thing)) or all(map(_is_constant, thing))
    return type(thing) in _CONSTANTS


def is_array(thing: Any) -> bool:
    """Whether it is a numpy array that is worth a copy."""
    kind = type(thing)
    is_numpys = (kind.__module__, kind.__name__) == ("numpy", "ndarray")
    return is_numpys and thing.size <= LARGEST_ARRAY


def contents(duplicate: Any) -> object:
    """Something that differs once a container, an array or an object's attribute has changed."""
    if is_array(duplicate):
        return duplicate.tobytes()
    if isinstance(duplicate, dict | WeakKeyDictionary):
        return list(map(id, duplicate.values()))
    if type(duplicate) in _CONTAINERS:
        return list(map(id, duplicate))
    return list(map(id, getattr(duplicate, "__dict__", {}).values()))


def _attributes(thing: object) -> dict[str, Any]:
    state: Any = object.__getstate__(thing)
    in_dict, in_slots = state if type(state) is tuple else (state, None)
    return (in_dict or {}) | (in_slots or {})


@lru_cache(maxsize=1024)
def _is_library(file: str, home: str) -> bool:
    path = Path(file)
    if path.is_relative_to(Path(__file__).parents[1]):
        return True
    if path.parent == Path(home).parent:
        return False
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    return is_installed or path.is_relative_to(Path(inspect.__file__).parent)


def _names_in(code: CodeType) -> Iterator[str]:
    """The variables and attributes that this code may use, also in the functions it defines."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
