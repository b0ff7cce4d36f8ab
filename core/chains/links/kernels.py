"""RBF links. The kernel is a feature part times a label part, so the first is computed once a row.

Support vectors with the same earlier labels share the label part, and are summed beforehand.
"""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist

from core.chains.coding import Coding, Floats, Indices, Matrix, dense
from core.chains.links.heads import Sigmoid
from core.chains.links.link import Rows, ScoredLink
from core.chains.links.scores import Radial

# |x|² + |v|² − 2xv loses digits; past this gamma · |v|² it would lose too many.
LARGEST_EXPONENT = 1e4


class RadialLink(ScoredLink):
    """`columns` of `Rows.scores` hold the summed feature parts, one per set of earlier labels."""

    head, widths = Sigmoid, (1,)

    def __init__(self, start: int, score: Radial, n_features: int, coding: Coding) -> None:
        labels = dense(score.vectors[:, n_features:])
        distinct, self.group_of = np.unique(labels, axis=0, return_inverse=True)
        self.columns = slice(start, start + len(distinct))
        self._coding, self._intercept, self._gamma = coding, score.intercept, score.gamma
        self._scale = score.scale[n_features:]
        self._groups = (distinct - score.shift[n_features:]).T
        self._lengths = np.square(self._groups).sum(axis=0)

    @property
    def intercept(self) -> float:
        return self._intercept

    def log_factors(self, label: int) -> Floats:
        """[value, group]: the logarithm of what this earlier label multiplies a group's part by."""
        columns = self._coding.columns(np.array([label]))
        held = self._coding.contents(columns)[1][: self._coding.arities[label]]
        apart: Floats = cdist(held * self._scale[columns], self._groups[columns].T, "sqeuclidean")
        return -self._gamma * apart

    def scores(self, rows: Rows, which: Indices, prefixes: Indices) -> Floats:
        labels = self._coding.encode(prefixes) * self._scale
        parts = labels @ self._groups
        parts *= 2
        parts -= self._lengths
        parts -= np.einsum("ij,ij->i", labels, labels)[:, None]
        parts *= self._gamma
        np.exp(parts, out=parts)
        sums: Floats = np.einsum("ij,ij->i", parts, rows.scores[which, self.columns])
        return sums[:, None] + self._intercept


class Kernels:
    """The feature parts of links that scale their features alike, and so can share vectors."""

    def __init__(self, links: list[tuple[RadialLink, Radial]], n_features: int) -> None:
        first = links[0][1]
        self._scale, self._shift = first.scale[:n_features], first.shift[:n_features]
        places: dict[bytes, int] = {}
        fresh, uses = [], []
        for _, score in links:
            vectors, before = score.vectors[:, :n_features], len(places)
            at = np.array([places.setdefault(key, len(places)) for key in _keys(vectors)], np.intp)
            new, firsts = np.unique(at, return_index=True)
            fresh.append(vectors[firsts[new >= before]])
            uses.append(at)
        self.size = len(places)
        if sparse.issparse(fresh[0]):
            self._vectors: Any = sparse.csr_array(sparse.vstack(fresh))
        else:  # centred, which keeps the digits
            centre = (vectors := np.vstack(fresh)).mean(axis=0)
            self._vectors, self._shift = vectors - centre, self._shift - centre
        self._lengths = (self._vectors * self._vectors).sum(axis=1)
        by_gamma: dict[float, list[int]] = {}
        for number, (_, score) in enumerate(links):
            by_gamma.setdefault(score.gamma, []).append(number)
        self._delicate = max(by_gamma) * self._lengths.max() > LARGEST_EXPONENT
        self._sums = [
            (gamma, *_sums([(*links[n], uses[n]) for n in numbers]))
            for gamma, numbers in by_gamma.items()
        ]

    def fill(self, features: Matrix, scores: Floats) -> None:
        distances = self._distances(features)
        for gamma, used, sums, columns in self._sums:
            parts = distances[used]
            parts *= -gamma
            scores[:, columns] = (sums @ np.exp(parts, out=parts)).T

    def _distances(self, features: Matrix) -> Floats:
        """Squared, from each vector to each row."""
        rows = dense(features) * self._scale + self._shift
        if self._delicate:
            exact: Floats = cdist(dense(self._vectors), rows, "sqeuclidean")
            return exact
        distances: Floats = self._vectors @ (-2 * rows.T)
        distances += self._lengths[:, None]
        distances += np.einsum("ij,ij->i", rows, rows)
        return distances


def _keys(vectors: Any) -> list[bytes]:
    if not sparse.issparse(vectors):
        return [row.tobytes() for row in vectors]
    spans = map(slice, vectors.indptr[:-1], vectors.indptr[1:])
    return [vectors.indices[span].tobytes() + vectors.data[span].tobytes() for span in spans]


def _sums(links: list[tuple[RadialLink, Radial, Indices]]) -> tuple[Indices, Any, Indices]:
    """The vectors that these links use, the matrix that sums them, and where the sums go."""
    used = np.unique(np.concatenate([at for _, _, at in links]))
    blocks = [
        sparse.csr_array(
            (score.weights, (link.group_of.ravel(), np.searchsorted(used, at))),
            (link.columns.stop - link.columns.start, len(used)),
        )
        for link, score, at in links
    ]
    columns = np.concatenate(
        [np.arange(link.columns.start, link.columns.stop) for link, *_ in links]
    )
    return used, sparse.vstack(blocks, format="csr"), columns
