"""Message passing on thin chains, against enumeration through scikit-learn's own links."""

from itertools import product

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

from core import ProbabilisticClassifierChain as Chain
from core import audit, h_star, search
from core.chains.batch import conditional, many_leaves

STRUCTURES = ["markov", "markov:2", "tree:random", "graph:random:2", "none"]
MODELS = [LogisticRegression(), GaussianNB(var_smoothing=0.1), KNeighborsClassifier(7)]


class Thin:
    """A random thin chain, and for each row every label set with its probability."""

    def __init__(self, seed):
        chance = np.random.default_rng(seed)
        self.arities = [2, *chance.choice([1, 2, 2, 2, 3], 5), 2]
        X = chance.normal(size=(120, 2))
        Y = np.column_stack([chance.integers(arity, size=120) for arity in self.arities])
        Y[:, -1] = Y[:, 0] ^ (chance.random(120) < 0.2)
        model = MODELS[seed % len(MODELS)]
        structure = STRUCTURES[seed % len(STRUCTURES)]
        self.chain = Chain(model, structure=structure, order="random", random_state=seed).fit(X, Y)
        self.X = X[:4]
        self.sets = np.array(list(product(*map(range, self.arities))))
        self.joints = np.array([self.joint(row) for row in self.X])
        self.given = np.where(chance.random((4, 7)) < 0.25, Y[:4], np.nan)

    def joint(self, row):
        found = np.ones(len(self.sets))
        order = self.chain.order_.tolist()
        for label, link in zip(order, self.chain.estimators_, strict=True):
            if link is not None:
                parents = sorted(self.chain.parents_[label], key=order.index)
                inputs = [np.tile(row, (len(found), 1)), *map(self.columns, parents)]
                shares = link.predict_proba(np.hstack(inputs))
                found *= shares[np.arange(len(found)), self.sets[:, label]]
        return found

    def columns(self, label):
        one_hot = np.eye(self.arities[label])[self.sets[:, label]]
        return one_hot if self.arities[label] > 2 else one_hot[:, 1:]

    def questions(self):
        """Each is the keywords for the chain, and the joints of the label sets that fit."""
        known = (np.isnan(self.given[:, None]) | (self.given[:, None] == self.sets)).all(axis=2)
        ruled = self.sets[:, 0] + self.sets[:, 6] == 1
        rules = ["y0 or y6", "not (y0 and y6)"]
        yield {}, self.joints
        yield {"given": self.given}, self.joints * known
        yield {"rules": rules}, self.joints * ruled
        yield {"given": self.given, "rules": rules}, self.joints * known * ruled


@pytest.fixture(scope="module", params=range(15))
def thin(request):
    return Thin(request.param)


def test_the_mode_is_that_of_enumeration_and_needs_no_budget(thin):
    thin.chain.set_params(max_nodes=1)
    for asked, joints in thin.questions():
        found = thin.chain.infer(thin.X, **asked)
        assert found.probability == pytest.approx(joints.max(axis=1), rel=1e-9)
        assert found.proven_optimal.tolist() == joints.any(axis=1).tolist()
        for row in np.flatnonzero(joints.any(axis=1)):
            [own] = joints[row, (thin.sets == found.labels[row]).all(axis=1)]
            assert own == pytest.approx(joints[row].max(), rel=1e-9)


@pytest.mark.filterwarnings("ignore:Nothing fits")
def test_the_marginals_are_those_of_enumeration(thin, monkeypatch):
    monkeypatch.setattr(many_leaves, "exact_up_to", lambda _: 9)  # too few to read every leaf
    monkeypatch.setattr(conditional, "_enumerated", lambda *_: None)
    for asked, joints in thin.questions():
        found = thin.chain.predict_proba(thin.X, **asked)
        for row, label in product(np.flatnonzero(joints.any(axis=1)), range(7)):
            wanted = joints[row, thin.sets[:, label] == 1].sum() / joints[row].sum()
            own = found[label][row, 1:2].sum() if isinstance(found, list) else found[row, label]
            assert own == pytest.approx(wanted, abs=1e-9)


@pytest.mark.parametrize("asked", [{}, {"given": {0: 1}, "rules": "y0 -> y6"}])
def test_h_star_and_the_states_agree_with_the_subtrees(thin, asked):
    tree = thin.chain.tree(thin.X[0], **asked)

    def below(prefix):
        if tree.is_leaf(prefix):
            return np.ones(1)
        edges = enumerate(tree.probabilities(prefix))
        return np.concatenate([edge * below((*prefix, value)) for value, edge in edges])

    for level in (0, 2, 5):
        futures = {}
        for prefix in product(*map(range, tree.arities[:level])):
            products = below(prefix)
            assert h_star(tree, prefix) == pytest.approx(products.max(), rel=1e-9)
            assert futures.setdefault(tree.state(prefix), products) == pytest.approx(products)
    for method in ("viterbi", "graph:h_l:2"):
        assert search(tree, method).probability == pytest.approx(below(()).max(), rel=1e-9)


@pytest.fixture(scope="module")
def long_chain():
    chance = np.random.default_rng(0)
    X = chance.normal(size=(200, 2))
    Y = (chance.random((200, 150)) < 0.35).cumsum(axis=1) % 2
    return Chain(LogisticRegression(), structure="markov").fit(X, Y), X[:3]


def test_a_markov_chain_of_150_labels_is_exact(long_chain):
    chain, X = long_chain
    found = chain.infer(X)
    assert found.proven_optimal.all()
    for row, shares, probability in zip(X, chain.predict_proba(X), found.probability, strict=True):
        summed = best = chain.estimators_[0].predict_proba([row])[0]
        for link, share in zip(chain.estimators_[1:], shares[1:], strict=True):
            step = link.predict_proba([[*row, 0], [*row, 1]])
            summed = summed @ step
            best = (best[:, None] * step).max(axis=0)
            assert share == pytest.approx(summed[1], abs=1e-9)
        assert probability == pytest.approx(best.max(), rel=1e-9, abs=0)
        assert h_star(chain.tree(row), ()) == pytest.approx(best.max(), rel=1e-9, abs=0)


def test_viterbi_visits_two_nodes_on_each_level_of_a_markov_chain(long_chain):
    chain, X = long_chain
    result = search(chain.tree(X[0]), "viterbi")
    assert result.nodes == 1 + 2 * 149 + 1
    assert list(result.labels) == chain.predict(X[:1])[0].tolist()


def test_the_audit_of_a_long_markov_chain_knows_h_star(long_chain):
    chain, X = long_chain
    report = audit(chain.tree(X[0]), "0.5 * h_nl(1)", max_nodes=600)
    assert report.checks[0].prefix == ()
    assert report.checks[0].h_star == pytest.approx(chain.infer(X[:1]).probability[0], abs=0)
    assert not report.unsolved


def test_each_link_of_a_markov_chain_sees_the_labels_just_before_it():
    Y = np.random.default_rng(0).integers(2, size=(30, 4))
    chain = Chain(GaussianNB(), structure="markov:2", order=[3, 1, 0, 2]).fit(Y * 0.5, Y)
    assert chain.parents_ == {3: (), 1: (3,), 0: (3, 1), 2: (1, 0)}
    with pytest.raises(ValueError, match="markov:K"):
        chain.set_params(structure="markov:0").fit(Y, Y)


def test_a_full_chain_has_no_two_nodes_of_one_state():
    Y = np.random.default_rng(0).integers(2, size=(30, 4))
    tree = Chain(GaussianNB()).fit(Y * 0.5, Y).tree(Y[0])
    assert len({tree.state(prefix) for prefix in product((0, 1), repeat=3)}) == 8
