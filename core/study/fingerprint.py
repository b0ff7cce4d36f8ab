"""A digest of objects from a user's script or notebook, their code included."""

import hashlib
import inspect
import pickle
import sys
import sysconfig
import uuid
from collections.abc import Iterator
from functools import cached_property
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

_INSTALLED = tuple(sysconfig.get_path(name) for name in ("purelib", "platlib"))
_ADDED_BY_PYTHON = "__", "_abc_"


def fingerprint(*things: object) -> str:
    """What cannot be pickled gets a new digest each time, so that no old result is reused."""
    digest = hashlib.sha256()
    try:
        _ByContent(SimpleNamespace(write=digest.update)).dump(things)
    except Exception:  # pickling runs the objects' own code
        return uuid.uuid4().hex
    return digest.hexdigest()[:20]


class _ByContent(pickle.Pickler):
    """Pickle knows a function or a class only by its name, which an edit does not change."""

    def reducer_override(self, thing: Any) -> Any:
        parts = _parts(thing)
        # As a list's items, since those may lead back to the thing itself.
        return NotImplemented if parts is None else (list, (), None, iter(parts))


def _parts(thing: Any) -> list[Any] | None:
    """What stands for the thing in the digest. None where pickle's own way will do."""
    match thing:
        case ModuleType():
            return [thing.__name__]
        case CodeType():
            return [thing.co_code, thing.co_consts, thing.co_names]
        case property():
            return [thing.fget]
        case cached_property():
            return [thing.func]
        case FunctionType() if _is_users(thing):
            known = thing.__globals__
            names = list(_names(thing.__code__))
            used = [known[name] for name in names if name in known]
            used += [cell.cell_contents for cell in thing.__closure__ or ()]
            used += _through_modules(used, names)
            return [thing.__code__, thing.__defaults__, thing.__kwdefaults__, *used]
        case type() if _is_users(thing):
            own = [
                (name, member)
                for name, member in vars(thing).items()
                if inspect.isfunction(member) or not name.startswith(_ADDED_BY_PYTHON)
            ]
            return [thing.__bases__, *own]
        case _ if callable(thing) and hasattr(thing, "__wrapped__") and _is_users(thing):
            return [thing.__wrapped__]
        case classmethod():
            return [thing.__func__]
    return None


def _through_modules(used: list[Any], names: list[str]) -> list[Any]:
    """What code with these `names` may take from the user's own modules, as in `helpers.bound`."""
    found = []
    seen: set[str] = set()
    waiting = list(used)
    while waiting:
        module = waiting.pop()
        if isinstance(module, ModuleType) and module.__name__ not in seen and _is_users(module):
            seen.add(module.__name__)
            members = [vars(module)[name] for name in names if name in vars(module)]
            found += members
            waiting += members
    return found


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _is_users(thing: Any) -> bool:
    module = thing.__name__ if isinstance(thing, ModuleType) else thing.__module__ or ""
    if module.partition(".")[0] in ("core", *sys.stdlib_module_names):
        return False
    file = getattr(sys.modules.get(module), "__file__", None) or ""
    return module == "__main__" or not file.startswith(_INSTALLED)
