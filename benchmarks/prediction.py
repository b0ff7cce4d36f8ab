"""Exact `predict` over scikit-learn's greedy `ClassifierChain.predict`, on the same fitted links.

The paper's data sets are looked for in the folder PCC_DATA_DIR. Those not found are left out.
"""

import statistics
import sys
import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.calibration import CalibratedClassifierCV
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.multioutput import ClassifierChain
from sklearn.svm import SVC

from core import ProbabilisticClassifierChain, load_dataset, search
from core.errors import InputError
from core.fitting.split import add_noise, random_split

MODELS: dict[str, Callable[[], Any]] = {
    "logistic": lambda: LogisticRegression(max_iter=300),
    "svm": lambda: CalibratedClassifierCV(SVC(), cv=3, ensemble=False),
    "forest": lambda: RandomForestClassifier(random_state=0),
}
TARGETS = (
    ("logistic", "emotions scene yeast slashdot medical enron", 0.5),
    ("logistic", "mediamill bibtex corel5k", 1),
    ("svm", "emotions scene yeast", 0.1),
    ("forest", "emotions yeast", 1),
)
SECONDS = 2


def fitted(base: str, name: str, noise: float = 0) -> tuple[Any, ProbabilisticClassifierChain, Any]:
    """Their chain, ours with the very same links, and the held-out rows, dense."""
    data = load_dataset(name)
    training, held_out = random_split(len(data.Y), 0)
    Y = add_noise(data.Y, noise, 0)
    with warnings.catch_warnings(action="ignore"):
        links = ProbabilisticClassifierChain(MODELS[base]()).fit(data.X[training], Y[training])
    # Their fit refuses a constant label, so such labels are left out of both.
    varied = [label for label, link in enumerate(links.estimators_) if link is not None]
    X = data.X[held_out].toarray() if sparse.issparse(data.X) else data.X[held_out]
    theirs = ClassifierChain(DummyClassifier()).fit(X, Y[held_out][:, varied])
    theirs.estimator = MODELS[base]()
    theirs.estimators_ = [links.estimators_[label] for label in varied]
    return theirs, ProbabilisticClassifierChain.from_sklearn(theirs), X


def race(*runners: Callable[[], object]) -> list[float]:
    """Median milliseconds. They take turns, so that a busy moment costs each alike."""
    times: list[list[float]] = [[] for _ in runners]
    end = perf_counter() + SECONDS
    while len(times[0]) < 4 or perf_counter() < end:
        for own, runner in zip(times, runners, strict=True):
            start = perf_counter()
            runner()
            own.append(1000 * (perf_counter() - start))
    return [statistics.median(own[1:]) for own in times]


def peak_megabytes(work: Callable[[], object]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def compare(base: str, name: str, target: float, noise: float = 0) -> None:
    theirs, ours, X = fitted(base, name, noise)
    exact, greedy = race(partial(ours.predict, X), partial(theirs.predict, X))
    title = f"{name} at {noise:.0%} noise" if noise else name
    print(
        f"{base:<9}{title:<20}{exact:9.1f} ms over "
        f"{greedy:7.1f} = {exact / greedy:5.2f} (target {target}), "
        f"peak {peak_megabytes(partial(ours.predict, X)):5.1f} MB, "
        f"{(~ours.infer(X).proven_optimal).sum()} of {len(X)} unproven",
        flush=True,
    )
    if (base, name) == ("logistic", "yeast"):
        one_row(theirs, ours, X)
    if name == "yeast" and base != "forest":
        growth(ours, np.tile(X, (10, 1)))


def one_row(theirs: Any, ours: ProbabilisticClassifierChain, X: Any) -> None:
    rows = X[:40]
    exact, greedy = race(
        lambda: [search(ours.tree(row), "astar:h_nl:2") for row in rows],
        lambda: [theirs.predict(row[None]) for row in rows],
    )
    print(
        f"  one row, astar:h_nl:2 with its tree: {exact / len(rows):.2f} ms over "
        f"{greedy / len(rows):.2f} = {exact / greedy:.2f} (target 0.2)"
    )


def growth(ours: ProbabilisticClassifierChain, X: Any) -> None:
    sizes = X, np.tile(X, (10, 1))
    few, many = race(*(partial(ours.predict, rows) for rows in sizes))
    low, high = (peak_megabytes(partial(ours.predict, rows)) for rows in sizes)
    print(
        f"  from {len(X):,} rows to ten times that: time per row {many / few / 10:.2f} times, "
        f"peak {low:.1f} to {high:.1f} MB with the answers"
    )


def weakly_dependent() -> None:
    """A hundred made-up labels that are independent given the features."""
    chance = np.random.default_rng(0)
    X = chance.normal(size=(20_100, 20))
    Y = chance.random((len(X), 100)) < expit(X @ chance.normal(size=(20, 100)))
    chain = ProbabilisticClassifierChain(MODELS["logistic"]()).fit(X[100:], Y[100:])
    start = perf_counter()
    proven = chain.infer(X[:100]).proven_optimal
    each = 10 * (perf_counter() - start)
    print(f"100 weakly dependent labels: {each:.1f} ms a row, {(~proven).sum()} of 100 unproven")


def main(only: list[str]) -> None:
    cases = [(base, name, target, 0.0) for base, names, target in TARGETS for name in names.split()]
    for base, name, target, noise in [*cases, ("logistic", "enron", 1, 0.1)]:
        try:
            if not only or {base, name} & set(only):
                compare(base, name, target, noise)
        except InputError:
            print(f"{base:<9}{name:<20}left out: it is not in PCC_DATA_DIR")
    if not only or "weak" in only:
        weakly_dependent()


if __name__ == "__main__":
    main(sys.argv[1:])
