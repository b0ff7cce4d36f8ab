"""The probabilistic classifier chain, as a scikit-learn estimator."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from core.chains.adoption import check_adoptable
from core.chains.answers import FIRST_FLOOR, Answers
from core.chains.cascade import Cascade
from core.chains.coding import Coding, Floats, Indices, Matrix, take
from core.chains.inputs import checked_order, label_indices, wants_frame, warn_of_blind_links
from core.chains.links import Rows
from core.chains.row_tree import ChainLabels, RowTree
from core.chains.sweep import Survey, Sweep, rows_at_once
from core.errors import InputError
from core.inference import search
from core.methods.method import Method
from core.methods.run import MAX_NODES, Budget
from core.progress import Progress, silent
from core.registry import as_method

ROWS_PER_BLOCK = 2_048
CELLS_PER_BLOCK = 2_000_000


@dataclass(frozen=True, eq=False)
class Inference:
    """One entry per row. `labels` is what `predict` gives."""

    labels: NDArray[Any]
    probability: Floats
    log_probability: Floats
    proven_optimal: NDArray[np.bool_]


class ProbabilisticClassifierChain(ClassifierMixin, MetaEstimatorMixin, BaseEstimator):
    """One classifier per label, each given the features and the labels before it.

    Parameters
    ----------
    estimator : classifier with `predict_proba`
        Cloned for each link.
    order : sequence of int, optional
        The label columns in chain order; by default, as they stand.
    preprocessor : transformer, optional
        Imputing or scaling. Fitted once, on the training features alone.
    method : str or AStar, optional
        How `predict` searches, such as "beam:3". By default it is exact.
    max_nodes : int
        The budget of one row in `predict`.

    Attributes
    ----------
    classes_ : list of arrays
        Each label's values, in column order; for a one-dimensional Y, just the one array.
    order_ : array of shape (n_labels,)
    estimators_ : list
        The fitted links in chain order; None for a label that was constant.

    Examples
    --------
    >>> from sklearn.linear_model import LogisticRegression
    >>> from core import load_dataset
    >>> data = load_dataset("xor")
    >>> chain = ProbabilisticClassifierChain(LogisticRegression()).fit(data.X, data.Y)
    >>> chain.predict([[0, 1], [1, 1]]).tolist()
    [[1, 0, 1], [1, 1, 0]]
    """

    preprocessor_: Any

    def __init__(
        self,
        estimator: Any,
        *,
        order: Sequence[int] | None = None,
        preprocessor: Any = None,
        method: str | Method | None = None,
        max_nodes: int = MAX_NODES,
    ) -> None:
        self.estimator = estimator
        self.order = order
        self.preprocessor = preprocessor
        self.method = method
        self.max_nodes = max_nodes

    def fit(self, X: Any, y: Any) -> Self:
        """X is (n_rows, n_features); y is (n_rows, n_labels), with any values in each column."""
        return self._fit(X, y, lambda done: None)

    def _fit(self, X: Any, Y: Any, on_link: Callable[[int], object]) -> Self:
        """`fit`, telling `on_link` how many links are done before it fits the next."""
        self._check_parameters()
        features = self._features(X, reset=True)
        classes, indices = label_indices(Y, features.shape[0])
        names = list(map(str, Y.columns)) if isinstance(Y, pd.DataFrame) else None
        order = checked_order(self.order, len(classes))
        coding = self._take_labels(
            classes,
            order,
            names,
            one_column=len(getattr(Y, "shape", None) or np.asarray(Y).shape) == 1,
        )
        indices = indices[:, order]
        self.estimators_ = []
        for level, arity in enumerate(coding.arities):
            on_link(level)
            given = coding.augment(features, indices[:, :level])
            # The label's own values, to which a model's class_weight refers.
            target = classes[order[level]][indices[:, level]]
            self.estimators_.append(clone(self.estimator).fit(given, target) if arity > 1 else None)
        self._cascade = Cascade(self.estimators_, coding, features.shape[1])
        warn_of_blind_links(self.estimators_, coding, features)
        return self

    @classmethod
    def from_sklearn(cls, chain: Any) -> Self:
        """Adopt a fitted `sklearn.multioutput.ClassifierChain`, in any order, without refitting."""
        check_adoptable(chain)
        order = np.array(chain.order_, dtype=np.intp)
        self = cls(chain.estimator, order=order.tolist())
        self._check_parameters()
        self.preprocessor_, self._keeps_frame = None, False
        self.n_features_in_ = chain.n_features_in_
        if hasattr(chain, "feature_names_in_"):
            self.feature_names_in_ = chain.feature_names_in_
        classes = [chain.estimators_[level].classes_ for level in np.argsort(order)]
        coding = self._take_labels(classes, order, None, as_numbers=True)
        self.estimators_ = [link if len(link.classes_) > 1 else None for link in chain.estimators_]
        self._cascade = Cascade(self.estimators_, coding, self.n_features_in_)
        warn_of_blind_links(self.estimators_, coding, np.ones((1, self.n_features_in_)))
        return self

    def tree(self, row: Any) -> RowTree:
        """The probability tree of one row, of shape (n_features,) or (1, n_features)."""
        check_is_fitted(self, "_cascade")
        if isinstance(row, pd.Series):
            row = row.to_frame().T.infer_objects()
        elif np.ndim(row) == 1:
            row = row.reshape(1, -1) if hasattr(row, "reshape") else [list(row)]
        features = self._features(row)
        if features.shape[0] != 1:
            raise InputError(f"A tree belongs to one row, and this is {features.shape[0]} rows.")
        return self._tree(features)

    def predict(self, X: Any) -> NDArray[Any]:
        """Each row's most probable labels, of shape (n_rows, n_labels), in Y's own values."""
        found, cut_short = self._infer(X)
        if cut_short:
            message = (
                f"{cut_short} of {len(found.labels)} rows ran out of budget (max_nodes="
                f"{self.max_nodes:,}), so their answers are not proven to be the most probable."
            )
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return found.labels

    def infer(self, X: Any) -> Inference:
        """`predict`, with each row's probability and whether it is proven to be the highest."""
        return self._infer(X)[0]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of rows whose labels are all right."""
        predicted, names = self.predict(X), self._chain_labels.names
        if isinstance(y, pd.DataFrame) and names and set(names) == set(map(str, y.columns)):
            y = y.rename(columns=str)[names]
        truth = np.asarray(y.toarray() if sparse.issparse(y) else y, dtype=object)
        right = (predicted == truth.reshape(predicted.shape)).reshape(len(predicted), -1)
        return float(np.average(right.all(axis=1), weights=sample_weight))

    def __sklearn_tags__(self) -> Any:
        tags, base = super().__sklearn_tags__(), get_tags(self.estimator).input_tags
        tags.target_tags.multi_output = tags.classifier_tags.multi_label = True
        tags.input_tags.sparse, tags.input_tags.allow_nan = base.sparse, base.allow_nan
        return tags

    def _infer(self, X: Any, progress: Progress = silent) -> tuple[Inference, int]:
        """And how many rows ran out of budget."""
        check_is_fitted(self, "_cascade")
        self._check_parameters()
        if self.method is None:
            found = self._exact(X, self.max_nodes, progress)
            leaves, logs, proven = found.best, found.log_best, found.proven
            cut_short = int((~proven).sum())
        else:
            features = self._features(X)
            trees = (self._tree(take(features, [row])) for row in range(features.shape[0]))
            results = [search(tree, self.method, max_nodes=self.max_nodes) for tree in trees]
            leaves = np.array([result.prefix for result in results])
            logs = np.array([result.log_probability for result in results])
            proven = np.array([result.proven_optimal for result in results])
            cut_short = sum(result.exhausted_budget is not None for result in results)
        return Inference(self._labels(leaves), np.exp(logs), logs, proven), cut_short

    def _blocks(self, X: Any, most_rows: int, progress: Progress) -> Iterator[Rows]:
        """The rows a block at a time, so that memory does not grow with their number."""
        features = self._features(X)
        size = max(1, min(most_rows, CELLS_PER_BLOCK // self._cascade.cells_per_row))
        for start in range(0, count := features.shape[0], size):
            progress(start / count, f"Searched {start:,} of {count:,} rows")
            yield self._cascade.prepare(take(features, slice(start, start + size)))

    def _exact(self, X: Any, max_nodes: int, progress: Progress = silent) -> Answers:
        if (flips := self._cascade.flips) is None:
            return self._survey(X, max_nodes, progress)

        def solve(rows: Rows) -> Answers:
            if flips.suits(rows):
                return flips.solve(rows, max_nodes)
            found = Sweep(self._cascade.links, rows, max_nodes).found
            return Answers(found.best, found.log_best, found.proven)

        return Answers.joined(map(solve, self._blocks(X, ROWS_PER_BLOCK, progress)))

    def _survey(self, X: Any, max_nodes: int, progress: Progress = silent) -> Survey:
        links = self._cascade.links
        most = min(ROWS_PER_BLOCK, rows_at_once(len(links), FIRST_FLOOR, max_nodes))
        blocks = self._blocks(X, most, progress)
        return Survey.joined(Sweep(links, rows, max_nodes).found for rows in blocks)

    def _tree(self, features: Matrix) -> RowTree:
        return RowTree(self._cascade, self._cascade.prepare(features), self._chain_labels)

    def _take_labels(
        self,
        classes: list[NDArray[Any]],
        order: Indices,
        names: list[str] | None,
        *,
        one_column: bool = False,
        as_numbers: bool = False,
    ) -> Coding:
        self._classes, self._one_column, self.order_ = classes, one_column, order
        self.classes_ = classes[0] if one_column else classes
        values = [classes[column].tolist() for column in order]
        self._chain_labels = ChainLabels(names, order.tolist(), values)
        titles = [names[column] if names else f"y{column}" for column in order]
        return Coding(list(zip(titles, values, strict=True)), as_numbers=as_numbers)

    def _labels(self, leaves: Indices) -> NDArray[Any]:
        by_column = leaves[:, np.argsort(self.order_)].T
        columns = [values[index] for values, index in zip(self._classes, by_column, strict=True)]
        if self._one_column:
            return np.asarray(columns[0])
        alike = len({column.dtype.kind for column in columns}) == 1
        return np.stack(columns, axis=1, dtype=None if alike else object)

    def _check_parameters(self) -> None:
        if not hasattr(self.estimator, "predict_proba"):
            raise InputError(
                f"{type(self.estimator).__name__} has no predict_proba, and a chain's edges are "
                "probabilities. Wrap it in CalibratedClassifierCV."
            )
        Budget(self.max_nodes)
        if self.method is not None:
            as_method(self.method)

    def _put_behind(self, steps: Any) -> None:
        """Take the fitted steps of a pipeline that ended in this chain as its preprocessor."""
        own = [] if self.preprocessor_ is None else [("the chain's own", self.preprocessor_)]
        self.preprocessor_ = Pipeline([*steps.steps, *own])
        self.__dict__.pop("feature_names_in_", None)
        for name in ("n_features_in_", "feature_names_in_"):
            if hasattr(steps, name):
                setattr(self, name, getattr(steps, name))

    def _features(self, X: Any, *, reset: bool = False) -> Matrix:
        if reset:
            self.preprocessor_ = None if self.preprocessor is None else clone(self.preprocessor)
        elif isinstance(X, pd.DataFrame) and hasattr(self, "feature_names_in_"):
            names = list(self.feature_names_in_)
            X = X[names] if list(X.columns) != names and set(X.columns) == set(names) else X
        given = X
        if self.preprocessor_ is not None:
            validate_data(self, X, reset=reset, skip_check_array=True)
            given = (self.preprocessor_.fit_transform if reset else self.preprocessor_.transform)(X)
        if reset:
            self._keeps_frame = wants_frame(self.estimator, given)
        # NaN passes: the base model may well accept it.
        numeric = {"accept_sparse": "csr", "dtype": np.float64, "ensure_all_finite": False}
        if self.preprocessor_ is not None:
            return given if self._keeps_frame else check_array(given, **numeric)
        if not self._keeps_frame:
            return validate_data(self, X, reset=reset, **numeric)
        if not isinstance(X, pd.DataFrame):
            X = pd.DataFrame(X, columns=self.feature_names_in_)
        return validate_data(self, X, reset=reset, skip_check_array=True)
