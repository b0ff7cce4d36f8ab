"""Rows of data, to each of which a fitted chain gives a tree."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

from core.chains.estimators.structure_names import check_names
from core.data.samples import SAMPLES
from core.errors import InputError
from core.progress import Progress, silent
from core.sources.names import SAVED_BASE
from core.sources.parameters import SETTINGS, parameter
from core.sources.source import Source

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from core.data.dataset import Dataset
    from core.fitting.bases import Base
    from core.sources.fitted import FittedProblem
    from core.sources.resources import Resources

READING = "labels", "text", "blank_means_no", "on", "role", "tag_separator", "header", "encoding"
"""The flags that say how a file is read."""

ORDERS = {
    "given": "As given",
    "random": "Random order",
    "easiest": "Easiest first",
    "dependence": "By dependence",
    "search": "Searched order",
}
STRUCTURES = {
    "full": "Full chain",
    "none": "Binary relevance",
    "markov": "Markov chain",
    "tree:marginal": "Tree, marginal",
    "tree:conditional": "Tree, conditional",
    "tree:random": "Tree, random",
    "graph:marginal": "Graph, marginal",
    "graph:conditional": "Graph, conditional",
    "graph:random": "Graph, random",
}
_COLUMNS = re.compile(r"[0-9]{1,4}(,[0-9]{1,4})*")
_EDGES = re.compile(r"[0-9]{1,4}-[0-9]{1,4}(,[0-9]{1,4}-[0-9]{1,4})*")


@dataclass(frozen=True)
class DataSource(Source):
    """Any name that no other kind has: a sample, a file, an upload, or a data set of OpenML."""

    base: str = parameter(
        "logistic",
        "Base model",
        "The kind of classifier that predicts each label.",
        typed="logistic, svm, forest, boosting, bayes or neural",
        menu=SETTINGS,
    )
    noise: float = parameter(
        0.0,
        "Noise",
        "Before the split, each label cell is changed with this probability.",
        low=0,
        high=0.5,
        step=0.05,
        percent=True,
        menu=SETTINGS,
    )
    order: str = parameter(
        "given",
        "Order",
        "The order in which the chain decides the labels.",
        typed="given, random, easiest, dependence, search, or columns from 0, as in 2,0,1",
        choices=ORDERS,
        other_values=True,
        menu=SETTINGS,
    )
    structure: str = parameter(
        "full",
        "Structure",
        "Which of the earlier labels each label’s classifier sees.",
        typed="full, none, markov, markov:K, tree:BY, graph:BY:K, or edges from parent to child, "
        "as in 0-1,0-2. BY is marginal, conditional or random",
        choices=STRUCTURES,
        other_values=True,
        menu=SETTINGS,
    )
    protocol: str = parameter(
        "quick",
        "Protocol",
        "How the links are fitted: quick has 5 folds, and paper has 10, leaves features unscaled "
        "and tunes each link, which is slow.",
        choices={"quick": "Quick protocol", "paper": "Paper’s protocol"},
        menu=SETTINGS,
    )
    fold: int | None = parameter(
        None,
        "Held out",
        "The rows that the chain is not fitted on: a study’s fold, counted from 0, or else a "
        "random fifth, and in rain 2015.",
        menu=SETTINGS,
    )

    rank = 10
    inputs = ("rule", "chain", *READING)

    def __post_init__(self) -> None:
        from core.fitting.protocols import PROTOCOLS

        super().__post_init__()
        if self.protocol not in PROTOCOLS:
            known = " or ".join(PROTOCOLS)
            raise InputError(f"The protocol is {known}, not {self.protocol!r:.60}.")
        if self.fold is not None and not 0 <= self.fold < self.folds:
            raise InputError(f"This protocol's folds are 0 to {self.folds - 1}, not {self.fold}.")
        check_names(**self.design)

    @property
    def folds(self) -> int:
        from core.fitting.protocols import PROTOCOLS

        return PROTOCOLS[self.protocol].folds

    @property
    def saved(self) -> bool:
        """Whether its chain is the saved one, and so is not fitted here."""
        return self.base == SAVED_BASE

    @property
    def design(self) -> dict[str, Any]:
        """The order and the structure, as the chain takes them."""
        order: Any = self.order
        if self.order == "given":
            order = None
        elif _COLUMNS.fullmatch(self.order):
            order = [int(column) for column in self.order.split(",")]
        structure: Any = self.structure
        if _EDGES.fullmatch(self.structure):
            structure = {}
            for edge in self.structure.split(","):
                parent, child = map(int, edge.split("-"))
                structure.setdefault(child, []).append(parent)
        return {"order": order, "structure": structure}

    @property
    def by_columns(self) -> list[str]:
        """Which of `order` and `structure` name columns, and so suit only this data set."""
        return [name for name in ("order", "structure") if getattr(self, name)[:1].isdigit()]

    @classmethod
    def called(cls) -> list[str]:
        return ["a data set"]

    @classmethod
    def offered(cls, resources: "Resources") -> Mapping[str, str]:
        return {name: sample.about for name, sample in SAMPLES.items()}

    def takes(self) -> list[str]:
        if self.saved:
            return ["seed", "base", *self.inputs]
        return super().takes()

    def choices(self, name: str, resources: "Resources") -> Mapping[Any, str]:
        if name == "base":
            saved = {SAVED_BASE: resources.saved.name} if resources.saved else {}
            return saved | {key: base.title for key, base in resources.bases.items()}
        if name == "fold":
            folds = {fold: f"Fold {fold}" for fold in range(self.folds)}
            return {None: "The usual rows", **folds}
        return super().choices(name, resources)

    def picked(self, name: str, value: Any) -> dict[str, Any]:
        if name == "protocol":
            return {"protocol": value, "fold": None}  # the other protocol has other folds
        if name in ("order", "structure"):
            return {name: value.replace(" ", "")}
        return super().picked(name, value)

    def renamed(self, name: str) -> Self:
        usual: dict[str, Any] = {each: getattr(DataSource, each) for each in self.by_columns}
        return replace(self, name=name, **usual)

    def check(self, resources: "Resources") -> None:
        if self.saved:
            resources.saved_chain()
        else:
            self.base_model(resources, two_valued=True)

    def base_model(self, resources: "Resources", *, two_valued: bool) -> "Base":
        from core.fitting.protocols import under_protocol

        return under_protocol(self.base, resources.base(self.base), self.protocol, two_valued)

    def held_out_rows(self, data: "Dataset") -> list[int]:
        """For a saved chain, all rows: which of them it was trained on is not known."""
        from core.fitting.split import Split

        if self.saved:
            return list(range(len(data.Y)))
        return Split(self.seed, self.folds, self.fold).held_out_rows(data)

    def training_rows(self, data: "Dataset") -> "NDArray[np.intp]":
        from core.fitting.split import training_rows

        return training_rows(data, self.held_out_rows(data))

    def open(self, resources: "Resources", progress: Progress = silent) -> "FittedProblem":
        return self.fit(resources.load(self.name), resources, progress)

    def fit(
        self,
        data: "Dataset",
        resources: "Resources",
        progress: Progress = silent,
        row: int | None = None,
    ) -> "FittedProblem":
        """Add the noise, split the data, and fit a chain.

        If the `row` to be searched lacks a label, there is no truth to keep from the chain. It is
        then fitted to all labelled rows, as that of `predict` is, and the others count as held out.
        """
        from core.fitting.split import lacks_label, noisy_labels, unlabelled_rows
        from core.fitting.training import all_two_valued, train
        from core.sources.fitted import FittedProblem

        held_out = self.held_out_rows(data)
        if self.saved:
            saved = resources.saved_chain()
            data = saved.in_its_roles(data)
            chain, X, Y = saved.on(data)
            return FittedProblem(data, X, Y, chain, held_out=tuple(held_out), saved=saved)
        training = self.training_rows(data)
        if lacks_label(data, row):
            training = data.labelled
            held_out = unlabelled_rows(data)
        Y = noisy_labels(data, self.noise, self.seed)
        base = self.base_model(resources, two_valued=all_two_valued(Y[training]))
        chain = train(data, Y, training, base, self.seed, progress, resources.fits, **self.design)
        return FittedProblem(
            data,
            data.X,
            Y,
            chain,
            held_out=tuple(held_out),
            noisy=self.noise > 0,
            training=training,
        )
