"""A heuristic's dicts during a proof: tables of constants, and memos whose keys have the tree.

A call may find in a memo whatever any call on the same tree can have put there, or nothing. Each
of those gets a way of its own. The prover goes over the nodes again until no new entry turns up,
and has then covered every order of calls.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Any, NamedTuple

from core.auditing.proving.symbols import Symbol, refusal
from core.auditing.proving.unknown_tree import UnknownTree
from core.auditing.proving.ways import CannotFollow, Conditions, current_way

Address = tuple[Hashable, ...]
"""A memo's number and a key; and a second key, within a dict that the memo holds."""

ABSENT = object()
_A_DICT = object()
CONSTANTS = (type(None), bool, int, float, str, bytes, range)


def is_immutable(value: object, *others: type) -> bool:
    """Whether it is a constant, a symbol, the tree or one of `others`, or a tuple of such."""
    if type(value) is tuple or type(value) is frozenset:
        return all(is_immutable(part, *others) for part in value)
    return type(value) in (*CONSTANTS, Symbol, UnknownTree, *others)


def has_instance(key: object, kind: type) -> bool:
    if type(key) is tuple:
        return any(has_instance(part, kind) for part in key)
    return issubclass(type(key), kind)


class _Entry(NamedTuple):
    value: Any
    conditions: Conditions
    """What holds of the trees on which it is stored."""


class Memory:
    """All that the calls on one tree can have left in the memos."""

    def __init__(self) -> None:
        self.lookups = 0
        self._entries: dict[Address, list[_Entry]] = {}
        self._stored: dict[Hashable, tuple[Address, _Entry]] = {}
        self._held: dict[Address, Any] = {}
        """What the current call has found or stored."""
        self._looked_up_after: dict[Address, int] = {}
        self._dicts: list[tuple[Address, dict[Any, Any]]] = []

    def look_up(self, address: Address) -> Any:
        self.lookups += 1
        if address not in self._held:
            way = current_way()
            self._looked_up_after[address] = way.choices_made
            entries = [_Entry(ABSENT, ()), *self._entries.get(address, [])]
            found = entries[way.choose(tuple(entry.conditions for entry in entries))].value
            way.used_memo |= found is not ABSENT
            self._held[address] = _InnerMemo(self, address) if found is _A_DICT else found
        return self._held[address]

    def store(self, address: Address, value: Any) -> None:
        self.lookups += 1
        self._held[address] = value
        if type(value) is dict and len(address) == 2:
            self._dicts.append((address, value))
            self._note(address, _A_DICT, ())
        else:
            # Fewer conditions only allow more. These are the same whichever node is the caller.
            after = self._looked_up_after.get(address, 0)
            self._note(address, value, current_way().conditions_after(after))

    def end_call(self) -> None:
        dicts = self._dicts
        self._held, self._looked_up_after, self._dicts = {}, {}, []
        if len({id(inner) for _, inner in dicts}) < len(dicts):
            raise CannotFollow("it keeps one dict under two keys of a memo")
        for address, inner in dicts:
            for key, value in inner.items():
                self._note((*address, key), value, current_way().conditions_after(0))

    def grow(self) -> bool:
        """Let later calls find what has been stored so far. False if none of it is new."""
        known = sum(map(len, self._entries.values()))
        self._entries = {}
        for address, entry in self._stored.values():
            self._entries.setdefault(address, []).append(entry)
        return len(self._stored) > known

    def _note(self, address: Address, value: Any, conditions: Conditions) -> None:
        if not (is_immutable(address) and (value is _A_DICT or is_immutable(value))):
            raise CannotFollow("it keeps something in a memo that can change, such as a list")
        identity = (address, _hashable(value), frozenset(conditions))
        self._stored.setdefault(identity, (address, _Entry(value, conditions)))


def _hashable(value: Any) -> object:
    if type(value) is tuple:
        return tuple(map(_hashable, value))
    return value.term if type(value) is Symbol else (type(value), value)


class _Lookups:
    """The ways to use a dict by its keys."""

    default_factory: Callable[[], Any] | None = None

    def _find(self, key: Hashable) -> Any:
        raise NotImplementedError

    def __setitem__(self, key: Hashable, value: Any) -> None:
        raise NotImplementedError

    def __contains__(self, key: Hashable) -> bool:
        return self._find(key) is not ABSENT

    def __getitem__(self, key: Hashable) -> Any:
        if key not in self:
            if self.default_factory is None:
                raise KeyError(key)
            self[key] = self.default_factory()
        return self._find(key)

    def get(self, key: Hashable, default: Any = None) -> Any:
        return self._find(key) if key in self else default

    def setdefault(self, key: Hashable, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self._find(key)

    __repr__ = __eq__ = __ne__ = __hash__ = refusal("it looks at the whole of a dict")
    __delitem__ = pop = popitem = clear = refusal("it removes entries from a dict that it keeps")


class _InnerMemo(_Lookups):
    """A dict that an earlier call left in a memo, as in `memo[tree][prefix]`."""

    def __init__(self, memory: Memory, address: Address) -> None:
        self._memory = memory
        self._address = address

    def _find(self, key: Hashable) -> Any:
        return self._memory.look_up((*self._address, key))

    def __setitem__(self, key: Hashable, value: Any) -> None:
        self._memory.store((*self._address, key), value)

    __iter__ = __len__ = refusal("it looks at the whole of a memo")


class Memo(_Lookups):
    """A dict that outlives a call. Only keys that have the tree may be stored in it."""

    def __init__(self, name: str, memory: Memory, *, has_trees: bool) -> None:
        self.constants: dict[Any, Any] = {}
        self._name = name
        self._memory = memory
        self._has_trees = has_trees
        self._seen_whole = False

    def _find(self, key: Hashable) -> Any:
        if has_instance(key, UnknownTree):
            return self._memory.look_up((id(self), key))
        return self.constants.get(key, ABSENT)

    def __setitem__(self, key: Hashable, value: Any) -> None:
        if not has_instance(key, UnknownTree):
            raise CannotFollow(
                f"it stores in `{self._name}` under a key without the tree, so what it finds "
                "there may be from another tree"
            )
        self._has_trees = True
        self._check()
        self._memory.store((id(self), key), value)

    def _whole(self) -> Mapping[Any, Any]:
        self._seen_whole = True
        self._check()
        return self.constants

    def _check(self) -> None:
        if self._has_trees and self._seen_whole:
            raise CannotFollow(f"it looks at the whole of its memo `{self._name}`")

    def __iter__(self) -> Iterator[Any]:
        return iter(self._whole())

    def __reversed__(self) -> Iterator[Any]:
        return iter(list(self._whole())[::-1])

    def __len__(self) -> int:
        return len(self._whole())

    def keys(self) -> Any:
        return self._whole().keys()

    def values(self) -> Any:
        return self._whole().values()

    def items(self) -> Any:
        return self._whole().items()
