"""Inference in probabilistic classifier chains. These names are the public interface."""

from core.admissibility.audit import audit
from core.chains.chain import ProbabilisticClassifierChain
from core.chains.ensemble import ChainEnsemble
from core.chains.network import DependencyNetwork
from core.data.sources import load_dataset
from core.inference import record, search
from core.methods.astar import AStar
from core.methods.bounds import h_l, h_nl
from core.methods.completions import h_star
from core.trace import Trace
from core.tree import TableTree, Tree

__all__ = [
    "AStar",
    "ChainEnsemble",
    "DependencyNetwork",
    "ProbabilisticClassifierChain",
    "TableTree",
    "Trace",
    "Tree",
    "audit",
    "h_l",
    "h_nl",
    "h_star",
    "load_dataset",
    "record",
    "search",
]
