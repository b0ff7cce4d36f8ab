"""Our dataclasses as the plain data that JSON holds, and back.

A trace has millions of values, so what can be worked out from a type is worked out only once.
"""

import math
from collections.abc import Callable
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from typing import Any, cast, get_args, get_origin

_Reader = Callable[[Any], Any]


def to_json(value: Any) -> Any:
    """An event or a result as plain data. JSON has no -inf, so log 0 is written as null."""
    if isinstance(value, tuple):
        return [item if type(item) is int else to_json(item) for item in value]
    kind: type = type(value)
    names = _field_names(kind)
    if names is not None:
        return {name: to_json(getattr(value, name)) for name in names}
    return None if value == -math.inf else value


def from_json(kind: Any, value: Any) -> Any:
    """The reverse of `to_json`, checked against the annotated type `kind`."""
    return _reader(kind)(value)


@cache
def _field_names(kind: type) -> list[str] | None:
    return [part.name for part in fields(kind)] if is_dataclass(kind) else None


@cache
def _reader(kind: Any) -> _Reader:
    if isinstance(kind, type) and is_dataclass(kind):
        return _dataclass_reader(kind)
    if get_origin(kind) is tuple:
        return _tuple_reader(get_args(kind)[0])
    if kind is float:
        return _read_float
    return lambda value: _checked(kind, value)


def _dataclass_reader(kind: Any) -> _Reader:
    parts = [
        (part.name, _reader(cast(Any, part.type)), part.default is MISSING) for part in fields(kind)
    ]

    def read(value: Any) -> Any:
        given = _checked(dict, value)
        found = {}
        for name, read_part, required in parts:
            if required or name in given:  # a field that has a default may be left out
                found[name] = read_part(given[name])
        return kind(**found)

    return read


def _tuple_reader(item_kind: Any) -> _Reader:
    read_item = _reader(item_kind)

    def read(value: Any) -> tuple[Any, ...]:
        items = _checked(list, value)
        if set(map(type, items)) == {item_kind}:  # such as a prefix, which needs no conversion
            return tuple(items)
        return tuple(map(read_item, items))

    return read


def _read_float(value: Any) -> float:
    if isinstance(value, float):
        return value
    return -math.inf if value is None else float(_checked(int | float, value))


def _checked(kind: Any, value: Any) -> Any:
    if kind is not Any and not isinstance(value, kind):
        raise TypeError(f"{value!r:.40} stands where {getattr(kind, '__name__', kind)} belongs")
    return value
