"""The names under which releases 1.0.0 and 1.1.0 pickled our classes and functions.

A pickle names each class by its module, and `pickle.load` imports that module. So an old module
that is gone gets a stand-in, and one that is still there answers for the names that it has lost.
Whoever moves or renames a class that these releases pickled changes its line here, or adds one.
"""

import sys
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

# Today's class takes the old attributes as they are. The estimators upgrade their own, with
# `core.stored.estimators`.
MOVED = {
    # Release 1.0.0
    "core.admissibility.report:Inconsistency": "core.auditing.report:Inconsistency",
    "core.admissibility.report:Report": "core.auditing.report:Report",
    "core.chains.chain:ProbabilisticClassifierChain": "core:ProbabilisticClassifierChain",
    "core.chains.ensemble:ChainEnsemble": "core:ChainEnsemble",
    "core.chains.network:DependencyNetwork": "core:DependencyNetwork",
    "core.methods.astar:AStar": "core:AStar",
    "core.methods.bounds:h_l": "core:h_l",
    "core.methods.bounds:h_nl": "core:h_nl",
    "core.methods.completions:h_star": "core:h_star",
    "core.methods.heuristic:UserHeuristic": "core.searching.heuristic:UserHeuristic",
    "core.trace:Created": "core.searching.events:Created",
    "core.trace:Edge": "core.searching.events:Edge",
    "core.trace:Finished": "core.searching.events:Finished",
    "core.trace:Trace": "core:Trace",
    # Release 1.1.0
    "core.audit.report:Inconsistency": "core.auditing.report:Inconsistency",
    "core.audit.report:Report": "core.auditing.report:Report",
    "core.chains.estimators.label_model:ClassesByLabel": "builtins:list",
    "core.chains.estimators.words:terms": "core.chains.estimators.words:tokenise",
    "core.problems.bases:CalibrationFolds": "core.fitting.bases:CalibrationFolds",
    "core.problems.protocols:_Halves": "core.fitting.protocols:ShuffledHalves",
    "core.problems.protocols:_minus_brier": "core.fitting.protocols:minus_brier_loss",
    "core.problems.training:_dense": "core.stored.links:dense",
    "core.search.budget:Budget": "core.searching.budget:Budget",
    "core.search.events:Created": "core.searching.events:Created",
    "core.search.events:Edge": "core.searching.events:Edge",
    "core.search.events:Estimated": "core.searching.events:Estimated",
    "core.search.events:Finished": "core.searching.events:Finished",
    "core.search.events:Noted": "core.searching.events:Noted",
    "core.search.events:Others": "core.searching.events:Others",
    "core.search.events:Reason": "core.searching.events:Reason",
    "core.search.events:Visited": "core.searching.events:Visited",
    "core.search.excerpt:SomeValues": "core.searching.excerpt:SomeValues",
    "core.search.heuristic:UserHeuristic": "core.searching.heuristic:UserHeuristic",
    "core.search.method:Line": "core.searching.method:Line",
    "core.search.method:MethodInfo": "core.searching.method:MethodInfo",
    "core.search.methods.astar:AStar": "core:AStar",
    "core.search.own_trees:TableTree": "core:TableTree",
    "core.search.sketch:Sketch": "core:Sketch",
    "core.search.trace:Trace": "core:Trace",
    "core.search.tree:Outline": "core.searching.tree:Outline",
}

# Today's class, and the function of `core.stored.objects` that fills it from the old attributes.
# The old name must stay out of use, or a pickle would be handed that class instead.
CONVERTED = {
    # Release 1.0.0
    "core.admissibility.report:Check": ("core.auditing.report:Check", "fill_by_position"),
    "core.chains.chain:Inference": ("core.chains.estimators.answering:Inference", "fill_by_name"),
    "core.data.features:Feature": ("core.data.tables.features:Feature", "fill_by_position"),
    "core.excerpt:Excerpt": ("core.searching.excerpt:Excerpt", "fill_excerpt"),
    "core.trace:Estimated": ("core.searching.events:Estimated", "fill_by_position"),
    "core.trace:Pruned": ("core.searching.events:Pruned", "fill_by_position"),
    "core.trace:Sampled": ("core.searching.events:Sampled", "fill_by_position"),
    "core.trace:Result": ("core.searching.events:Result", "fill_by_position"),
    "core.trace:Visited": ("core.searching.events:Visited", "fill_by_position"),
    "core.tree:TableTree": ("core:TableTree", "fill_table_tree"),
    # Release 1.1.0
    "core.audit.report:Check": ("core.auditing.report:Check", "fill_by_position"),
    "core.search.events:Pruned": ("core.searching.events:Pruned", "fill_by_position"),
    "core.search.events:Sampled": ("core.searching.events:Sampled", "fill_by_position"),
    "core.search.excerpt:Excerpt": ("core.searching.excerpt:Excerpt", "fill_stateless_excerpt"),
    "core.search.events:Result": ("core.searching.events:Result", "fill_by_position"),
    # Both releases
    "core.chains.row_tree:RowTree": ("core.chains.chain_tree:RowTree", "fill_row_tree"),
}

# The inner parts of a fitted chain, by module. Each becomes a `Placeholder`, whose attributes
# `core.stored` reads.
PLACEHOLDERS = {
    # Release 1.0.0
    "core.chains.extremes": ["Extremes"],
    "core.chains.flips": ["Flips"],
    "core.chains.kernels": ["Kernels", "RadialLink"],
    "core.chains.links": [
        "AveragedLink",
        "ConstantLink",
        "ModelLink",
        "Rows",
        "SigmoidLink",
        "SoftmaxLink",
    ],
    "core.chains.structures": ["Trial"],
    # Release 1.1.0
    "core.chains.estimators.structures": ["Trial"],
    "core.chains.links.bayes": ["Categorical", "_Bernoulli", "_Gaussian"],
    "core.chains.links.heads": ["Shares", "Sigmoid", "Softmax"],
    "core.chains.links.kernels": ["Kernels", "RadialLink"],
    "core.chains.links.link": [
        "AveragedLink",
        "ConstantLink",
        "ModelLink",
        "Rows",
        "SigmoidLink",
        "SoftmaxLink",
    ],
    "core.chains.links.networks": ["NetworkLink"],
    "core.chains.links.scalers": ["Scaler"],
    "core.chains.links.scores": ["Linear"],
    "core.chains.links.trees": ["TreeLink", "_Histogram", "_Plain"],
    # Both releases
    "core.chains.cascade": ["Cascade"],
    "core.chains.coding": ["Coding"],
    "core.chains.row_tree": ["ChainLabels"],
}


class Placeholder:
    """What an old object held, without its behaviour. `fields` are those of a named tuple."""

    fields: tuple[Any, ...]

    def __new__(cls, *fields: Any) -> "Placeholder":
        placeholder = super().__new__(cls)
        placeholder.fields = fields
        return placeholder


def keep_old_names() -> None:
    """Let pickles find the old names. Nothing more is imported until one asks."""
    sys.meta_path.insert(0, _Finder())
    for name in _OLD_MODULES & sys.modules.keys():
        sys.modules[name].__class__ = _OldModule
    # Importing these two would put modules in place of the functions of the same names.
    for name in ("core.search", "core.audit"):
        sys.modules[name] = _OldModule(name)
        sys.modules[name].__path__ = []


@cache
def look_up(module: str, name: str) -> Any:
    """What stands for an old name today."""
    old = f"{module}:{name}"
    if old in MOVED:
        return _imported(MOVED[old])
    if old in CONVERTED:
        today, filler = CONVERTED[old]
        return _converting(_imported(today), _imported(f"core.stored.objects:{filler}"))
    if name in PLACEHOLDERS.get(module, ()):
        return type(name, (Placeholder,), {"__module__": module})
    raise AttributeError(f"module {module!r} has no attribute {name!r}")


def _imported(address: str) -> Any:
    module, name = address.split(":")
    return getattr(import_module(module), name)


def _converting(today: type, fill: Any) -> type:
    """A class whose objects turn into today's as they are unpickled."""

    def convert(unpickled: Any, state: Any) -> None:
        object.__setattr__(unpickled, "__class__", today)  # the class may be frozen
        fill(unpickled, state)

    return type(today.__name__, (today,), {"__slots__": (), "__setstate__": convert})


def _with_packages(modules: list[str]) -> set[str]:
    found = set()
    for module in modules:
        while module != "core":
            found.add(module)
            module = module.rpartition(".")[0]
    return found


_OLD_MODULES = _with_packages(
    [old.partition(":")[0] for old in (*MOVED, *CONVERTED, *PLACEHOLDERS)]
)


class _OldModule(ModuleType):
    def __getattr__(self, name: str) -> Any:
        return look_up(self.__name__, name)


class _SourceLoader(SourceFileLoader):
    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _OldModule(spec.name)


class _StandInLoader(_SourceLoader):
    def exec_module(self, module: ModuleType) -> None:
        """There is no code to run."""


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in _OLD_MODULES:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec is None or spec.origin is None:  # the second is a folder that an upgrade emptied
            return ModuleSpec(name, _StandInLoader(name, ""), is_package=True)
        if isinstance(spec.loader, SourceFileLoader):
            spec.loader = _SourceLoader(name, spec.origin)
        return spec
