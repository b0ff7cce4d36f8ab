"""Orders, structures, ensembles, Gibbs sampling, and decisions beyond the mode."""

from collections import Counter
from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.sparse.csgraph import minimum_spanning_tree
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, mutual_info_score
from sklearn.multioutput import MultiOutputClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from core import ChainEnsemble, DependencyNetwork, audit, load_dataset
from core import ProbabilisticClassifierChain as Chain
from core.chains.batch import many_leaves
from core.chains.batch.distribution import best_for_f1, every_leaf, most_probable, tree_edges
from core.chains.estimators.dependence import mutual_information, spanning_tree
from core.chains.estimators.label_model import rows_of
from core.fitting.bases import BASES
from core.sources.kinds.data_set import DataSource
from explorer.host.workspace import Workspace
from explorer.pages.chains import family as families
from explorer.pages.chains.family import both_ways
from tests.oracle import random_oracle

LR = LogisticRegression()
CHANCE = np.random.default_rng(0)
X = CHANCE.normal(size=(240, 3))
Y = (
    X @ CHANCE.normal(size=(3, 4)) + CHANCE.normal(size=(240, 1)) + CHANCE.normal(size=(240, 4))
    > 0.5
) * 1
MANY = (X @ CHANCE.normal(size=(3, 30)) / 2 + CHANCE.normal(size=(240, 30)) > 0) * 1
CLASSES = pd.DataFrame(
    {"a": Y[:, 0], "b": np.array(["u", "v", "w"])[Y[:, 1] + Y[:, 2]], "c": Y[:, 3] * 5}
)


def f1(a, b):
    return 2 * np.dot(a, b) / (sum(a) + sum(b)) if sum(a) + sum(b) else 1


def joint(chain, row):
    """From each link's own predict_proba, given just its parents."""
    found = {}
    for labels in product((0, 1), repeat=Y.shape[1]):
        found[labels] = 1
        for link, (label, parents) in zip(chain.estimators_, chain.parents_.items(), strict=True):
            seen = [labels[parent] for parent in chain.order_ if parent in parents]
            found[labels] *= link.predict_proba([[*row, *seen]])[0, labels[label]]
    return found


def test_xor_gives_the_slides_four_figures():
    table = families.xor()
    assert (table[["hamming", "exact"]] / 100).round(2).to_numpy().tolist() == [[0.83, 0.5], [1, 1]]
    assert np.round(table["xor"][1]).tolist() == [0, 1, 1, 0]


@pytest.mark.parametrize("seed", range(30))
def test_top_k_marginals_and_the_f1_decision_equal_brute_force_on_random_trees(seed):
    oracle = random_oracle(seed, arities=(2,) if seed % 3 else (1, 2, 3))
    tree, g = oracle.table_tree(), {leaf: float(oracle.g[leaf]) for leaf in oracle.leaves}
    best = most_probable(tree, 5, 10_000)
    assert [g[node.prefix] for node in best] == pytest.approx(sorted(g.values(), reverse=True)[:5])
    leaves = every_leaf(tree_edges(tree), np.zeros(1, int), tree.depth)
    for level, shares in enumerate(leaves.marginals):
        sums = [sum(p for leaf, p in g.items() if leaf[level] == v) for v in range(shares.shape[1])]
        assert shares[0] == pytest.approx(sums)
    if seed % 3:
        expected = {answer: sum(p * f1(answer, leaf) for leaf, p in g.items()) for answer in g}
        chosen = tuple(best_for_f1(leaves.values[0] == 1, leaves.weights[0]) * 1)
        assert expected[chosen] == pytest.approx(max(expected.values()))


@pytest.mark.parametrize(
    "model",
    [LR, BASES["svm"].make(0), RandomForestClassifier(3, random_state=0), KNeighborsClassifier(7)],
    ids=["linear", "rbf", "forest", "unknown"],
)
@pytest.mark.parametrize(
    "structure",
    ["full", "none", "tree:conditional", "graph:random:2", {0: [3], 2: [0, 1]}],
    ids=str,
)
def test_any_structure_is_a_tree_of_its_links_with_the_best_decisions(model, structure):
    chain = Chain(model, order="random", structure=structure, random_state=1).fit(X, Y)
    row, unknown = X[0], isinstance(model, KNeighborsClassifier)
    g = joint(chain, row)
    assert rows_of(chain, [row]).compiled.from_parameters != unknown
    assert audit(chain.tree(row), "h_l(all)").admissible
    assert chain.label_set_proba([row] * 16, list(g)) == pytest.approx(list(g.values()), abs=1e-9)
    assert [p for _, p in chain.top_k(row, 3)] == pytest.approx(
        sorted(g.values(), reverse=True)[:3]
    )
    assert chain.predict_proba([row])[0] == pytest.approx(
        np.array(list(g.values())) @ np.array(list(g))
    )
    gains = {"subset": lambda a, b: a == b, "hamming": lambda a, b: sum(np.equal(a, b)), "f1": f1}
    for loss, gain in gains.items():
        expected = {answer: sum(p * gain(answer, truth) for truth, p in g.items()) for answer in g}
        [chosen] = chain.set_params(loss=loss).predict([row])
        assert expected[tuple(chosen)] == pytest.approx(max(expected.values()))


def test_sampled_marginals_are_close_and_do_not_depend_on_the_other_rows(monkeypatch):
    chain = Chain(LR).fit(X, Y)
    exact = chain.predict_proba(X[:20])
    monkeypatch.setattr(many_leaves, "exact_up_to", lambda quick: 1)
    sampled = chain.predict_proba(X[:20])
    assert 0 < np.abs(sampled - exact).max() < 0.02
    assert (chain.predict_proba(X[7:8]) == sampled[7]).all()


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
def test_binary_relevance_equals_scikit_learns(form):
    ours = Chain(LR, structure="none", order=[2, 0, 1]).fit(form(X), CLASSES)
    alone = [MultiOutputClassifier(LR).fit(form(X), CLASSES[[name]]) for name in CLASSES]
    assert ours.predict(form(X)).T.tolist() == [m.predict(form(X)).ravel().tolist() for m in alone]
    for mine, model in zip(ours.predict_proba(form(X)), alone, strict=True):
        assert mine == pytest.approx(model.predict_proba(form(X))[0])


@pytest.mark.parametrize("model", [LR, GaussianNB()], ids=["linear", "general"])
def test_binary_relevance_is_exact_and_proven_on_any_number_of_labels(model):
    ours, theirs = Chain(model, structure="none", max_nodes=1), MultiOutputClassifier(model)
    found = ours.fit(X, MANY).infer(X)
    assert found.proven_optimal.all()
    assert (found.labels == theirs.fit(X, MANY).predict(X)).all()
    assert ours.predict_proba(X[:9]) == pytest.approx(
        np.array(theirs.predict_proba(X[:9]))[..., 1].T
    )


def test_the_tail_bound_finds_the_best_where_g_alone_runs_out_of_budget():
    chain = Chain(LogisticRegression(C=0.01), max_nodes=300).fit(X, MANY[:, :14])
    assert not rows_of(chain, X[:6]).survey(300).proven.any()
    found = chain.infer(X[:6])
    assert found.proven_optimal.all()
    for row, probability in zip(X, found.probability, strict=False):
        g = every_leaf(tree_edges(chain.tree(row)), np.zeros(1, int), 14).weights[0]
        assert probability == pytest.approx(g.max())
        assert [p for _, p in chain.top_k(row, 2)] == pytest.approx(np.sort(g)[:-3:-1])


def test_mutual_information_and_its_tree_equal_scikit_learns_and_scipys():
    values = np.column_stack([Y, Y[:, 0] + Y[:, 1], np.zeros(240, int)])[:, :5]
    weights = mutual_information(values)
    for a, b in permutations(range(5), 2):
        assert weights[a, b] == pytest.approx(mutual_info_score(values[:, a], values[:, b]))
    total = sum(
        weights[child, parents[0]]
        for child, parents in spanning_tree(weights, 3).items()
        if parents
    )
    assert total == pytest.approx(-minimum_spanning_tree(-weights).sum())


@pytest.mark.parametrize("by", ["marginal", "conditional"])
def test_a_planted_tree_is_recovered(by):
    planted, chance = {3: 0, 1: 3, 4: 3, 2: 4, 5: 0}, np.random.default_rng(1)
    labels = np.zeros((3000, 6), int)
    labels[:, 0] = chance.random(3000) < 0.3
    for child, parent in planted.items():
        labels[:, child] = labels[:, parent] ^ (chance.random(3000) < 0.1)
    chain = Chain(LR, structure=f"tree:{by}").fit(chance.normal(size=(3000, 2)), labels)
    assert chain.parents_ == {0: ()} | {child: (parent,) for child, parent in planted.items()}


def test_the_easiest_label_comes_first():
    labels = np.column_stack([CHANCE.random(240) < 0.5, Y[:, 0], X[:, 0] > 0])
    assert Chain(LR, order="easiest").fit(X, labels).order_.tolist() == [2, 1, 0]


@pytest.mark.parametrize("seed", range(3))
def test_an_order_search_keeps_only_improvements(seed):
    chain = Chain(LR, order="search", order_steps=6, random_state=seed).fit(X, Y)
    first, *rest = trials = chain.order_trials_
    best = max(trials, key=lambda trial: trial.score)
    assert (first.order, len(rest), tuple(chain.order_)) == ((0, 1, 2, 3), 6, best.order)
    assert best.score >= first.score


@pytest.mark.parametrize("order", ["random", "easiest", "dependence", "search"])
@pytest.mark.parametrize(
    "labels", [CLASSES, Y[:, 0], CLASSES.assign(c=1)], ids=["classes", "one", "constant"]
)
def test_every_order_takes_any_labels_and_repeats_with_its_seed(order, labels):
    a, b = (
        Chain(LR, order=order, structure="graph:conditional", order_steps=2).fit(X, labels)
        for _ in "ab"
    )
    assert (a.parents_, a.predict(X).shape) == (b.parents_, labels.shape)
    assert a.score(X, labels) > 0.3


def test_the_four_ways_to_combine_chains():
    ensemble = ChainEnsemble(Chain(LR, order="search", order_steps=8), n_chains=3).fit(X, Y)
    found, weights = [chain.infer(X) for chain in ensemble.chains_], ensemble.scores_
    answers = np.array([each.labels for each in found])
    assert len({tuple(chain.order_) for chain in ensemble.chains_}) == 3
    assert list(weights) == sorted(weights, reverse=True)
    expected = {
        "vote": answers.sum(axis=0) > 1,
        "best": answers[0],
        "most-probable": answers[np.argmax([f.log_probability for f in found], axis=0), range(240)],
        "weighted": np.tensordot(weights, answers, 1) > weights.sum() / 2,
    }
    for combine, labels in expected.items():
        assert (ensemble.set_params(combine=combine).predict(X) == labels).all()


def test_orders_that_give_the_same_tree_vote_once():
    ensemble = ChainEnsemble(Chain(LR, order="search", structure="tree:marginal")).fit(X, Y)
    roots = [chain.order_[0] for chain in ensemble.chains_]
    assert 1 < len(roots) == len(set(roots)) == len(ensemble.scores_)


def test_an_ensemble_warns_of_rows_that_ran_out_of_budget():
    with pytest.warns(ConvergenceWarning, match="of 240 rows"):
        ChainEnsemble(Chain(LR, max_nodes=1), n_chains=2).fit(X, Y).predict(X)


def test_an_ensemble_of_random_orders_votes_on_classes():
    ensemble = ChainEnsemble(Chain(LR), n_chains=5).fit(X, CLASSES)
    votes = np.array([chain.predict(X) for chain in ensemble.chains_])
    assert len({tuple(chain.order_) for chain in ensemble.chains_}) > 1
    for (row, label), value in np.ndenumerate(ensemble.predict(X)):
        counts = Counter(votes[:, row, label])
        assert counts[value] == max(counts.values())


@pytest.mark.parametrize("neighbours", [None, 2])
def test_gibbs_converges_to_the_marginals_of_a_known_joint(neighbours):
    # With pairwise terms only, each label's conditional is exactly what a logistic link can learn.
    states = np.array(list(product((0, 1), (0, 1, 2), (0, 1))))
    a, b, c = states.T
    known = np.exp(1.5 * a * (b == 2) - 1.0 * c * (b == 0) + 1.2 * a * c - 0.7 * a + 0.4 * (b == 1))
    known /= known.sum()
    labels = np.repeat(states, np.round(known * 5000).astype(int), axis=0)
    network = DependencyNetwork(LogisticRegression(C=1e4), n_neighbours=neighbours, n_sweeps=4000)
    found = network.fit(np.zeros((len(labels), 1)), labels).predict_proba([[0]])
    for column, shares in zip(states.T, found, strict=True):
        assert shares[0] == pytest.approx(np.bincount(column, known), abs=0.015)


def test_links_that_are_sure_of_each_other_do_not_trap_the_sampler():
    twins = np.column_stack([X[:, 0] > 0] * 2)
    network = DependencyNetwork(DecisionTreeClassifier(random_state=1), n_sweeps=2, burn_in=0)
    assert network.fit(X, twins).score(X, twins) == 1
    one_of_three = np.eye(3, dtype=int)[X.argmax(axis=1)]
    assert network.fit(X, one_of_three).score(X, one_of_three) == 1


def test_a_network_without_neighbours_is_binary_relevance():
    network = DependencyNetwork(LR, n_neighbours=0, n_sweeps=2).fit(X, Y)
    assert network.predict_proba(X) == pytest.approx(
        Chain(LR, structure="none").fit(X, Y).predict_proba(X)
    )


def test_the_running_marginals_are_of_a_labels_likeliest_class():
    family = families.ChainFamily(
        DataSource("solar-flare"), data := load_dataset("solar-flare"), Workspace()
    )
    network = family.network().set_params(n_sweeps=5)
    last = [shares[-1] for shares in family.gibbs(network, 3).values()]
    assert last == pytest.approx([shares.max() for shares in network.predict_proba(data.X[[3]])])


def test_a_label_set_has_each_orders_own_probability():
    chains = [Chain(LR, order=order).fit(X, Y) for order in ([0, 1, 2, 3], [3, 2, 1, 0])]
    found = both_ways(*(chain.tree(X[0]) for chain in chains))
    joints = [joint(chain, X[0]) for chain in chains]
    assert set(found) == {leaf for g in joints for leaf in sorted(g, key=g.get)[-5:]}
    for leaf, both in found.items():
        assert both == pytest.approx([g[leaf] for g in joints])


def test_the_pages_scores_are_scikit_learns():
    chain = Chain(LR).fit(X, Y)
    expected = f1_score(Y, chain.predict(X), average="samples", zero_division=1)
    assert families.scores(chain, X, Y)["f1"] == pytest.approx(100 * expected)
    likeliest = np.mean([max(joint(chain, x).values()) for x in X[:10]])
    assert families.scores(chain, X[:10], Y[:10])["expected"] == pytest.approx(100 * likeliest)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"order": "best"}, "one of random"),
        ({"structure": "tree"}, "tree:BY"),
        ({"structure": {0: [1], 1: [0]}}, "cycle"),
        ({"structure": {0: [7]}}, "from 0 to 2"),
        ({"structure": {0: [1]}, "order": [0, 1, 2]}, "before one of its parents"),
        ({"loss": "f1"}, "two values"),
        ({"loss": "zero"}, "subset, hamming, f1"),
    ],
)
def test_a_wrong_design_is_explained(options, cause):
    with pytest.raises(ValueError, match=cause):
        Chain(LR, **options).fit(X, CLASSES).predict(X)


def test_solar_flare_has_true_marginals():
    data = load_dataset("solar-flare")
    shares = Chain(LogisticRegression(max_iter=500)).fit(data.X, data.Y).predict_proba(data.X[:5])
    assert [each.shape[1] for each in shares] == [8, 6, 3]
    assert np.sum([each.sum(axis=1) for each in shares]) == pytest.approx(15)
