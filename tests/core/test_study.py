"""The samples, the fits that the app makes of them, and measurements."""

import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression

from core import ProbabilisticClassifierChain, load_dataset, search
from core.annotation.optimum import find_optimum
from core.catalogue import LINEUP
from core.fitting.bases import BASES
from core.fitting.split import add_noise, random_split
from core.searching.budget import Budget
from core.sources.kinds.data_set import DataSource
from core.sources.resources import Resources
from core.sources.survey import greedy_failures, hardest_row, survey_rows
from core.study.measure import measure
from tests.scenes import as_method
from tests.sources import opened


@pytest.fixture(scope="module")
def pixels():
    return opened(DataSource("digit-pixels"))


def test_yeast_has_the_figures_of_the_papers_table_1():
    data = load_dataset("yeast")
    assert (data.X.shape, data.Y.shape) == ((2417, 103), (2417, 14))
    assert data.Y.sum(axis=1).mean() == pytest.approx(4.24, abs=0.005)


def test_solar_flare_is_multi_target_with_one_hot_features():
    data = load_dataset("solar-flare")
    assert [len(set(column)) for column in data.Y.T] == [8, 6, 3]
    assert data.X.shape == (1066, len(data.feature_names))
    zurich = [name.startswith(f"{data.features[0].name}=") for name in data.feature_names]
    assert (len(data.features), sum(zurich), set(data.X[:, zurich].sum(axis=1))) == (10, 6, {1})


def test_the_digit_samples_follow_from_the_images():
    digits = load_digits()
    segments, pixels = load_dataset("digit-segments"), load_dataset("digit-pixels")
    assert np.array_equal(pixels.X.reshape(-1, 4, 8), digits.images[:, :4])
    assert np.array_equal(pixels.Y.reshape(-1, 4, 6), digits.images[:, 4:, 1:7] >= 8)
    # The usual codes of a seven-segment display, with segment a as the lowest bit.
    codes = np.array([0x3F, 0x06, 0x5B, 0x4F, 0x66, 0x6D, 0x7D, 0x07, 0x7F, 0x6F])
    assert np.array_equal(segments.Y @ 2 ** np.arange(7), codes[digits.target])


def test_the_chain_solves_xor():
    data = load_dataset("xor")
    chain = ProbabilisticClassifierChain(LogisticRegression()).fit(data.X, data.Y)
    assert chain.predict(data.X).tolist() == [[a | b, a & b, a ^ b] for a, b in data.X.astype(int)]


@pytest.mark.parametrize("base", BASES)
def test_every_base_fits_classes_of_a_single_row_and_repeats_itself(base):
    shares = []
    source = DataSource("solar-flare", base=base)
    first = source.open(Resources(), lambda share, doing: shares.append(share))
    second = opened(DataSource("solar-flare", base=base))
    assert shares == [0, 1 / 3, 2 / 3, 1]
    assert search(first.tree(0), "exhaustive") == search(second.tree(0), "exhaustive")


def test_held_out_rows_teach_nothing(pixels):
    training, held_out = random_split(1797, seed=0)
    assert sorted(training + held_out) == list(range(1797))
    assert (
        tuple(held_out)
        == pixels.held_out
        == opened(DataSource("digit-segments", noise=0.1)).held_out
    )
    assert pixels.chain.preprocessor_[-1].mean_ == pytest.approx(
        pixels.data.X[training].mean(axis=0)
    )
    assert random_split(1797, seed=1)[1] != held_out


@pytest.mark.parametrize("name", ["yeast", "solar-flare"])
def test_noise_changes_its_share_of_cells_and_more_noise_only_adds(name):
    Y = load_dataset(name).Y
    some, more = add_noise(Y, 0.1, seed=0), add_noise(Y, 0.2, seed=0)
    assert np.array_equal(add_noise(Y, 0, seed=0), Y)
    assert [(some != Y).mean(), (more != Y).mean()] == pytest.approx([0.1, 0.2], abs=0.02)
    assert np.array_equal(more[some != Y], some[some != Y])
    assert all(set(noisy) <= set(clean) for noisy, clean in zip(more.T, Y.T, strict=True))


def test_the_row_table_agrees_with_single_searches(pixels):
    survey = survey_rows(pixels)
    assert 0.4 < survey["greedy_misses"].mean() < 0.6
    nodes, kept = {}, {}
    for line in survey.itertuples():
        best, greedy = (search(pixels.tree(line.row), m) for m in ("uniform-cost", "greedy"))
        assert (line.optimum, line.greedy) == pytest.approx((best.probability, greedy.probability))
        assert (line.contenders, line.proven) == (best.nodes, True)
        assert line.greedy_misses == (greedy.prefix != best.prefix)
        assert line.wrong_labels == np.not_equal(best.labels, pixels.truth(line.row)).sum()
        nodes[line.row], kept[line.row] = best.nodes, greedy.probability / best.probability
    assert hardest_row(survey) == max(nodes, key=nodes.get)
    assert greedy_failures(survey) == [r for r in sorted(kept, key=kept.get) if kept[r] < 1]


def test_all_methods_leaves_out_the_unaffordable_with_a_reason(pixels):
    rows = pixels.held_out[:4]
    measured = measure(pixels, rows, list(map(as_method, LINEUP)), Budget(5000))
    assert "33,554,431 nodes" in measured.left_out["Exhaustive"]
    summary = measured.summary().set_index("method")
    assert len(summary) == len(LINEUP) - len(measured.left_out)
    best = [search(pixels.tree(row), "uniform-cost") for row in rows]
    greedy = [search(pixels.tree(row), "greedy") for row in rows]
    assert summary.loc["uniform-cost", "nodes"] == np.mean([result.nodes for result in best])
    assert summary.loc["astar:h_nl:2", "optimal"] == 4
    hits = sum(a.prefix == b.prefix for a, b in zip(best, greedy, strict=True))
    assert summary.loc["greedy", "optimal"] == hits < 4


@pytest.mark.parametrize("base", ["logistic", "bayes"])
def test_the_reference_optimum_equals_exhaustive_search(base):
    problem = opened(DataSource("digit-segments", base=base, noise=0.2))
    for row in problem.held_out[:20]:
        best, expected = (
            find_optimum(tree := problem.tree(row), Budget()),
            search(tree, "exhaustive"),
        )
        assert (best.prefix, best.proven) == (expected.prefix, True)
        assert best.log_probability == pytest.approx(expected.log_probability)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: load_dataset("yest"), "The samples are"),
        (lambda: load_dataset("paper-tree"), "no sample data set"),
        (lambda: opened(DataSource("xor", base="knn")), "no base model"),
        (lambda: DataSource("xor", noise=float("nan")), "noise"),
        (lambda: DataSource("xor", seed=-1), "seed"),
        (lambda: opened(DataSource("xor")).tree(-1), "rows 0 to 19"),
    ],
)
def test_wrong_input_is_explained(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
