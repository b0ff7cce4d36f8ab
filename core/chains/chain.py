"""The probabilistic classifier chain, as a scikit-learn estimator."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from core.chains.cascade import Cascade
from core.chains.coding import Coding, Indices, Matrix
from core.chains.row_tree import ChainLabels, RowTree
from core.chains.sweep import Answers, sweep
from core.errors import InputError
from core.inference import search
from core.methods.method import Method
from core.methods.run import MAX_NODES, Budget
from core.registry import as_method

ROWS_PER_SWEEP = 128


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
        Each label's values, in column order.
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

    def fit(self, X: Any, Y: Any) -> Self:
        """X is (n_rows, n_features); Y is (n_rows, n_labels), with any values in each column."""
        return self._fit(X, Y, lambda done: None)

    def _fit(self, X: Any, Y: Any, on_link: Callable[[int], object]) -> Self:
        """`fit`, telling `on_link` how many links are done before it fits the next."""
        self._check_parameters()
        features = self._features(X, reset=True)
        self.classes_, indices = _label_indices(Y, features.shape[0])
        self.order_ = _checked_order(self.order, indices.shape[1])
        self._one_column = np.ndim(Y) == 1
        indices = indices[:, self.order_]
        coding = Coding([len(self.classes_[column]) for column in self.order_])
        self.estimators_ = []
        for level, arity in enumerate(coding.arities):
            on_link(level)
            given = coding.augment(features, indices[:, :level])
            # The label's own values, to which a model's class_weight refers.
            target = self.classes_[self.order_[level]][indices[:, level]]
            self.estimators_.append(clone(self.estimator).fit(given, target) if arity > 1 else None)
        self._cascade = Cascade(self.estimators_, coding, features.shape[1])
        self._chain_labels = ChainLabels(
            list(map(str, Y.columns)) if isinstance(Y, pd.DataFrame) else None,
            self.order_.tolist(),
            [self.classes_[column].tolist() for column in self.order_],
        )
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
        check_is_fitted(self, "_cascade")
        self._check_parameters()
        if self.method is None:
            parts = list(self._sweeps(X, self.max_nodes))
            leaves = np.vstack([part.best for part in parts])
            cut_short = sum(int((~part.proven).sum()) for part in parts)
        else:
            features = self._features(X)
            trees = (self._tree(features[row : row + 1]) for row in range(features.shape[0]))
            results = [search(tree, self.method, max_nodes=self.max_nodes) for tree in trees]
            leaves = np.array([result.prefix for result in results])
            cut_short = sum(result.exhausted_budget is not None for result in results)
        if cut_short:
            message = (
                f"{cut_short} of {len(leaves)} rows ran out of budget (max_nodes="
                f"{self.max_nodes:,}), so their answers are not proven to be the most probable."
            )
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self._labels(leaves)

    def _sweeps(self, X: Any, max_nodes: int) -> Iterator[Answers]:
        """The exact answers, for a block of rows at a time."""
        features = self._features(X)
        for start in range(0, features.shape[0], ROWS_PER_SWEEP):
            rows = self._cascade.prepare(features[start : start + ROWS_PER_SWEEP])
            yield sweep(self._cascade, rows, max_nodes)

    def _tree(self, features: Matrix) -> RowTree:
        row = self._cascade.prepare(features)
        return RowTree(self._cascade, row, self._chain_labels)

    def _labels(self, leaves: Indices) -> NDArray[Any]:
        by_column = leaves[:, np.argsort(self.order_)].T
        columns = [values[index] for values, index in zip(self.classes_, by_column, strict=True)]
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

    def _features(self, X: Any, *, reset: bool = False) -> Matrix:
        # NaN passes: the preprocessor or the base model may well accept it.
        numeric = {"accept_sparse": "csr", "dtype": np.float64, "ensure_all_finite": False}
        if reset:
            self.preprocessor_ = None if self.preprocessor is None else clone(self.preprocessor)
        if self.preprocessor_ is None:
            return validate_data(self, X, reset=reset, **numeric)
        validate_data(self, X, reset=reset, skip_check_array=True)
        transform = self.preprocessor_.fit_transform if reset else self.preprocessor_.transform
        return check_array(transform(X), **numeric)


def _label_indices(Y: Any, n_rows: int) -> tuple[list[NDArray[Any]], Indices]:
    """Each label's values, and Y as indices into them."""
    table = pd.DataFrame(Y.toarray() if sparse.issparse(Y) else Y)
    if len(table) != n_rows or table.shape[1] == 0:
        raise InputError(f"X has {n_rows} rows, and Y has {len(table)} by {table.shape[1]} labels.")
    classes, indices = [], []
    for name, column in table.items():
        if missing := int(column.isna().sum()):
            raise InputError(f"Label {name!r} is missing in {missing} rows; training needs it all.")
        try:
            values, index = np.unique(column.infer_objects().to_numpy(), return_inverse=True)
        except TypeError:
            raise InputError(f"Label {name!r} mixes numbers and text.") from None
        try:
            check_classification_targets(values[index])
        except ValueError as error:
            raise InputError(f"Label {name!r} does not hold classes. {error}") from None
        classes.append(values)
        indices.append(index)
    return classes, np.column_stack(indices)


def _checked_order(order: Sequence[int] | None, n_labels: int) -> Indices:
    if order is None:
        return np.arange(n_labels)
    rule = f"order must hold each of the columns 0 to {n_labels - 1} once"
    if np.ndim(order) != 1 or not all(isinstance(column, Integral) for column in order):
        raise InputError(f"{rule}, not {order!r}.")
    times = Counter(map(int, order))
    for column in (*times, *range(n_labels)):
        if not 0 <= column < n_labels:
            raise InputError(f"{rule}; there is no column {column}.")
        if times[column] != 1:
            raise InputError(f"{rule}; {column} is {'repeated' if times[column] else 'missing'}.")
    return np.array(order, dtype=np.intp)
