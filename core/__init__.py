"""Inference in probabilistic classifier chains. These names are the public interface.

A chain predicts several labels one after another, each from the features and the labels before it.
For one row, all possible answers form a tree whose edges are probabilities, and the best answer is
the leaf with the largest product of edges. This package searches such trees.

Chains: `ProbabilisticClassifierChain`, `ChainEnsemble`, `DependencyNetwork`, `load_dataset`.
Trees: `TableTree`, `LinearTree`, `GraphTree`, `LanguageTree`, `Tree` and `Sketch`.
Searching: `search`, `record`, `Trace` and `run_study`; `AStar`, `Method` and `Run` for your own.
Heuristics: `h_nl`, `h_l`, `h_flip`, `h_box` and `h_star`; `audit` and `prove` check your own.
Saved chains call `restore`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

# These need only the standard library.
from core.heuristics.bounds import h_l, h_nl
from core.heuristics.box import h_box
from core.heuristics.completions import h_star
from core.heuristics.departures import h_flip
from core.inference import audit, prove, record, search
from core.saved_parts import restore
from core.searching.graph_tree import GraphTree
from core.searching.linear_tree import LinearTree
from core.searching.method import Method
from core.searching.methods.astar import AStar
from core.searching.own_trees import TableTree
from core.searching.run import Run
from core.searching.sketch import Sketch
from core.searching.trace import Trace
from core.searching.tree import Tree
from core.stored.old_names import keep_old_names

if TYPE_CHECKING:
    from core.chains.estimators.chain import ProbabilisticClassifierChain
    from core.chains.estimators.ensemble import ChainEnsemble
    from core.chains.estimators.network import DependencyNetwork
    from core.data.loading import load_dataset
    from core.language.tree import LanguageTree
    from core.study.from_python import run_study

_ON_FIRST_USE = {
    "ChainEnsemble": "core.chains.estimators.ensemble",
    "DependencyNetwork": "core.chains.estimators.network",
    "LanguageTree": "core.language.tree",
    "ProbabilisticClassifierChain": "core.chains.estimators.chain",
    "load_dataset": "core.data.loading",
    "run_study": "core.study.from_python",
}
__all__ = [
    "AStar",
    "ChainEnsemble",
    "DependencyNetwork",
    "GraphTree",
    "LanguageTree",
    "LinearTree",
    "Method",
    "ProbabilisticClassifierChain",
    "Run",
    "Sketch",
    "TableTree",
    "Trace",
    "Tree",
    "audit",
    "h_box",
    "h_flip",
    "h_l",
    "h_nl",
    "h_star",
    "load_dataset",
    "prove",
    "record",
    "restore",
    "run_study",
    "search",
]


def __getattr__(name: str) -> Any:
    if name not in _ON_FIRST_USE:
        raise AttributeError(f"module 'core' has no attribute {name!r}")
    return getattr(import_module(_ON_FIRST_USE[name]), name)


def __dir__() -> list[str]:
    return __all__


# A chain's `method` may hold these, and its pickle must call them by their public names. The
# estimators say so of themselves, as they are not imported yet.
for _public in (AStar, h_box, h_flip, h_l, h_nl, h_star, restore):
    _public.__module__ = __name__

keep_old_names()
