"""Links that are fitted in threads: the same links, with progress, and a way to stop."""

import functools
import threading
import warnings

import numpy as np
import pytest
from sklearn import config_context, get_config
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC, LinearSVC
from threadpoolctl import threadpool_info, threadpool_limits

from core import ProbabilisticClassifierChain, load_dataset
from core.chains.estimators import parallel
from core.chains.estimators.chain import fit_chain
from core.fitting.bases import BASES
from core.plugins import Plugins
from core.sources.kinds.data_set import DataSource
from core.study.pieces import Piece, run_piece

YEAST = load_dataset("yeast")
X, Y = YEAST.X[:150, :20], YEAST.Y[:150, :6]
PATIENCE = 60


@pytest.fixture(autouse=True)
def _two_cores_and_slow_links(monkeypatch):
    monkeypatch.setattr(parallel, "_cores", lambda: 2)
    monkeypatch.setattr(parallel, "LINK_SECONDS", 0)
    monkeypatch.setattr(parallel, "REST_SECONDS", 0)
    with threadpool_limits(2):
        yield


@pytest.fixture
def before_each_fit(monkeypatch):
    """Has a function told the level of each link, in the thread that is about to fit it."""

    def watch(told, kind=LogisticRegression):
        @functools.wraps(fit := kind.fit)
        def watched(self, given, *others, **options):
            told(given.shape[1] - X.shape[1])
            return fit(self, given, *others, **options)

        monkeypatch.setattr(kind, "fit", watched)

    return watch


def fitted(estimator=None, progress=lambda *_: None):
    chain = ProbabilisticClassifierChain(LogisticRegression() if estimator is None else estimator)
    fit_chain(chain, X, Y, progress)
    return chain


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("base", BASES)
def test_the_links_are_those_fitted_one_by_one(base, before_each_fit):
    estimator, threads = BASES[base].make(3), set()
    given = [np.hstack([X, Y[:, :level]]) for level in range(6)]
    with threadpool_limits(1):
        expected = [clone(estimator).fit(rows, y) for rows, y in zip(given, Y.T, strict=True)]
        in_turn = fitted(estimator)
    before_each_fit(lambda _: threads.add(threading.current_thread()), type(estimator))
    chain = fitted(estimator)
    for rows, link, alone in zip(given, chain.estimators_, expected, strict=True):
        assert link.predict_proba(rows) == pytest.approx(alone.predict_proba(rows), abs=1e-12)
    assert np.array_equal(chain.label_set_proba(X, Y), in_turn.label_set_proba(X, Y))
    assert threads - {threading.current_thread()}


def test_two_links_run_at_once_under_the_callers_settings(before_each_fit):
    both, seen, reports = threading.Barrier(2, timeout=PATIENCE), set(), []

    def meet(level):
        if level in (1, 2):
            both.wait()
        # Another test may have loaded PyTorch, whose own pool no fit uses.
        pools = [pool for pool in threadpool_info() if "torch" not in pool["filepath"]]
        seen.add((get_config()["assume_finite"], *{pool["num_threads"] for pool in pools}))

    before_each_fit(meet)
    before = threadpool_info(), list(warnings.filters)
    with config_context(assume_finite=True):
        fitted(progress=lambda share, _: reports.append((share, threading.current_thread())))
    assert (seen, (threadpool_info(), warnings.filters)) == ({(True, 1)}, before)
    shares, threads = zip(*reports, strict=True)
    assert (list(shares), set(threads)) == (sorted(shares), {threading.current_thread()})
    assert shares[0] == 0 < shares[-1] < 1


def test_quick_links_take_turns(before_each_fit, monkeypatch):
    monkeypatch.setattr(parallel, "REST_SECONDS", PATIENCE)
    threads = []
    before_each_fit(lambda _: threads.append(threading.current_thread()))
    fitted()
    assert threads == [threading.current_thread()] * 6


def test_progress_can_stop_the_fit(before_each_fit):
    def stop(share, doing):
        if share > 1 / 6:
            raise KeyboardInterrupt

    before_each_fit((levels := []).append)
    before = threadpool_info(), threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        fitted(progress=stop)
    assert sorted(levels) == [0, 1, 2]
    assert (threadpool_info(), threading.active_count()) == before


def test_the_earliest_links_error_is_raised(before_each_fit):
    def fail(level):
        levels.append(level)
        if level:
            raise ValueError(f"level {level}")

    levels = []
    before_each_fit(fail)
    with pytest.raises(ValueError, match="level 1"):
        fitted()
    assert sorted(levels) == [0, 1, 2]


def test_the_last_of_two_visitors_fits_lifts_the_limit():
    def blas():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    before = blas()
    first, second = (parallel._ONE_BLAS_THREAD.held() for _ in range(2))
    first.__enter__()
    with second:
        first.__exit__(None, None, None)
        assert blas() == {1}
    assert blas() == before


class Own(LogisticRegression):
    pass


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize(
    "estimator",
    [
        Own(),
        RandomForestClassifier(3),
        RandomForestClassifier(3, random_state=0, n_jobs=2),
        SVC(probability=True, random_state=0),
        CalibratedClassifierCV(LinearSVC(random_state=0), cv=2),
        GridSearchCV(LogisticRegression(random_state=0), {"solver": ["liblinear"]}, cv=2),
    ],
    ids=["own code", "unseeded", "own jobs", "libsvm", "liblinear", "in a grid"],
)
def test_a_model_that_may_share_something_stays_in_the_callers_thread(estimator, before_each_fit):
    threads = set()
    before_each_fit(lambda _: threads.add(threading.current_thread()), type(estimator))
    fitted(estimator)
    assert threads == {threading.current_thread()}


def test_a_study_starts_no_threads(before_each_fit):
    threads = set()
    before_each_fit(lambda _: threads.add(threading.current_thread()))
    run_piece(Piece(DataSource("xor", fold=0), "", ("greedy",)), load_dataset("xor"), Plugins())
    assert threads == {threading.current_thread()}
