"""What a command or the app was started with, as far as a source may need it to make its tree."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from core.catalogue import Catalogue, built_in_kind
from core.errors import InputError
from core.fitting.bases import BASES, Base, own_base
from core.fitting.fit_cache import NO_CACHE, FitCache
from core.plugins import Plugins
from core.sources.names import SAVED_BASE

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

    def load(self, name: str) -> "Dataset":
        from core.data.loading import load_dataset

        return load_dataset(name)
