"""One piece of a study: every method on one fold of one data set, base model and noise."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import asdict, dataclass, field
from time import perf_counter
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from core.annotation.optimum import Optimum
from core.auditing.report import TOLERANCE
from core.chains.estimators.label_model import labels_of
from core.data.dataset import Dataset
from core.fitting.protocols import PROTOCOLS, fit_version
from core.plugins import Plugins
from core.progress import Progress, part, silent
from core.searching.events import Result
from core.searching.method import Method, run_search
from core.sources.fitted import FittedProblem
from core.sources.kinds.data_set import DataSource
from core.sources.resources import Resources
from core.study.measure import within_budget

Json = dict[str, Any]


@dataclass(frozen=True)
class Piece:
    """`digest` stands for the data. `rows` is how many to time, if not as the protocol says."""

    source: DataSource
    digest: str
    methods: tuple[str, ...]
    rows: int | None = None
    code: str | None = None
    """A digest of the user's own code, if a method or the base model has any."""
    own_methods: Mapping[str, Method] = field(default_factory=dict, compare=False)
    own_models: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """The methods and base models that were given as objects, by their names."""

    @property
    def key(self) -> str:
        """A digest of the data and the settings, which names the piece's file."""
        source = self.source
        parts: list[object] = [
            self.digest,
            source.name,
            source.base,
            float(source.noise),
            source.seed,
        ]
        parts += [source.protocol, source.fold, self.methods, self.rows]
        # Each of these joins only where it is not the default, so that stored keys stay valid.
        if (source.order, source.structure) != (DataSource.order, DataSource.structure):
            parts += [source.order, source.structure]
        if self.code:
            parts.append(self.code)
        version = fit_version(source.base, source.protocol)
        if version != 1:
            parts.append(version)
        text = json.dumps(parts)
        return hashlib.sha256(text.encode()).hexdigest()[:20]


Work = Sequence[tuple[Piece, Dataset]]


def digest(data: Dataset) -> str:
    """Stands for the features and labels. Stored keys depend on it, so it must not change."""
    found = hashlib.sha256(repr((data.X.shape, data.Y.shape)).encode())
    if sparse.issparse(data.X):
        X = sparse.csr_array(data.X)
        arrays = [X.data, X.indices, X.indptr]
    else:
        arrays = [data.numbers]
    for numbers in arrays:
        found.update(np.ascontiguousarray(numbers, np.float64).data)
    for column in data.text_columns:
        texts = [normalize("NFKC", text) for text in data.X[:, column]]  # as the chain sees them
        found.update(json.dumps([column, *texts]).encode())
    labels = data.Y.astype(str) if data.Y.dtype == object else data.Y.astype(np.float64)
    found.update(labels.tobytes())
    return found.hexdigest()[:20]


class TimedSearch(NamedTuple):
    result: Result
    ms: float


def run_piece(piece: Piece, data: Dataset, plugins: Plugins, progress: Progress = silent) -> Json:
    """Losses are over all the fold's rows; all else is over its timed rows."""
    # These have no cache of fits, so a study always fits anew.
    resources = Resources(plugins, models=piece.own_models)
    seed = piece.source.seed
    # One thread, so that times and last digits do not depend on how many pieces run at once.
    with threadpool_limits(1):
        problem = piece.source.fit(data, resources, part(progress, 0, 3))
        timed_rows = _timed_rows(piece, problem)
        tree = problem.tree(0)
        methods, refused = within_budget(_methods(piece, resources), tree, tree.budget)
        searches = _timed_searches(problem, timed_rows, methods, seed, part(progress, 1, 3))
        optima = _optima(problem, timed_rows)
        figures = {}
        for done, method in enumerate(methods):
            step = part(part(progress, 2, 3), done, len(methods))
            answers = _answers(problem, method, searches[method.name], seed, step)
            wrong = answers != problem.Y[list(problem.held_out)]
            figures[method.name] = _figures(wrong, searches[method.name], optima)
    parameters = asdict(piece.source)
    return {
        "setup": {"data": parameters.pop("name"), **parameters},
        "rows": len(problem.held_out),
        "timed": timed_rows,
        "fit_version": fit_version(piece.source.base, piece.source.protocol),
        "methods": figures,
        "left_out": {method.name: why for method, why in refused},
    }


def _timed_rows(piece: Piece, problem: FittedProblem) -> list[int]:
    count = piece.rows or PROTOCOLS[piece.source.protocol].timed_rows(problem.data.Y.shape[1])
    chance = np.random.default_rng([piece.source.seed, 4])
    return sorted(chance.permutation(list(problem.held_out))[:count].tolist())


def _methods(piece: Piece, resources: Resources) -> list[Method]:
    """A user's object is copied, so that no piece sees what another has left in it."""
    given = [copy(piece.own_methods.get(name, name)) for name in piece.methods]
    return [resources.catalogue.method(each) for each in given]


def _figures(wrong: Any, searches: dict[int, TimedSearch], optima: list[Optimum]) -> Json:
    """One method's figures. `wrong` has a truth value for each label of each held-out row."""
    results = [search.result for search in searches.values()]
    return {
        "subset_loss": float(wrong.any(axis=1).mean()),
        "hamming_loss": float(wrong.mean()),
        "nodes": [result.nodes for result in results],
        "evaluations": [result.evaluations for result in results],
        "read_weights": any(result.read_weights for result in results),
        "ms": [float(f"{search.ms:.3g}") for search in searches.values()],
        "out_of_budget": [row for row in searches if searches[row].result.exhausted_budget],
        "optimal": list(map(_is_optimal, results, optima)),
    }


def _optima(problem: FittedProblem, rows: list[int]) -> list[Optimum]:
    """Each row's optimum, from a separate search that may visit a node for each evaluation."""
    found = problem.rows.only(rows).best_leaves(problem.tree(0).budget.evaluations)
    each = zip(found.best.tolist(), found.log_best.tolist(), found.proven.tolist(), strict=True)
    return [Optimum(tuple(leaf), log_best, proven) for leaf, log_best, proven in each]


def _is_optimal(result: Result, best: Optimum) -> bool | None:
    """None if the optimum is not proven, whatever the method claims. A tie is optimal."""
    if not best.proven:
        return None
    return result.prefix == best.prefix or result.log_probability > best.log_probability - TOLERANCE


def _search(problem: FittedProblem, row: int, method: Method, seed: int) -> Result:
    tree = problem.tree(row)
    return run_search(tree, method, tree.budget, seed)[0]


def _timed_searches(
    problem: FittedProblem, rows: list[int], methods: list[Method], seed: int, progress: Progress
) -> dict[str, dict[int, TimedSearch]]:
    """By method and row. The methods take turns, so that a busy moment costs each alike."""
    searches: dict[str, dict[int, TimedSearch]] = {method.name: {} for method in methods}
    # The first row is searched twice. The first time only warms up, and is overwritten.
    for done, row in enumerate([rows[0], *rows]):
        progress(done / (len(rows) + 1), "Timing the searches")
        for method in methods:
            start = perf_counter()
            result = _search(problem, row, method, seed)
            searches[method.name][row] = TimedSearch(result, 1000 * (perf_counter() - start))
    return searches


def _answers(
    problem: FittedProblem,
    method: Method,
    known: dict[int, TimedSearch],
    seed: int,
    progress: Progress,
) -> Any:
    """The answers for all held-out rows. For an exact method, a quicker search stands in."""
    answers = np.empty((len(problem.held_out), problem.Y.shape[1]), object)
    if method.exact and len(known) < len(answers):
        leaves = problem.rows.only(problem.held_out).best_leaves(problem.tree(0).budget.nodes)
        answers[:] = labels_of(problem.chain).of_leaves(leaves.best)
    for at, row in enumerate(problem.held_out):
        if row in known:
            answers[at] = known[row].result.labels
        elif not method.exact:
            progress(at / len(answers), f"Predicting with {method.title}")
            answers[at] = _search(problem, row, method, seed).labels
    return answers
