"""Listing the objects inside a model, to tell whether it holds any code of the user's own."""

import io
import pickle
from inspect import isroutine

_KNOWN = {"builtins", "copyreg", "core", "numpy", "scipy", "sklearn"}


class _Collector(pickle.Pickler):
    """A pickler meets every part, however deep: a pipeline's steps, a grid's values, a scorer."""

    def __init__(self) -> None:
        super().__init__(io.BytesIO())
        self.parts: list[object] = []

    def persistent_id(self, part: object) -> None:
        if package_of(part) not in _KNOWN:
            raise pickle.PicklingError
        self.parts.append(part)


def package_of(part: object) -> str:
    """Of a class or a function itself, and otherwise of the object's class."""
    code = part if isinstance(part, type) or isroutine(part) else type(part)
    return str(getattr(code, "__module__", None)).partition(".")[0]


def known_parts(model: object) -> list[object] | None:
    """Every object in the model. None if any has code that is not ours or our libraries'."""
    collector = _Collector()
    try:
        collector.dump(model)
    except Exception:  # pickling can raise anything
        return None
    return collector.parts
