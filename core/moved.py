"""A pickle names the module of each class in it, so release 1.0.0's module names must resolve."""

import sys
from functools import partial
from importlib import import_module
from types import ModuleType

_MOVED = {
    "core.chains.chain": "core.chains.estimators",
    "core.chains.ensemble": "core.chains.estimators",
    "core.chains.network": "core.chains.estimators",
    "core.chains.structures": "core.chains.estimators",
    "core.chains.extremes": "core.chains.links",
    "core.chains.kernels": "core.chains.links",
    "core.chains.flips": "core.chains.batch",
    "core.methods": "core.search",
    "core.methods.astar": "core.search.methods",
    "core.methods.heuristic": "core.search",
    "core.methods.bounds": "core.heuristics",
}


def keep_old_names() -> None:
    """Register a stand-in for each old module. It imports the new one only when it is used."""
    for old, package in _MOVED.items():
        sys.modules[old] = stand_in = ModuleType(old)
        vars(stand_in)["__getattr__"] = partial(_member, f"{package}.{old.rpartition('.')[2]}")


def _member(module: str, name: str) -> object:
    if name.startswith("_"):  # tools ask every module for __file__ and the like
        raise AttributeError(name)
    return getattr(import_module(module), name)
