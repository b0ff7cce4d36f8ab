"""Which pieces a study has."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from core.catalogue import as_method, lineup
from core.chains.estimators.structures import check_columns
from core.data.dataset import Dataset
from core.data.formats.reading import about
from core.errors import InputError
from core.plugins import LAUNCHED, NamedFunction
from core.problems.bases import check_base
from core.problems.problem import Setup, held_out_rows
from core.problems.protocols import PROTOCOLS, base_model
from core.study.pieces import Piece, digest

METHODS = tuple(method.name for method in lineup(study=True))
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
    methods: Sequence[str] = METHODS
    rows: int | None = None
    seed: int = 0
    order: str = Setup.order
    structure: str = Setup.structure

    def pieces(self) -> list[tuple[Piece, Dataset]]:
        """Whatever is wrong with the plan shows here, before any work."""
        shared = Setup(
            seed=self.seed, protocol=self.protocol, order=self.order, structure=self.structure
        )
        folds, names = PROTOCOLS[self.protocol].folds, [data.name for data in self.datasets]
        if twice := [name for name in names if names.count(name) > 1]:
            raise InputError(f"Two of the data sets are named {twice[0]}. Rename one file.")
        for base in self.bases:
            check_base(base)
            base_model(base, self.protocol, two_valued=True)
        methods = tuple(dict.fromkeys(as_method(name).name for name in self.methods))
        heuristics = _heuristics_file(methods)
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
                found.append((Piece(setup, known, methods, self.rows, heuristics), data))
        return found

    def _levels(self, data: Dataset) -> list[float]:
        if self.noise is not None:
            return sorted(set(self.noise))
        most = min((top for labels, top in NOISE_LIMITS if data.Y.shape[1] >= labels), default=1)
        return [noise for noise in PAPER_NOISE if noise <= most]


def _heuristics_file(methods: Sequence[str]) -> tuple[Path, str] | None:
    """If a method is one of its functions: editing the file then makes other pieces."""
    heuristics = (as_method(name).heuristic for name in methods)
    paths = [own.found().path for own in heuristics if isinstance(own, NamedFunction)]
    return (paths[0], LAUNCHED.digest) if paths and paths[0] else None
