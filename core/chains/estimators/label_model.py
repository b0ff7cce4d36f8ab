"""What the estimators share: reading X and Y, fitting links, and answering in Y's own values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import logit
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.utils import _safe_indexing, get_tags, indexable
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from core.chains.chain_tree import ChainLabels
from core.chains.checking import compile_chain, recompile_chain
from core.chains.coding import Coding, Floats, Indices, Matrix
from core.chains.compiled import CompiledChain
from core.chains.estimators.blind_links import warn_of_blind_links
from core.chains.estimators.frames import (
    as_pandas,
    categories_of,
    checked_frame,
    for_transformers,
    in_order,
    wants_frame,
    with_categories,
)
from core.chains.estimators.label_values import LabelValues
from core.chains.estimators.link_fit import fit_links, fitted_link
from core.chains.estimators.parameters import check_probabilities
from core.chains.estimators.rows import check_takes_columns, is_vectoriser
from core.chains.estimators.structures import Structure
from core.chains.estimators.targets import label_indices, label_table, plain_labels
from core.chains.estimators.weights import check_weighable, checked_weights, weight_arguments
from core.chains.estimators.words import Words, as_cells, text_columns
from core.chains.prepared import ChainRows
from core.errors import InputError
from core.progress import Progress
from core.stored.estimators import upgraded


@dataclass(frozen=True)
class Training:
    """The training rows: `classes` has each label's values, and `values` is Y as their indices."""

    features: Matrix
    classes: list[NDArray[Any]]
    values: Indices
    weights: Floats | None
    names: list[str] | None
    one_column: bool


class ClassesByLabel(list[NDArray[Any]]):
    """Each label's values: a list, as in scikit-learn's own chain, that can pass for an array.

    `cross_val_predict` reads the `shape` of `classes_`, and scikit-learn's checks index it by rows
    of value indices.
    """

    def __getitem__(self, index: Any) -> Any:
        if np.ndim(index) != 2:
            return super().__getitem__(index)
        return np.column_stack([values[at] for values, at in zip(self, index.T, strict=True)])

    @property
    def shape(self) -> tuple[int]:
        return (len(self),)


class LabelModel(ClassifierMixin, MetaEstimatorMixin, BaseEstimator):
    """The base of the estimators. Inside it, labels are in chain order and values are indices.

    Its attributes are parameters, fitted models and plain data, so that a pickle names no inner
    class. All else is a cached property, which is left out of a pickle and made again on first use.
    """

    preprocessor_: Any
    _categories: Mapping[Any, list[Any]]
    # Under scikit-learn's metadata routing, weights reach the fit without being asked for.
    __metadata_request__fit: ClassVar = {"sample_weight": True}

    @property
    def classes_(self) -> Any:
        check_is_fitted(self, "_classes")
        return self._classes[0] if self._one_column else ClassesByLabel(self._classes)

    def predict_proba(self, X: Any) -> Any:
        """Each label's own probabilities for the rows `X`. Rounding them need not give `predict`.

        If no label has more than two values, it returns the (n_rows, n_labels) probabilities that
        they are on, which is the later value in sort order; otherwise a list with an
        (n_rows, n_values) array for each label.
        """
        return self._as_proba(self._marginals(X))

    def predict_log_proba(self, X: Any) -> Any:
        """The logarithms of `predict_proba(X)`, in the same form."""
        found = self.predict_proba(X)
        with np.errstate(divide="ignore"):
            return list(map(np.log, found)) if isinstance(found, list) else np.log(found)

    def decision_function(self, X: Any) -> Any:
        """The log odds of `predict_proba(X)`, in the same form, and never infinite.

        If y was a single two-valued label, the shape is (n_rows,), as scikit-learn expects.
        """

        def log_odds(shares: Floats) -> Any:
            return logit(shares.clip(np.finfo(float).tiny, 1 - np.finfo(float).epsneg))

        found = self.predict_proba(X)
        if isinstance(found, list):
            return list(map(log_odds, found))
        return log_odds(found[:, 1] if self._one_column and found.shape[1] == 2 else found)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of the rows `X` whose labels all equal `y`, weighted by `sample_weight`."""
        labels = labels_of(self)
        found = labels.as_leaves(self.predict(X))
        truth = labels.as_leaves(y)
        if len(found) != len(truth):
            raise InputError(f"X has {len(found)} rows, and Y has {len(truth)}.")
        return float(np.average((found == truth).all(axis=1), weights=sample_weight))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        tags.classifier_tags.multi_label = True
        tags.input_tags.sparse = self._input_tags().sparse
        tags.input_tags.allow_nan = self._input_tags().allow_nan
        return tags

    def __getstate__(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in vars(self).items()
            if not isinstance(getattr(type(self), name, None), cached_property)
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(upgraded(state))

    @cached_property
    def _compiled(self) -> CompiledChain:
        raise NotImplementedError

    def _input_tags(self) -> Any:
        return get_tags(self.estimator).input_tags

    def _marginals(self, X: Any) -> list[Floats]:
        """For each level, (rows, values) probabilities."""
        raise NotImplementedError

    def _read(self, X: Any, Y: Any, sample_weight: Any = None) -> Training:
        """Check the training rows, and fit the preprocessor to them."""
        X = for_transformers(X)
        Y = plain_labels(Y)
        check_probabilities(self.estimator)
        check_takes_columns(self.estimator, X if self._new_preprocessor(X) is None else None)
        table = label_table(Y)
        one_column = len(getattr(Y, "shape", None) or np.asarray(Y, dtype=object).shape) == 1
        names = list(map(str, Y.columns)) if isinstance(Y, pd.DataFrame) else None
        weights = None
        if sample_weight is not None:
            check_weighable(self.estimator)
            weights = checked_weights(sample_weight, len(table))
            # A row of weight 0 is as if absent: a value that only it has is no class.
            kept = np.flatnonzero(weights)
            if len(kept) < len(weights):
                X, Y = (_safe_indexing(part, kept) for part in indexable(X, Y))
                table, weights = table.iloc[kept], weights[kept]
        features = self._features(X, Y, weights, reset=True)
        classes, values = label_indices(table, features.shape[0])
        return Training(features, classes, values, weights, names, one_column)

    def _fit_links(
        self,
        training: Training,
        structure: Structure,
        progress: Progress,
        *,
        undirected: bool = False,
    ) -> None:
        features, classes = training.features, training.classes
        estimator = self.estimator  # so that another process is not sent the whole chain
        weighted = weight_arguments(self.estimator, training.weights)
        order = np.array(list(structure))
        self._take_labels(classes, order, training.names, one_column=training.one_column)
        taken = list(features.columns) if isinstance(features, pd.DataFrame) else []
        coding = self._choose_coding(features.shape[1], taken=taken)
        values = training.values[:, order]
        seen = self._columns_seen(coding, structure)

        def fit(level: int) -> Any:
            if coding.arities[level] == 1:
                return None
            given = coding.augment(features, values, seen[level])
            own = classes[order[level]]
            return fitted_link(estimator, given, own, values[:, level], **weighted)

        self.estimators_ = fit_links(fit, len(order), self.n_jobs, progress)
        self._compiled = compile_chain(
            self.estimators_, coding, features.shape[1], seen, (features, values), undirected
        )
        self._readable = list(self._compiled.known)
        warn_of_blind_links(self.estimators_, coding, features, seen)

    def _rebuild(
        self,
        models: list[Any],
        readable: list[bool],
        structure: Structure,
        *,
        undirected: bool = False,
    ) -> CompiledChain:
        """What `_fit_links` made of these models, for an estimator that was unpickled."""
        coding = Coding(self._named_values(), as_numbers=self._labels_as_numbers)
        coding.names = self._label_columns  # the links know their columns by these names
        seen = self._columns_seen(coding, structure)
        return recompile_chain(models, coding, self._n_link_features, seen, readable, undirected)

    def _take_labels(
        self,
        classes: list[NDArray[Any]],
        order: Indices,
        names: list[str] | None,
        *,
        one_column: bool = False,
    ) -> None:
        self._classes = classes
        self._order = order
        self._label_names = names
        self._one_column = one_column

    @property
    def _chain_labels(self) -> ChainLabels:
        values = [self._classes[column].tolist() for column in self._order]
        return ChainLabels(self._label_names, self._order.tolist(), values)

    def _named_values(self) -> list[tuple[str, list[Any]]]:
        names, order, values = self._chain_labels
        titles = [names[column] if names else f"y{column}" for column in order]
        return list(zip(titles, values, strict=True))

    def _choose_coding(
        self, n_features: int, *, as_numbers: bool = False, taken: Sequence[str] = ()
    ) -> Coding:
        """Decide which columns stand for the earlier labels in a link's input."""
        coding = Coding(self._named_values(), as_numbers=as_numbers, taken=taken)
        self._n_link_features = n_features
        self._labels_as_numbers = as_numbers
        self._label_columns = coding.names
        return coding

    def _columns_seen(self, coding: Coding, structure: Structure) -> list[Indices]:
        """For each link, the columns that stand for its parents."""
        levels = np.argsort(self._order)
        return [coding.columns(levels[list(parents)]) for parents in structure.values()]

    def _as_proba(self, shares: list[Floats]) -> Any:
        """From each level's (rows, values) probabilities to scikit-learn's forms."""
        levels = np.argsort(self._order)
        positive = labels_of(self).positive
        if self._one_column:
            return shares[0]
        if positive is None:
            return [shares[level] for level in levels]
        return np.stack([shares[n][:, positive[n] :].sum(axis=1) for n in levels], axis=1)

    def _new_preprocessor(self, X: Any) -> Any:
        texts = text_columns(X)
        if self.preprocessor is None:
            return Words(texts, dense=not self._input_tags().sparse) if texts else None
        if texts and getattr(X, "ndim", 1) == 2 and is_vectoriser(self.preprocessor):
            raise InputError(
                f"This preprocessor takes a list of texts, and X is a table. Give X[:, {texts[0]}]."
            )
        return clone(self.preprocessor)

    def _features(
        self, X: Any, Y: Any = None, weights: Floats | None = None, *, reset: bool = False
    ) -> Matrix:
        """X as the links take it. With `reset`, as in a fit, the preprocessor is fitted first."""
        if reset:
            self.preprocessor_ = self._new_preprocessor(X)
        X = as_pandas(X) if self.preprocessor_ is None else for_transformers(X)
        if not reset and hasattr(self, "feature_names_in_"):
            X = in_order(X, list(self.feature_names_in_))
        if isinstance(self.preprocessor_, Words):
            X = as_cells(X, None if reset else self.n_features_in_)
        given = X
        if self.preprocessor_ is not None:
            validate_data(self, X, reset=reset, skip_check_array=True)
            if reset:
                weighted = weight_arguments(self.preprocessor_, weights)
                given = as_pandas(self.preprocessor_.fit_transform(X, Y, **weighted))
            else:
                given = as_pandas(self.preprocessor_.transform(X))
        if reset:
            self._keeps_frame = wants_frame(self.estimator, given)
            self._categories = categories_of(given)
        if not self._keeps_frame:
            # NaN passes: the base model may well accept it.
            numeric = {"accept_sparse": "csr", "dtype": np.float64, "ensure_all_finite": False}
            if self.preprocessor_ is not None:
                return check_array(given, **numeric)
            return validate_data(self, X, reset=reset, **numeric)
        if self.preprocessor_ is None:
            if not isinstance(X, pd.DataFrame):
                X = X.toarray() if sparse.issparse(X) else X
                X = pd.DataFrame(X, columns=self.feature_names_in_)
            given = validate_data(self, X, reset=reset, skip_check_array=True)
        return with_categories(checked_frame(given), self._categories)


def rows_of(model: LabelModel, X: Any) -> ChainRows:
    """The rows `X`, preprocessed by a fitted estimator and ready for its links."""
    check_is_fitted(model, "_readable")
    return ChainRows(model._compiled, model._chain_labels, model._features(X))


def labels_of(model: LabelModel) -> LabelValues:
    """A fitted estimator's translation between rows of Y and leaves."""
    check_is_fitted(model, "_classes")
    return LabelValues(model._classes, model._label_names, model._order, model._one_column)
