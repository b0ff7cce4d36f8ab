"""A chain that is saved today names none of our inner classes, so that those can move."""

import doctest
import io
import pickle
from functools import partial
from importlib import import_module
from pathlib import Path

import joblib
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression

import core
from core import AStar, ProbabilisticClassifierChain, load_dataset, restore
from core.fitting.bases import BASES
from core.fitting.protocols import under_protocol
from core.fitting.training import new_chain
from explorer.cli.main import main
from tests.needs import need_scikit_learn
from tests.releases import answers, fitted_estimators
from tests.test_releases import PICKLES, assert_kept, pinned

FILES = Path(__file__).parent / "fixtures" / "objects-1.1.0"
PUBLIC = {f"core.{name}" for name in core.__all__}


def opened(content):
    """What a pickle holds. It may name no class or function of ours but the public ones."""
    named = set()

    class Watcher(pickle.Unpickler):
        def find_class(self, module, name):
            if module.partition(".")[0] in ("core", "explorer"):
                named.add(f"{module}.{name}")
            return super().find_class(module, name)

    found = Watcher(io.BytesIO(content)).load()
    assert named
    assert named - PUBLIC == set()
    return found


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_each_kind_of_estimator():
    estimators, rows = fitted_estimators()
    for name, estimator in estimators.items():
        before = answers(estimator, rows)  # this also fills its caches
        assert answers(opened(pickle.dumps(estimator)), rows) == before, name


@pytest.mark.parametrize("path", PICKLES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_an_old_estimator_that_is_saved_again(path):
    then = pinned(path.parent, "estimators")
    need_scikit_learn(then["scikit-learn"])
    again = opened(pickle.dumps(joblib.load(path)))
    assert_kept(answers(again, then["rows"]), then["answers"][path.stem])


@pytest.mark.parametrize("name", ["h_box", "h_flip", "h_l", "h_nl", "h_star"])
def test_a_chain_that_searches_with_a_public_heuristic(name):
    heuristic = getattr(core, name)
    if name not in ("h_box", "h_star"):
        heuristic = partial(heuristic, d=1)
    data = load_dataset("xor")
    chain = ProbabilisticClassifierChain(LogisticRegression(), method=AStar(heuristic))
    chain.fit(data.X, data.Y).predict(data.X)
    assert opened(pickle.dumps(chain)).predict(data.X).tolist() == data.Y.tolist()


def test_a_chain_of_texts():
    data = load_dataset(FILES / "sheet.csv", labels="last:2", text="note")
    chain = ProbabilisticClassifierChain(LogisticRegression()).fit(data.X, data.Y)
    again = opened(pickle.dumps(chain))
    assert again.predict_proba(data.X).tolist() == chain.predict_proba(data.X).tolist()


def test_a_tuned_chain_which_can_also_be_fitted_again():
    data = load_dataset("xor")
    base = under_protocol("logistic", BASES["logistic"], "paper", True)
    chain = new_chain(data, base, seed=3).fit(data.X, data.Y[:, :1])
    again = clone(opened(pickle.dumps(chain))).fit(data.X, data.Y[:, :1])
    scores = [
        each.estimators_[0].cv_results_["mean_test_score"].tolist() for each in (again, chain)
    ]
    assert scores[0] == scores[1]


@pytest.mark.parametrize(
    "words",
    [
        *(f"sheet.csv --labels last:2 --text note --base {base}" for base in BASES),
        "sparse.svm --base bayes",
    ],
)
def test_the_file_of_the_command_fit(words, tmp_path, monkeypatch):
    monkeypatch.chdir(FILES)
    assert main(["fit", *words.split(), "--out", str(tmp_path / "chain.pkl")]) == 0
    assert opened((tmp_path / "chain.pkl").read_bytes()).schema_["version"] == 2


def test_a_part_of_a_later_release_is_refused():
    with pytest.raises(ValueError, match="A newer release may open it"):
        restore("unheard of")


@pytest.mark.parametrize(
    "name", ["ProbabilisticClassifierChain", "ChainEnsemble", "DependencyNetwork"]
)
def test_the_example_in_an_estimators_docstring(name):
    """pytest passes these over, because the classes do not claim the modules that define them."""
    module = import_module(core._ON_FIRST_USE[name])
    parser = doctest.DocTestParser()
    example = parser.get_doctest(getattr(core, name).__doc__, dict(vars(module)), name, None, None)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert (failed, attempted > 0) == (0, True)
