"""All that a command or the app was started with. Only the command line names a file."""

import hashlib
import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from platformdirs import user_data_path

from core.data.places import FOLDER_VARIABLE, data_files, stem
from core.data.samples import SAMPLES
from core.errors import InputError
from core.files import clear_drafts
from core.fitting.fit_cache import NO_CACHE
from core.searching.tree import Tree
from core.sources.finding import all_kinds, is_single_tree
from core.sources.graph_files import graphs_in
from core.sources.resources import Resources
from explorer.host.limits import Limits

if TYPE_CHECKING:
    from core.data.dataset import Dataset

WORKSPACE_VARIABLE = "PCC_WORKSPACE"


@dataclass(eq=False)
class Workspace(Resources):
    lessons: Path | None = None
    study: Path | None = None
    data: dict[str, Path | str] = field(default_factory=dict)
    """From --data: each data set's name in the picker, and its source."""
    label_options: dict[str, Any] = field(default_factory=dict)
    """How to read the labels of the data sets in `data`."""
    start: dict[str, str] = field(default_factory=dict)
    """What a link without `data` opens on."""
    limits: Limits = field(default_factory=Limits)
    folder: Path | None = None
    """Where uploads and studies are kept. With None, nothing outlasts a visit."""
    guest: bool = False
    """Whether it is for a visitor from whom the user's own files are kept."""

    def keeping_nothing(self) -> "Workspace":
        """Without the folder and the cache of fits, so that a visit leaves nothing on disk."""
        return replace(self, folder=None, fits=NO_CACHE)

    def for_guests(self) -> "Workspace":
        """Keeping nothing, and without the data, the chain and the study that were named."""
        start = {} if self.data or self.graphs or self.saved else self.start
        nothing = self.keeping_nothing()
        return replace(nothing, guest=True, data={}, graphs={}, saved=None, study=None, start=start)

    def own_graphs(self) -> dict[str, Path]:
        """With those beside the lessons, which are for everyone who gets the lessons."""
        return (graphs_in(self.lessons) if self.lessons else {}) | self.graphs

    def own_trees(self) -> dict[str, Tree]:
        """A plug-in may make a tree of private data, so strangers get only those of a lesson."""
        trees = super().own_trees()
        if self.shows_source or not trees:
            return trees
        named: set[str] = set()
        for path in self.lessons.glob("*.md") if self.lessons else ():
            with suppress(OSError):
                named.update(re.findall(r"tree:\w+", unquote(path.read_text("utf-8", "replace"))))
        return {name: tree for name, tree in trees.items() if name in named}

    @property
    def version(self) -> str:
        """It changes when a plug-in or a graph's file is saved. Caches use it to notice that."""
        saved = []
        for name, path in self.own_graphs().items():
            with suppress(OSError):
                saved.append((name, path.stat().st_mtime_ns, path.stat().st_size))
        return hashlib.sha256(repr((self.plugins.digest, saved)).encode()).hexdigest()[:20]

    @property
    def shows_paths(self) -> bool:
        """Whether the visitor may learn where the server's files are."""
        return not (self.guest or self.limits.public)

    @property
    def shows_source(self) -> bool:
        """Whether the visitor may see the plug-ins' code, and the values of their variables."""
        return self.shows_paths

    @property
    def sets_budget(self) -> bool:
        """Whether the visitor may ask for a search that takes minutes and gigabytes."""
        return self.shows_paths

    @cached_property
    def data_sets(self) -> dict[str, Path | str]:
        """The user's own data sets and then the samples, each with where it is read from."""
        samples: dict[str, Path | str] = {name: name for name in SAMPLES}
        return self._own_data | samples

    @property
    def sources(self) -> dict[str, str]:
        """All that a link may name, in the picker's order, each with a sentence about it."""
        found = dict.fromkeys([*self._own_data, *self.own_graphs()], "")
        for kind in all_kinds():
            found.update(kind.offered(self))
        return found

    @cached_property
    def _own_data(self) -> dict[str, Path | str]:
        if self.guest:
            return {}
        found = dict(self.data)  # what --data names comes first, and wins if two names clash
        for name, path in data_in(os.environ.get(FOLDER_VARIABLE)).items():
            found.setdefault(name, path)
        return found

    def load(self, name: str) -> "Dataset":
        from core.data.loading import load_one_of

        if name not in self.data_sets:
            raise InputError(f"There is no data set {name!r:.80} in the picker.")
        options = self.label_options if name in self.data else {}
        with self.hiding_paths(f"The data set {name}"):
            return load_one_of(len(self.data), self.data_sets[name], **options)

    @contextmanager
    def hiding_paths(self, what: str) -> Iterator[None]:
        """For a stranger, an error is logged and not shown, because it may name a path."""
        try:
            yield
        except InputError as error:
            if self.shows_paths:
                raise
            logging.getLogger(__name__).error("%s", error)
            raise InputError(f"{what} cannot be read. The server’s log says why.") from error


def own_folder(named: str | None) -> Path:
    """The workspace's folder, with `uploads` and `studies` in it, which only the user can enter."""
    chosen = named or os.environ.get(WORKSPACE_VARIABLE)
    folder = Path(chosen or user_data_path("pcc-explorer", appauthor=False)).expanduser().resolve()
    with suppress(OSError):  # the app runs without it, and saving reports the error
        for place in (folder, folder / "uploads", folder / "studies"):
            place.mkdir(0o700, parents=True, exist_ok=True)
    clear_drafts(folder / "uploads")
    return folder


def data_in(folder: str | None) -> dict[str, Path | str]:
    """Each of a folder's data sets once, by its name in the picker."""
    paths = sorted(set(data_files(folder).values()))
    found: dict[str, Path | str] = {}
    for path in paths:
        name = picker_name(path)
        found[path.name if name in found else name] = path.resolve()
    return found


def picker_name(path: Path) -> str:
    """The file's name without its ending, unless that stands for something else already."""
    name = stem(path.name)
    return path.name if name in SAMPLES or is_single_tree(name) else name
