"""What a command or the app was started with, as far as a source may need it to make its tree."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from core.catalogue import Catalogue, built_in_kind
from core.errors import InputError, about
from core.fitting.bases import BASES, Base, own_base
from core.fitting.fit_cache import NO_CACHE, FitCache
from core.plugins import Plugins
from core.searching.graph_text import TypedGraph, parse_graph
from core.searching.tree import Tree
from core.sources.graph_files import graph_text, sample_graphs
from core.sources.names import PLUGIN_TREE, SAVED_BASE

if TYPE_CHECKING:
    from core.data.dataset import Dataset
    from core.language.tree import TokenModel
    from core.predicting.saved_chain import SavedChain


@dataclass(eq=False)
class Resources:
    plugins: Plugins = field(default_factory=Plugins)
    saved: "SavedChain | None" = None
    models: Mapping[str, Any] = field(default_factory=dict)
    """Base models that were handed over in Python, by name."""
    language_model: "TokenModel | None" = None
    fits: FitCache = NO_CACHE
    graphs: dict[str, Path] = field(default_factory=dict)
    """The graphs' files that the command line names, by name."""

    def __post_init__(self) -> None:
        self.catalogue = Catalogue(self.plugins)
        taken = [name for name in self.plugins.methods if built_in_kind(name)]
        taken += [name for name in self.plugins.bases if name in (*BASES, SAVED_BASE)]
        if taken:
            raise InputError(f"A plug-in uses the built-in name {taken[0]}. Give it another.")

    @property
    def bases(self) -> dict[str, Base]:
        """The base models that can be fitted."""
        own = {**self.plugins.bases, **self.models}
        return BASES | {name: own_base(name, model) for name, model in own.items()}

    def base(self, name: str) -> Base:
        if name not in self.bases:
            raise InputError(
                f"There is no base model {name!r:.60}. They are {', '.join(self.bases)}."
            )
        return self.bases[name]

    def saved_chain(self) -> "SavedChain":
        if self.saved is None:
            raise InputError("A saved chain needs its file, which is named at the start (--chain).")
        return self.saved

    def own_trees(self) -> dict[str, Tree]:
        """The plug-ins' trees, by the names that a link gives them."""
        return {PLUGIN_TREE + name: tree for name, tree in self.plugins.trees.items()}

    def own_graphs(self) -> dict[str, Path]:
        return self.graphs

    def graph_file(self, name: str) -> Path:
        """A name is only ever looked up, and never used as a path."""
        known = sample_graphs() | self.own_graphs()
        if name not in known:
            raise InputError(
                f"There is no graph {name!r:.200}. Put its file into the folder of --lessons, or "
                "name it at the start with --data."
            )
        return known[name]

    def graph_text(self, name: str) -> str:
        path = self.graph_file(name)
        with about(path.name):
            return graph_text(path)

    def graph_texts(self) -> dict[str, Callable[[], str]]:
        """All the graphs, each with what reads it. The user's own come first."""
        return {
            name: partial(self.graph_text, name) for name in (*self.own_graphs(), *sample_graphs())
        }

    def graph(self, name: str) -> TypedGraph:
        """As its file is now."""
        text = self.graph_text(name)
        with about(self.graph_file(name).name):
            return parse_graph(text)

    def load(self, name: str) -> "Dataset":
        from core.data.loading import load_dataset

        return load_dataset(name)
