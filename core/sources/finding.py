"""From a name to its kind of source. Every file in `kinds/` is found by itself."""

import inspect
import pkgutil
from functools import cache
from importlib import import_module

from core.sources import kinds
from core.sources.kinds.data_set import DataSource
from core.sources.source import Source


@cache
def all_kinds() -> list[type[Source]]:
    """In the picker's order."""
    found: list[type[Source]] = []
    for file in pkgutil.iter_modules(kinds.__path__, f"{kinds.__name__}."):
        for _, member in inspect.getmembers(import_module(file.name), inspect.isclass):
            is_own = member.__module__ == file.name
            if is_own and issubclass(member, Source) and not inspect.isabstract(member):
                found.append(member)
    return sorted(found, key=lambda kind: kind.rank)


def kind_of(name: str) -> type[Source]:
    return next((kind for kind in all_kinds() if kind.claims(name)), DataSource)


def is_single_tree(name: str) -> bool:
    """Whether a name stands for something else than a data set."""
    return kind_of(name) is not DataSource


def source_named(name: str) -> Source:
    """With the defaults of its parameters."""
    return kind_of(name)(name)
