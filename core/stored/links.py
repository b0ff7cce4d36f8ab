"""The links of releases 1.0.0 and 1.1.0, where a pickle lacks the models that they were read from.

That is so in a row's tree, and for the links that give a dependency network its start. Linear links
become logistic regressions again. The others are evaluated here, as those releases did.
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.spatial.distance import cdist
from scipy.special import expit, softmax
from sklearn.linear_model import LogisticRegression

Array = NDArray[Any]


def kind(part: Any) -> str:
    return type(part).__name__


def is_linear(link: Any, cascade: Any) -> bool:
    """Naive Bayes had the same kind of link, with another coding of the labels."""
    return kind(link) in ("SigmoidLink", "SoftmaxLink") and link._coding is cascade.coding


def logistic_model(weights: Array, intercepts: Array) -> Any:
    """`weights` has a row for each input, and a column for each score."""
    model = LogisticRegression()
    model.coef_, model.intercept_ = weights.T, intercepts
    model.classes_ = np.arange(max(2, len(intercepts)))
    model.n_features_in_ = len(weights)
    return model


def model_without_parents(cascade: Any, level: int) -> Any:
    """A classifier for a link that sees only the features."""
    link = cascade.links[level]
    if kind(link) == "ConstantLink":
        return None
    if kind(link) == "ModelLink":
        return link._model
    if is_linear(link, cascade):
        own = np.isin(_linear_columns(cascade), np.r_[link.columns])
        return logistic_model(cascade._weights[:, own], cascade._intercepts[own])
    return FeatureModel(cascade, level)


class FeatureModel:
    """An old link that sees only the features, as a classifier."""

    def __init__(self, cascade: Any, level: int) -> None:
        self.cascade, self.level = cascade, level

    def predict_proba(self, features: Any) -> Array:
        prefixes = np.zeros((features.shape[0], self.level), np.intp)
        scores = _feature_scores(self.cascade, dense(features))
        return _probabilities(self.cascade.links[self.level], features, scores, prefixes)


class RowModel:
    """An old link of one row, as a classifier of an idle feature and the earlier labels."""

    def __init__(self, cascade: Any, level: int, row: Any) -> None:
        self.cascade, self.level, self.row = cascade, level, row

    def predict_proba(self, inputs: Array) -> Array:
        prefixes = _decoded(self.cascade.coding, inputs[:, 1:], self.level)
        again = np.zeros(len(inputs), np.intp)
        features = self.row.features
        features = features.iloc[again] if isinstance(features, pd.DataFrame) else features[again]
        link = self.cascade.links[self.level]
        return _probabilities(link, features, self.row.scores[again], prefixes)


def _probabilities(link: Any, features: Any, feature_scores: Array, prefixes: Array) -> Array:
    if kind(link) == "ModelLink":
        return np.asarray(link._model.predict_proba(_model_inputs(link, features, prefixes)))
    if kind(link) == "AveragedLink":
        parts = [_probabilities(part, features, feature_scores, prefixes) for part in link._parts]
        return np.asarray(np.mean(parts, axis=0))
    if kind(link) == "TreeLink":
        scores = _tree_scores(link, dense(features), prefixes)
        if link.head.__name__ == "Shares":
            return scores
    else:
        scores = _scores(link, feature_scores, prefixes)
    if scores.shape[1] == 1:
        return np.hstack([expit(-scores), expit(scores)])
    return np.asarray(softmax(scores, axis=1))


def _scores(link: Any, feature_scores: Array, prefixes: Array) -> Array:
    if kind(link) == "NetworkLink":
        units = _scores(link.first, feature_scores, prefixes)
        for layer in link.later:
            units = np.maximum(units, 0) @ layer.weights + layer.intercepts
        return units
    own, labels = feature_scores[:, link.columns], _encoded(link._coding, prefixes)
    if kind(link) == "RadialLink":
        distances = cdist(labels * link._scale, link._groups.T, "sqeuclidean")
        parts = own * np.exp(-link._gamma * distances)
        return np.asarray(parts.sum(axis=1, keepdims=True) + link._intercept)
    return np.asarray(own + labels @ link.label_weights)


def _tree_scores(link: Any, features: Array, prefixes: Array) -> Array:
    trees = link.trees
    labels = link.held[prefixes[:, link.parents], link._places]
    inputs = np.hstack([_scaled(features, trees.scalers), labels]).astype(labels.dtype)

    def leaves(tree: Any) -> Any:
        if kind(trees) == "_Plain":
            return tree.predict(inputs)[:, list(trees.outputs)]
        no_categories = np.zeros((0, 8), np.uint32), np.zeros(0, np.uint32)
        return tree.predict(inputs, *no_categories, 1)[:, None]

    totals = [np.sum([leaves(tree) for tree in summed], axis=0) for summed in trees.sums]
    return np.asarray(np.hstack(totals) * trees.factor + trees.offsets)


def _feature_scores(cascade: Any, features: Array) -> Array:
    """The part of each link's scores that does not depend on the labels."""
    scores = np.empty((len(features), cascade.columns))
    scores[:, _linear_columns(cascade)] = features @ cascade._weights + cascade._intercepts
    for kernels in cascade._kernels:
        rows = features * kernels._scale + kernels._shift
        distances = cdist(dense(kernels._vectors), rows, "sqeuclidean")
        for gamma, used, sums, columns in kernels._sums:
            scores[:, columns] = (sums @ np.exp(-gamma * distances[used])).T
    for columns, bayes in getattr(cascade, "_bayes", ()):
        # Only a link without parents gets here, so the features are all that its model takes.
        logs = bayes.model.predict_joint_log_proba(_scaled(features, bayes.scalers))
        scores[:, columns] = np.diff(logs) if logs.shape[1] == 2 else logs
    return scores


def _linear_columns(cascade: Any) -> Any:
    """In release 1.0.0, the linear scores came first."""
    return getattr(cascade, "_linear_columns", np.arange(len(cascade._intercepts)))


def _model_inputs(link: Any, features: Any, prefixes: Array) -> Any:
    labels = _encoded(link._coding, prefixes)[:, link._seen]
    if isinstance(features, pd.DataFrame):
        names = [link._coding.names[column] for column in link._seen]
        names = [f"label {name}" if name in features else name for name in names]
        parts = [features.reset_index(drop=True), pd.DataFrame(labels, columns=names)]
        return pd.concat(parts, axis=1)
    if sparse.issparse(features):
        return sparse.hstack([features, sparse.csr_array(labels)], format="csr")
    return np.hstack([features, labels])


def _encoded(coding: Any, prefixes: Array) -> Array:
    """Value indices, as the columns that stand for them."""
    columns = np.flatnonzero(coding._parent < prefixes.shape[1])
    return np.asarray(coding._table[columns, prefixes[:, coding._parent[columns]]])


def _decoded(coding: Any, labels: Array, levels: int) -> Array:
    """The reverse of `_encoded`."""
    prefixes = np.zeros((len(labels), levels), np.intp)
    for level in range(levels):
        columns = np.flatnonzero(coding._parent == level)
        for value in range(coding.arities[level]):
            has_it = (labels[:, columns] == coding._table[columns, value]).all(axis=1)
            prefixes[has_it, level] = value
    return prefixes


def _scaled(features: Array, scalers: Any) -> Array:
    own = slice(features.shape[1])
    for scaler in scalers:
        features = (features - scaler.centre[own]) / scaler.spread[own]
        features = features * scaler.factor[own] + scaler.offset[own]
    return features


def dense(matrix: Any) -> Array:
    if isinstance(matrix, pd.DataFrame):
        return matrix.to_numpy(np.float64, na_value=np.nan)
    return np.asarray(matrix.toarray() if sparse.issparse(matrix) else matrix, np.float64)
