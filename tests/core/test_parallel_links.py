"""Links that are fitted side by side: the same links, with progress, and a way to stop."""

import functools
import os
import threading
from dataclasses import replace

import numpy as np
import pytest
from sklearn import config_context, get_config
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_info, threadpool_limits

from core import DependencyNetwork, ProbabilisticClassifierChain, load_dataset, run_study
from core.chains.estimators.chain import fit_chain
from core.fitting import threads
from core.fitting.bases import BASES, own_base
from core.fitting.protocols import under_protocol
from core.fitting.training import fitting

YEAST = load_dataset("yeast")
X, Y = YEAST.X[:150, :20], YEAST.Y[:150, :6]
PATIENCE = 60
LOGISTIC = replace(BASES["logistic"], threads_from=0)


@pytest.fixture(autouse=True)
def _two_cores(monkeypatch):
    monkeypatch.setattr(threads, "_cores", lambda: 2)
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


def fitted(base=LOGISTIC, progress=lambda *_: None):
    """As the app and the commands fit."""
    chain = ProbabilisticClassifierChain(base.make(3))
    with fitting(YEAST, base):
        fit_chain(chain, X, Y, progress)
    return chain


class Located(LogisticRegression):
    def fit(self, X, y):
        self.process_ = os.getpid()
        return super().fit(X, y)


@pytest.mark.parametrize("kind", [ProbabilisticClassifierChain, DependencyNetwork])
def test_n_jobs_fits_the_same_links_in_other_processes(kind):
    with threadpool_limits(1):
        alone = kind(Located()).fit(X, Y)
    together = kind(Located(), n_jobs=2).fit(X, Y)
    assert {link.process_ for link in alone.estimators_} == {os.getpid()}
    assert os.getpid() not in {link.process_ for link in together.estimators_}
    assert together.predict_proba(X[:5]) == pytest.approx(alone.predict_proba(X[:5]), abs=1e-9)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("name", BASES)
def test_the_links_are_those_fitted_one_by_one(name, before_each_fit):
    base, used = replace(BASES[name], threads_from=0), set()
    estimator = base.make(3)
    given = [np.hstack([X, Y[:, :level]]) for level in range(6)]
    with threadpool_limits(1):
        expected = [clone(estimator).fit(rows, y) for rows, y in zip(given, Y.T, strict=True)]
        in_turn = fitted(base)
    before_each_fit(lambda _: used.add(threading.current_thread()), type(estimator))
    chain = fitted(base)
    assert used - {threading.current_thread()}
    with threadpool_limits(1):
        for rows, link, alone in zip(given, chain.estimators_, expected, strict=True):
            assert link.predict_proba(rows) == pytest.approx(alone.predict_proba(rows), abs=1e-12)
        assert np.array_equal(chain.label_set_proba(X, Y), in_turn.label_set_proba(X, Y))


def test_two_links_run_at_once_under_the_callers_settings(before_each_fit):
    both, seen, reports = threading.Barrier(2, timeout=PATIENCE), set(), []

    def meet(level):
        if level in (0, 1):
            both.wait()
        # Another test may have loaded PyTorch, whose own pool no fit uses.
        pools = [pool for pool in threadpool_info() if "torch" not in pool["filepath"]]
        seen.add((get_config()["assume_finite"], *{pool["num_threads"] for pool in pools}))

    before_each_fit(meet)
    before = threadpool_info()
    with config_context(assume_finite=True):
        fitted(progress=lambda share, _: reports.append((share, threading.current_thread())))
    assert (seen, threadpool_info()) == ({(True, 1)}, before)
    assert reports == [(done / 6, threading.current_thread()) for done in range(6)]


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("threads_from", [0, None], ids=["in threads", "in turn"])
def test_progress_can_stop_the_fit(threads_from, before_each_fit):
    levels, stopped = [], threading.Event()

    def stop(share, doing):
        if share:
            raise KeyboardInterrupt

    def wait_unless_first(level):
        levels.append(level)
        if level:
            stopped.wait(PATIENCE)

    before_each_fit(wait_unless_first)
    before, running = threadpool_info(), set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        fitted(replace(LOGISTIC, threads_from=threads_from), stop)
    stopped.set()
    for thread in set(threading.enumerate()) - running:
        thread.join(PATIENCE)
    assert {0} <= set(levels) <= {0, 1, 2}
    assert threadpool_info() == before


def test_a_links_error_is_raised(before_each_fit):
    def fail(level):
        if level == 5:
            raise ValueError("the last link")

    before_each_fit(fail)
    with pytest.raises(ValueError, match=r"cannot be fitted to yeast: the last link"):
        fitted()


def test_the_last_of_two_visitors_fits_lifts_the_limit():
    def blas():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    before = blas()
    first, second = (threads._ONE_BLAS_THREAD.held() for _ in range(2))
    first.__enter__()
    with second:
        first.__exit__(None, None, None)
        assert blas() == {1}
    assert blas() == before


@pytest.mark.parametrize(
    "base",
    [
        replace(LOGISTIC, threads_from=YEAST.X.size * 14 + 1),
        own_base("mine", LogisticRegression()),
        under_protocol("logistic", LOGISTIC, "paper", True),
    ],
    ids=["few rows", "own code", "liblinear"],
)
def test_a_model_that_threads_would_not_suit_stays_in_the_callers_thread(base, before_each_fit):
    used = set()
    before_each_fit(lambda _: used.add(threading.current_thread()))
    fitted(base)
    assert used == {threading.current_thread()}


def test_work_that_is_limited_to_one_thread_stays_in_it(before_each_fit, monkeypatch):
    """A public host counts that thread's time, and a study compares times."""
    used = set()
    before_each_fit(lambda _: used.add(threading.current_thread()))
    with threads.one_thread_each():
        fitted()
    monkeypatch.setitem(BASES, "logistic", LOGISTIC)
    run_study("xor", ["greedy"])
    assert used == {threading.current_thread()}
