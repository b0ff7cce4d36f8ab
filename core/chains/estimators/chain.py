"""The probabilistic classifier chain, as a scikit-learn estimator."""

import math
import warnings
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from core.catalogue import Catalogue
from core.chains.batch.distribution import ranked_leaves
from core.chains.batch.many_leaves import log_joint
from core.chains.checking import compile_chain
from core.chains.coding import Floats, Indices, take
from core.chains.compiled import CompiledChain
from core.chains.estimators.adoption import check_adoptable
from core.chains.estimators.answering import ConstrainedRows, Inference, warn_of_unanswered
from core.chains.estimators.blind_links import warn_of_blind_links
from core.chains.estimators.constraints import Constraints, Spellings
from core.chains.estimators.label_model import LabelModel, Training, labels_of, rows_of
from core.chains.estimators.parameters import Seed, check_probabilities, seed_of
from core.chains.estimators.rows import as_one_row
from core.chains.estimators.structure_names import check_names
from core.chains.estimators.structures import (
    Designer,
    Structure,
    Trial,
    by_position,
    check_columns,
)
from core.errors import InputError, check_choice, check_count
from core.progress import Progress, silent
from core.rules.language import Rules
from core.searching.budget import MAX_NODES, Budget
from core.searching.method import Method
from core.searching.tree import BaseTree


class ProbabilisticClassifierChain(LabelModel):
    """One classifier per label, each given the features and the labels before it.

    The classifiers are called links. The product of their probabilities is the probability of a
    whole label set, and `predict` searches for the most probable one.

    Parameters
    ----------
    estimator : classifier with `predict_proba`
        Cloned for each link.
    order : sequence of int or str, optional
        The labels in chain order, by column or, if Y is a DataFrame, by name; by default, as they
        stand. Or how to choose it: "random", "easiest", "dependence", or "search", which tries
        `order_steps` swaps.
    structure : str or dict
        Which earlier labels a link sees: "full"; "none", which is binary relevance; "markov" or
        "markov:K", the K labels before it; "tree:BY" or "graph:BY:K", with BY "marginal",
        "conditional" or "random"; or each label's parents.
    loss : "subset", "hamming" or "f1"
        What `predict` aims at: the most probable label set, the fewest wrong labels, or the highest
        expected F1.
    preprocessor : transformer, optional
        For imputing, scaling or turning texts into features. It is fitted once, on the training
        rows, and never sees the labels that are passed on to later links.
    method : str or Method, optional
        How `predict` searches, such as "beam:3". By default it is exact. Only for "subset".
    max_nodes : int
        How many nodes `predict` and `top_k` may visit for one row.
    order_steps : int
        How many swaps `order="search"` tries.
    random_state : int, RandomState or None
        For random orders and structures, and for methods that draw at random.
    n_jobs : int, optional
        How many links are fitted at once, as in scikit-learn. -1 uses all cores.

    Attributes
    ----------
    classes_ : list of arrays
        Each label's values, in column order; for a one-dimensional Y, just the one array.
    order_ : array of shape (n_labels,)
        The labels' columns, in chain order.
    order_trials_ : list
        Each `order` that `order="search"` tried, with its `score`.
    parents_ : dict
        For each label's column, the columns of the labels that its link sees.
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

    __module__ = "core"  # the name that a pickle gives it

    def __init__(
        self,
        estimator: Any,
        *,
        order: Sequence[int | str] | str | None = None,
        structure: str | Mapping[Any, Sequence[int | str]] = "full",
        loss: str = "subset",
        preprocessor: Any = None,
        method: str | Method | None = None,
        max_nodes: int = MAX_NODES,
        order_steps: int = 20,
        random_state: Seed = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.estimator = estimator
        self.order = order
        self.structure = structure
        self.loss = loss
        self.order_steps = order_steps
        self.random_state = random_state
        self.preprocessor = preprocessor
        self.method = method
        self.max_nodes = max_nodes
        self.n_jobs = n_jobs

    @property
    def order_(self) -> Indices:
        check_is_fitted(self, "_readable")
        return self._order

    @property
    def order_trials_(self) -> list[Trial]:
        check_is_fitted(self, "_order_trials")
        return [Trial(order, score) for order, score in self._order_trials]

    @cached_property
    def _compiled(self) -> CompiledChain:
        return self._rebuild(self.estimators_, self._readable, self.parents_)

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit to the features `X` and the labels `y`, which has a column of classes for each label.

        `sample_weight` has a weight for each row. A weight of 2 counts as that row twice.
        """
        return self._fit(X, y, silent, sample_weight)

    def _fit(self, X: Any, Y: Any, progress: Progress, sample_weight: Any = None) -> Self:
        self._check_parameters()
        training = self._read(X, Y, sample_weight)
        designer = self._designer(training, progress)
        order = by_position(self.order, training.names)
        structure = by_position(self.structure, training.names)
        check_columns(order, structure, len(training.classes), training.names)
        self.parents_ = designer.design(order, structure, self.order_steps)
        self._order_trials = [(trial.order, trial.score) for trial in designer.trials]
        self._fit_links(training, self.parents_, progress)
        self._f1_positive()  # it refuses labels that have no F1
        return self

    def _designer(self, training: Training, progress: Progress) -> Designer:
        """What chooses the order and the structure. It tries some out by fitting other chains."""
        predict = partial(self._try_structure, training, progress)
        return Designer(training.values, training.weights, predict, seed_of(self.random_state))

    def _try_structure(
        self,
        training: Training,
        progress: Progress,
        structure: Structure,
        rest: Indices,
        held: Indices,
    ) -> Indices:
        """The value indices that a chain of this structure, fitted to `rest`, gives for `held`."""
        classes = training.classes
        Y: Any = pd.DataFrame({n: each[training.values[rest, n]] for n, each in enumerate(classes)})
        Y = Y.set_axis(training.names, axis=1) if training.names else Y.to_numpy(object)
        trial = type(self)(
            self.estimator, order=list(structure), structure=structure, n_jobs=self.n_jobs
        )
        trial._fit(
            take(training.features, rest),
            Y,
            lambda *_: progress(0, "Trying orders and structures"),
            None if training.weights is None else training.weights[rest],
        )
        found = trial.infer(take(training.features, held)).labels
        return np.column_stack(
            [each.searchsorted(found[:, n].astype(each.dtype)) for n, each in enumerate(classes)]
        )

    @classmethod
    def from_sklearn(cls, chain: Any) -> Self:
        """Adopt `chain`, a fitted `sklearn.multioutput.ClassifierChain`, without refitting it."""
        check_adoptable(chain)
        order = np.array(chain.order_, dtype=np.intp)
        self = cls(chain.estimator, order=order.tolist())
        self._check_parameters()
        self.preprocessor_ = None
        self._keeps_frame = False
        self.n_features_in_ = chain.n_features_in_
        if hasattr(chain, "feature_names_in_"):
            self.feature_names_in_ = chain.feature_names_in_
        classes = [chain.estimators_[level].classes_ for level in np.argsort(order)]
        self._take_labels(classes, order, None)
        coding = self._choose_coding(self.n_features_in_, as_numbers=True)
        self.estimators_ = [link if len(link.classes_) > 1 else None for link in chain.estimators_]
        self.parents_ = {int(label): tuple(order[:at].tolist()) for at, label in enumerate(order)}
        seen = [np.arange(level) for level in range(len(order))]
        self._compiled = compile_chain(self.estimators_, coding, self.n_features_in_, seen)
        self._readable = list(self._compiled.known)
        warn_of_blind_links(self.estimators_, coding, np.ones((1, self.n_features_in_)), seen)
        return self

    def tree(self, row: Any, *, given: Any = None, rules: Rules = None) -> BaseTree:
        """The probability tree of one row, for `search`, `audit` and `explorer.show`.

        The `row` may be `X[i]`, `X[i:i + 1]` or `X.iloc[i]`, or a text if X held texts. `given` and
        `rules` are as for `predict`. They set each edge to 0 below which no label set fits, and
        leave the other edges as they are.
        """
        check_is_fitted(self, "_readable")
        rows = rows_of(self, as_one_row(row, self))
        if len(rows) != 1:
            raise InputError(f"A tree belongs to one row, and this is {len(rows)} rows.")
        constraints = Constraints.of(rows.labels, 1, given, rules)
        if constraints.unfit:
            raise InputError(constraints.unfit[0])
        return ConstrainedRows(rows, constraints).tree(0)

    def predict(self, X: Any, *, given: Any = None, rules: Rules = None) -> NDArray[Any]:
        """Each row's best labels for `loss`, of shape (n_rows, n_labels), in Y's own values.

        Parameters
        ----------
        X : array, sparse matrix or DataFrame of shape (n_rows, n_features)
            The rows, in the form that `fit` was given.
        given : dict, or array or DataFrame of shape (n_rows, n_labels), optional
            Labels that are known. A dict, by name or by column, holds for all rows. An array has
            NaN or None where a label is unknown.
        rules : list of str, optional
            What every answer must meet, such as "count >= 1", "puppy -> dog" or
            "not (rain and snow)". A row that nothing fits gets NaN or None, with a warning.

        Examples
        --------
        >>> from sklearn.linear_model import LogisticRegression
        >>> chain = ProbabilisticClassifierChain(LogisticRegression())
        >>> chain = chain.fit([[-3], [-1], [3]], [[0, 0], [1, 0], [1, 1]])
        >>> chain.predict([[4]]).tolist()
        [[1, 1]]
        >>> chain.predict([[4]], given={1: 0}, rules=["count >= 1"]).tolist()
        [[1, 0]]
        """
        return self._infer_or_warn(X, given, rules).labels

    def infer(self, X: Any, *, given: Any = None, rules: Rules = None) -> Inference:
        """Like `predict`, but also gives each answer's probability and whether it is proven best.

        `X`, `given` and `rules` are as for `predict`. The result has `labels`, `probability`,
        `log_probability`, `proven_optimal` and `unanswered`. The probability is that of the whole
        label set, the known labels included.
        """
        return self._infer(X, given, rules)[0]

    def predict_proba(self, X: Any, *, given: Any = None, rules: Rules = None) -> Any:
        """Each label's own probabilities. `X`, `given` and `rules` are as for `predict`.

        If no label has more than two values, it returns the (n_rows, n_labels) probabilities that
        they are on, which is the later value in sort order; otherwise a list with an
        (n_rows, n_values) array for each label. They are conditional on `given` and `rules`. They
        are exact on small trees and thin structures, and else estimated from seeded draws. A row
        whose estimate does not settle gets NaN, with a warning. Rounding them need not give
        `predict`.
        """
        shares, unanswered = self._constrained(X, given, rules).marginals(
            seed_of(self.random_state)
        )
        warn_of_unanswered(unanswered, len(shares[0]), 3)
        found = self._as_proba(shares)
        if isinstance(found, np.ndarray):
            found[list(unanswered)] = np.nan  # a constant label's too
        return found

    def label_set_proba(self, X: Any, y: Any) -> Floats:
        """The probability of each row of `y`, given that of `X`; 0 if training lacked a value."""
        rows = rows_of(self, X)
        return np.exp(log_joint(rows.compiled, rows.blocks(), labels_of(self).as_leaves(y)))

    def top_k(
        self, row: Any, k: int, *, given: Any = None, rules: Rules = None
    ) -> list[tuple[tuple[Any, ...], float]]:
        """The `k` most probable label sets of a `row`, as (labels, probability), best first.

        `row`, `given` and `rules` are as for `tree`. The search is exact, whatever `method` and
        `loss` are.
        """
        tree = self.tree(row, given=given, rules=rules)
        found, whole = ranked_leaves(tree, check_count("k", k, 1), self.max_nodes)
        if not whole:
            message = f"max_nodes={self.max_nodes:,} sufficed for only {len(found)} label sets."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return [(tree.labels(leaf.prefix), math.exp(leaf.log_g)) for leaf in found]

    def _f1_positive(self) -> list[int] | None:
        """If the loss is F1: for each level, the index of the value that counts as on."""
        if self.loss != "f1":
            return None
        positive = labels_of(self).positive
        if positive is None:
            raise InputError("F1 needs labels of two values, and one of these has more.")
        return positive

    def _marginals(self, X: Any) -> list[Floats]:
        return self._constrained(X).marginals(seed_of(self.random_state))[0]

    def _constrained(
        self, X: Any, given: Any = None, rules: Rules = None, spellings: Spellings = ()
    ) -> ConstrainedRows:
        rows = rows_of(self, X)
        return ConstrainedRows(
            rows, Constraints.of(rows.labels, len(rows), given, rules, spellings)
        )

    def _infer_or_warn(self, X: Any, given: Any = None, rules: Rules = None) -> Inference:
        found, cut_short = self._infer(X, given, rules)
        if cut_short:
            message = (
                f"{cut_short} of {len(found.labels)} rows ran out of budget (max_nodes="
                f"{self.max_nodes:,}), so their answers are not proven to be the most probable."
            )
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        warn_of_unanswered(found.unanswered, len(found.labels), 4)
        return found

    def _infer(
        self,
        X: Any,
        given: Any,
        rules: Rules,
        progress: Progress = silent,
        spellings: Spellings = (),
    ) -> tuple[Inference, int]:
        """What `infer` returns, and how many rows ran out of budget."""
        check_is_fitted(self, "_readable")
        self._check_parameters()
        rows = self._constrained(X, given, rules, spellings)
        if self.loss != "subset":
            if self.method is not None:
                message = f'method has no effect with loss="{self.loss}", which needs no search.'
                warnings.warn(message, stacklevel=3)
            outcome = rows.best_for_loss(self._f1_positive(), seed_of(self.random_state))
        elif self.method is None:
            outcome = rows.most_probable(self.max_nodes, progress)
        else:
            method = Catalogue().method(self.method)
            outcome = rows.searched(method, self.max_nodes, seed_of(self.random_state))
        found, unanswered = outcome.answers, outcome.unanswered
        found.proven[list(unanswered)] = False
        labels = labels_of(self).with_gaps(found.best, list(unanswered))
        logs = found.log_best
        return Inference(labels, np.exp(logs), logs, found.proven, unanswered), outcome.cut_short

    def _check_parameters(self) -> None:
        check_probabilities(self.estimator)
        check_names(self.order, self.structure)
        check_choice("loss", self.loss, ("subset", "hamming", "f1"))
        check_count("order_steps", self.order_steps, 0)
        Budget(self.max_nodes)
        if self.method is not None:
            Catalogue().method(self.method)


def fit_chain(chain: ProbabilisticClassifierChain, X: Any, Y: Any, progress: Progress) -> None:
    """`fit`, reporting its progress."""
    chain._fit(X, Y, progress)


def infer_rows(
    chain: ProbabilisticClassifierChain,
    X: Any,
    progress: Progress,
    given: Any = None,
    rules: Rules = None,
    spellings: Spellings = (),
) -> Inference:
    """`infer`, reporting its progress. With a data set's `spellings`, rules may use its words."""
    return chain._infer(X, given, rules, progress, spellings)[0]


def designer_of(
    chain: ProbabilisticClassifierChain, X: Any, Y: Any, progress: Progress
) -> Designer:
    """What would choose this chain's order and structure, were it fitted to these rows."""
    return chain._designer(chain._read(X, Y), progress)
