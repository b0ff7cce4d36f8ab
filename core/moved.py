"""The module names of release 1.0.0, which must still resolve because its pickles use them."""

import sys
from functools import partial
from importlib import import_module
from types import ModuleType

# Each old module, with the modules that hold its classes now.
_MOVED = {
    "core.admissibility": [],
    "core.admissibility.report": ["core.auditing.report"],
    "core.chains.chain": ["core.chains.estimators.chain"],
    "core.chains.ensemble": ["core.chains.estimators.ensemble"],
    "core.chains.network": ["core.chains.estimators.network"],
    "core.chains.structures": ["core.chains.estimators.structures"],
    "core.chains.extremes": ["core.chains.links.extremes"],
    "core.chains.kernels": ["core.chains.links.kernels"],
    "core.chains.flips": ["core.chains.batch.flips"],
    "core.data.features": ["core.data.tables.features"],
    "core.excerpt": ["core.searching.excerpt"],
    "core.methods": [],
    "core.methods.astar": ["core.searching.methods.astar"],
    "core.methods.heuristic": ["core.searching.heuristic"],
    "core.methods.bounds": ["core.heuristics.bounds"],
    "core.search.heuristic": ["core.searching.heuristic"],
    "core.search.methods.astar": ["core.searching.methods.astar"],
    "core.trace": ["core.searching.events", "core.searching.trace"],
    "core.tree": ["core.searching.own_trees"],
}


def keep_old_names() -> None:
    """Register a stand-in for each old module. It imports the new ones only when it is used."""
    for old, homes in _MOVED.items():
        sys.modules[old] = stand_in = ModuleType(old)
        vars(stand_in)["__getattr__"] = partial(_member, homes)


def _member(homes: list[str], name: str) -> object:
    if not name.startswith("_"):  # tools ask every module for __file__ and the like
        for module in map(import_module, homes):
            if hasattr(module, name):
                return getattr(module, name)
    raise AttributeError(name)
