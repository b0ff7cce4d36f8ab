"""Which pieces a study has."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from core.catalogue import PAPERS_METHODS
from core.chains.estimators.structures import check_columns
from core.data.dataset import Dataset
from core.data.formats.reading import about
from core.errors import InputError
from core.fitting.protocols import PROTOCOLS, under_protocol
from core.searching.method import Method, MethodInfo, info_of
from core.sources.problem import Setup, held_out_rows
from core.sources.resources import Resources
from core.study.fingerprint import fingerprint
from core.study.pieces import Piece, digest

PAPER_NOISE = (0.0, 0.04, 0.08, 0.1, 0.15, 0.2, 0.26)
# From so many labels on, the most noise: the paper's limits for enron, mediamill and bibtex, and
# none for corel5k, which it left out.
NOISE_LIMITS = ((50, 0.1), (100, 0.08), (150, 0.04), (300, 0.0))


@dataclass(frozen=True)
class Plan:
    """A `noise` of None is the paper's range."""

    datasets: Sequence[Dataset]
    bases: Sequence[str] = ("logistic",)
    noise: Sequence[float] | None = (0.0,)
    protocol: str = "quick"
    methods: Sequence[str | Method] = PAPERS_METHODS
    rows: int | None = None
    seed: int = 0
    order: str = Setup.order
    structure: str = Setup.structure
    workspace: Resources = field(default_factory=Resources)

    def pieces(self) -> list[tuple[Piece, Dataset]]:
        """Each piece with its data. This checks the whole plan, before any work begins."""
        shared = Setup(
            seed=self.seed, protocol=self.protocol, order=self.order, structure=self.structure
        )
        folds, names = PROTOCOLS[self.protocol].folds, [data.name for data in self.datasets]
        if twice := [name for name in names if names.count(name) > 1]:
            raise InputError(f"Two of the data sets are named {twice[0]}. Rename one file.")
        for base in self.bases:
            under_protocol(base, self.workspace.base(base), self.protocol, two_valued=True)
        plugins, methods = self.workspace.plugins, tuple(self.described())
        own_method = any(name in plugins.methods or ":function:" in name for name in methods)
        objects, models = self._objects(), self.workspace.models
        codes = {
            base: (plugins.digest if own_method or base in plugins.bases else "")
            + (fingerprint(objects, models.get(base)) if objects or base in models else "")
            for base in self.bases
        }
        found = []
        for data in self.datasets:
            held_out_rows(Setup(data.name, protocol=self.protocol, fold=0), data)
            with about(data.name):
                check_columns(**shared.design, n_labels=data.Y.shape[1])
            known = digest(data)
            for base, noise, fold in product(
                dict.fromkeys(self.bases), self._levels(data), range(folds)
            ):
                setup = replace(shared, data=data.name, base=base, noise=noise, fold=fold)
                piece = Piece(
                    setup, known, methods, self.rows, codes[base] or None, objects, models
                )
                found.append((piece, data))
        return found

    def described(self) -> dict[str, MethodInfo]:
        """Each method once, under its own spelling of its name."""
        return {m.name: info_of(m) for m in map(self.workspace.catalogue.method, self.methods)}

    def _objects(self) -> dict[str, Method]:
        """The methods that were not given by name. No other method may have the name of one."""
        method, found = self.workspace.catalogue.method, dict[str, str | Method]()
        for given in self.methods:
            first = found.setdefault(name := method(given).name, given)
            if first is not given and not (isinstance(first, str) and isinstance(given, str)):
                raise InputError(
                    f"Two of the methods are named {name}. Give each its own `name`, or each "
                    "function its own."
                )
        return {name: method(given) for name, given in found.items() if not isinstance(given, str)}

    def _levels(self, data: Dataset) -> list[float]:
        if self.noise is not None:
            return sorted(set(self.noise))
        most = min((top for labels, top in NOISE_LIMITS if data.Y.shape[1] >= labels), default=1)
        return [noise for noise in PAPER_NOISE if noise <= most]
