"""Reading a chain's models, and keeping only those whose edges agree with `predict_proba`.

Some of what is read is private to scikit-learn, and may change its meaning in any release.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

from core.chains.coding import Coding, Floats, Indices, Matrix, dense, take
from core.chains.compiled import CompiledChain
from core.chains.link import Link, PredictProbaLink, Rows
from core.chains.models.base import KnownModel, parts_of
from core.chains.models.recognition import recognise
from core.chains.slots import Slots

T = TypeVar("T")

PROBES = 8  # rows
TOLERANCE = 1e-6  # a model that was fitted to float32 does some of its sums in float32


def compile_chain(
    estimators: Sequence[Any],
    coding: Coding,
    n_features: int,
    seen: Sequence[Indices],
    training: tuple[Matrix, Indices] | None = None,
    undirected: bool = False,
) -> CompiledChain:
    """`training` has features, and labels by level. Without it, the check makes up some rows."""

    def build(known: Sequence[list[KnownModel] | None]) -> CompiledChain:
        return CompiledChain(estimators, known, coding, n_features, seen, undirected)

    def build_and_check() -> CompiledChain:
        known = [_unless_it_fails(recognise, estimator) for estimator in estimators]
        compiled = build(known)
        read = [models for models in known if models]
        if not read:
            return compiled
        features, leaves = _probes(training or _made_up(read[0][0], n_features, coding), coding)
        rows = Rows(features, compiled.feature_scores(features))
        slots = Slots(coding.arities)

        def agrees(level: int) -> bool:
            link = compiled.links[level]
            asked = PredictProbaLink(estimators[level], coding, seen[level])
            if undirected:  # such links are never bounded
                return _same_edges(link, asked, rows, leaves)
            prefixes = leaves[:, :level]
            if not _same_edges(link, asked, rows, prefixes):
                return False
            return _ranges_agree(link, rows, prefixes, slots)

        misread = [
            n for n, models in enumerate(known) if models and not _unless_it_fails(agrees, n)
        ]
        for level in misread:
            known[level] = None
        return build(known) if misread else compiled

    return _unless_it_fails(build_and_check) or build([None] * len(estimators))


def recompile_chain(
    estimators: Sequence[Any],
    coding: Coding,
    n_features: int,
    seen: Sequence[Indices],
    readable: Sequence[bool],
    undirected: bool = False,
) -> CompiledChain:
    """For unpickled estimators. `readable` says which passed the check when they were fitted."""
    known = [
        _unless_it_fails(recognise, estimator) if passed else None
        for estimator, passed in zip(estimators, readable, strict=True)
    ]
    return CompiledChain(estimators, known, coding, n_features, seen, undirected)


def _unless_it_fails(work: Callable[..., T], *arguments: Any) -> T | None:
    try:
        with np.errstate(all="ignore"):
            return work(*arguments)
    except Exception:  # a changed field can fail in any way, and `predict_proba` still works
        return None


def _same_edges(link: Link, asked: PredictProbaLink, rows: Rows, prefixes: Indices) -> bool:
    which = np.arange(len(prefixes))
    # An infinite score can give the right edges, but no bound.
    if not all(np.isfinite(part.scores(rows, which, prefixes)).all() for part in parts_of(link)):
        return False
    edges = np.exp(link.log_probabilities(rows, which, prefixes))
    return _close(edges, asked.probabilities(rows, which, prefixes))


def _ranges_agree(link: Link, rows: Rows, prefixes: Indices, slots: Slots) -> bool:
    """On a link's own level no label is open, so both ends of a range must be the score."""
    row = rows.only([0])
    prefix = tuple(prefixes[0].tolist())
    for part in parts_of(link):
        if part.ranges_read_more:
            [scores] = part.scores(row, np.zeros(1, np.intp), prefixes[:1])
            ranges = part.ranges([part], [len(prefix)], slots).of_row(row)
            if not all(_close(end, scores) for end in ranges(prefix, slice(0, 1))):
                return False
    return True


def _close(found: Floats, wanted: Floats) -> bool:
    return found.shape == wanted.shape and bool(np.abs(found - wanted).max() <= TOLERANCE)


def _probes(training: tuple[Matrix, Indices], coding: Coding) -> tuple[Matrix, Indices]:
    """A few rows. The first keeps its labels, and each later one has more of them drawn at random.

    Random labels alone could leave a link so sure that a wrong reading would agree with it.
    """
    all_features, all_leaves = training
    rows = np.linspace(0, len(all_leaves) - 1, PROBES).astype(np.intp)
    features = take(all_features, rows)
    if sparse.issparse(features):
        features = dense(features)
    leaves = all_leaves[rows]
    random = np.random.default_rng(0)
    redrawn = random.random(leaves.shape) < np.linspace(0, 1, PROBES)[:, None] ** 2
    return features, np.where(redrawn, random.integers(coding.arities, size=leaves.shape), leaves)


def _made_up(model: KnownModel, n_features: int, coding: Coding) -> tuple[Floats, Indices]:
    """Features and labels to stand in for training rows."""
    sizes = np.geomspace(0.01, 3, PROBES)[:, None]
    noise = np.random.default_rng(0).normal(size=(PROBES, n_features)) * sizes
    return model.made_up_features(noise), np.zeros((PROBES, len(coding.arities)), np.intp)
