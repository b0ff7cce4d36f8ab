"""Reading a chain's models, and keeping only the readings that agree with `predict_proba`.

Some of what is read is private to scikit-learn, and may change its meaning in any release.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

from core.chains.box.trees import TreeSpans
from core.chains.cascade import Cascade
from core.chains.coding import Coding, Floats, Indices, Matrix, dense, take
from core.chains.links.bayes import Categorical
from core.chains.links.link import Link, ModelLink, Rows, parts_of
from core.chains.links.recognition import Score, scores_of
from core.chains.links.scores import Radial
from core.chains.links.trees import TreeLink
from core.chains.slots import Slots

T = TypeVar("T")

PROBES = 8
TOLERANCE = 1e-6  # a model that was fitted to float32 does some of its sums in float32


def checked_cascade(
    models: Sequence[Any],
    coding: Coding,
    n_features: int,
    seen: Sequence[Indices],
    training: tuple[Matrix, Indices] | None = None,
    undirected: bool = False,
) -> Cascade:
    """`training` has features, and labels by level. Without it, the check makes up some rows."""

    def build(scores: Sequence[list[Score] | None]) -> Cascade:
        return Cascade(models, scores, coding, n_features, seen, undirected)

    def checked() -> Cascade:
        scores = [None if model is None else _unless_it_fails(scores_of, model) for model in models]
        cascade, slots = build(scores), Slots(coding.arities)
        if not any(scores):
            return cascade
        features, leaves = _probes(training or _made_up(scores, n_features, coding), coding)
        rows = Rows(features, cascade.feature_parts(features))

        def agrees(level: int) -> bool:
            link, prefixes = cascade.links[level], leaves if undirected else leaves[:, :level]
            asked = ModelLink(models[level], coding, seen[level])
            return _same_edges(link, asked, rows, prefixes) and (
                undirected or _same_trees(link, rows, prefixes, slots)
            )

        kept = [s if s and _unless_it_fails(agrees, n) else None for n, s in enumerate(scores)]
        return cascade if kept.count(None) == scores.count(None) else build(kept)

    return _unless_it_fails(checked) or build([None] * len(models))


def rebuilt_cascade(
    models: Sequence[Any],
    coding: Coding,
    n_features: int,
    seen: Sequence[Indices],
    readable: Sequence[bool],
    undirected: bool = False,
) -> Cascade:
    """For unpickled models. `readable` says which passed the check when they were fitted."""
    scores = [
        _unless_it_fails(scores_of, model) if passed and model is not None else None
        for model, passed in zip(models, readable, strict=True)
    ]
    return Cascade(models, scores, coding, n_features, seen, undirected)


def _unless_it_fails(work: Callable[..., T], *arguments: Any) -> T | None:
    try:
        with np.errstate(all="ignore"):
            return work(*arguments)
    except Exception:  # a changed field can fail in any way, and `predict_proba` still works
        return None


def _same_edges(link: Link, asked: ModelLink, rows: Rows, prefixes: Indices) -> bool:
    which = np.arange(len(prefixes))
    logs = link.log_probabilities(rows, which, prefixes)
    # An infinite score can give the right edges, but no bound.
    finite = all(np.isfinite(part.scores(rows, which, prefixes)).all() for part in parts_of(link))
    return finite and _close(np.exp(logs), asked.probabilities(rows, which, prefixes))


def _same_trees(link: Link, rows: Rows, prefixes: Indices, slots: Slots) -> bool:
    """The bound reads a tree's nodes, which its edges do not, so that is checked as well."""
    row, prefix = Rows(take(rows.features, [0]), rows.scores[:1]), tuple(prefixes[0].tolist())
    for part in parts_of(link):
        if isinstance(part, TreeLink):
            scores = part.scores(row, np.zeros(1, np.intp), prefixes[:1])[0]
            ends = TreeSpans([part], [len(prefix)], slots).of_row(row)(prefix, 0)
            if not all(_close(end, scores) for end in ends):
                return False
    return True


def _close(found: Floats, wanted: Floats) -> bool:
    return found.shape == wanted.shape and bool(np.abs(found - wanted).max() <= TOLERANCE)


def _probes(training: tuple[Matrix, Indices], coding: Coding) -> tuple[Matrix, Indices]:
    """A few rows, with labels that go from their own to random ones.

    Random labels alone could leave a link so sure that a wrong reading would agree with it.
    """
    chance, (features, leaves) = np.random.default_rng(0), training
    rows = np.linspace(0, len(leaves) - 1, PROBES).astype(np.intp)
    features, leaves = take(features, rows), leaves[rows]
    redrawn = chance.random(leaves.shape) < np.linspace(0, 1, PROBES)[:, None] ** 2
    leaves = np.where(redrawn, chance.integers(coding.arities, size=leaves.shape), leaves)
    return dense(features) if sparse.issparse(features) else features, leaves


def _made_up(
    scores: Sequence[list[Score] | None], n_features: int, coding: Coding
) -> tuple[Floats, Indices]:
    """Rows that the models take, and if possible are not blind to."""
    sizes = np.geomspace(0.01, 3, PROBES)[:, None]
    features = np.random.default_rng(0).normal(size=(PROBES, n_features)) * sizes
    first = next(filter(None, scores))[0]
    if isinstance(first, Categorical):
        features[:] = 0
    elif isinstance(first, Radial):  # far from all its vectors, a kernel is 0
        near = (dense(first.vectors[:1]) - first.shift) / first.scale
        features = near[:, :n_features] + features / first.scale[:n_features]
    return features, np.zeros((PROBES, len(coding.arities)), np.intp)
