"""Which pieces a study has."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from core.catalogue import PAPERS_METHODS
from core.chains.estimators.structures import check_columns
from core.data.dataset import Dataset
from core.errors import InputError, about
from core.fitting.protocols import PROTOCOLS, under_protocol
from core.searching.method import Method, MethodInfo, info_of
from core.sources.kinds.data_set import DataSource
from core.sources.resources import Resources
from core.study.fingerprint import fingerprint
from core.study.pieces import Piece, Work, digest

PAPER_NOISE = (0.0, 0.04, 0.08, 0.1, 0.15, 0.2, 0.26)
# Pairs of a number of labels, and the highest noise for data with at least so many. They are the
# paper's limits for enron, mediamill and bibtex. It added no noise to corel5k.
NOISE_LIMITS = ((50, 0.1), (100, 0.08), (150, 0.04), (300, 0.0))


@dataclass(frozen=True)
class Plan:
    """A study's settings. A `noise` of None is the paper's range, and `rows` are the timed ones."""

    datasets: Sequence[Dataset]
    bases: Sequence[str] = ("logistic",)
    noise: Sequence[float] | None = (0.0,)
    protocol: str = "quick"
    methods: Sequence[str | Method] = PAPERS_METHODS
    rows: int | None = None
    seed: int = 0
    order: str = DataSource.order
    structure: str = DataSource.structure
    resources: Resources = field(default_factory=Resources)

    def pieces(self) -> Work:
        """Each piece with its data. This checks the whole plan, before any work begins."""
        shared = DataSource(
            "", seed=self.seed, protocol=self.protocol, order=self.order, structure=self.structure
        )
        self._check(shared)
        methods = tuple(self.described())
        own_methods = self._own_methods()
        codes = {base: self._code_digest(base, methods, own_methods) for base in self.bases}
        folds = range(PROTOCOLS[self.protocol].folds)
        work = []
        for data in self.datasets:
            data_digest = digest(data)
            for base, noise, fold in product(codes, self._levels(data), folds):
                piece = Piece(
                    source=replace(shared, name=data.name, base=base, noise=noise, fold=fold),
                    digest=data_digest,
                    methods=methods,
                    rows=self.rows,
                    code=codes[base],
                    own_methods=own_methods,
                    own_models=self.resources.models,
                )
                work.append((piece, data))
        return work

    def described(self) -> dict[str, MethodInfo]:
        """Each method once, under its own spelling of its name."""
        methods = [self.resources.catalogue.method(given) for given in self.methods]
        return {method.name: info_of(method) for method in methods}

    def _check(self, shared: DataSource) -> None:
        names = [data.name for data in self.datasets]
        if twice := [name for name in names if names.count(name) > 1]:
            raise InputError(f"Two of the data sets are named {twice[0]}. Rename one file.")
        # Each of these calls refuses what a piece would fail on.
        for base in self.bases:
            under_protocol(base, self.resources.base(base), self.protocol, two_valued=True)
        for data in self.datasets:
            DataSource(data.name, protocol=self.protocol, fold=0).held_out_rows(data)
            with about(data.name):
                check_columns(**shared.design, n_labels=data.Y.shape[1])

    def _own_methods(self) -> dict[str, Method]:
        """The methods that were given as objects. No other method may have the name of one."""
        first_given: dict[str, str | Method] = {}
        own = {}
        for given in self.methods:
            method = self.resources.catalogue.method(given)
            first = first_given.setdefault(method.name, given)
            both_by_name = isinstance(first, str) and isinstance(given, str)
            if first is not given and not both_by_name:
                raise InputError(
                    f"Two of the methods are named {method.name}. Give each its own `name`, or "
                    "each function its own."
                )
            if not isinstance(given, str):
                own[method.name] = method
        return own

    def _code_digest(
        self, base: str, methods: Sequence[str], own_methods: dict[str, Method]
    ) -> str | None:
        """Stands for the user's own code in this base model's pieces. None if they have none."""
        plugins = self.resources.plugins
        models = self.resources.models
        plugin_method = any(name in plugins.methods or ":function:" in name for name in methods)
        code = ""
        if plugin_method or base in plugins.bases:
            code += plugins.digest
        if own_methods or base in models:
            code += fingerprint(own_methods, models.get(base))
        return code or None

    def _levels(self, data: Dataset) -> list[float]:
        if self.noise is not None:
            return sorted(set(self.noise))
        most = min((top for labels, top in NOISE_LIMITS if data.Y.shape[1] >= labels), default=1)
        return [noise for noise in PAPER_NOISE if noise <= most]
