"""One of each object that a release's manual shows, and what each says when it is used.

Run it by its path, with a release's checkout on PYTHONPATH, to pin that release:
`python tests/stored_objects.py tests/fixtures/objects-VERSION`. It uses only what the manual
documents, so that the same code runs then and now.
"""

import gzip
import json
import pickle
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import sklearn
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.multioutput import ClassifierChain
from sklearn.naive_bayes import BernoulliNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import core
from core import AStar, DependencyNetwork, TableTree, audit, load_dataset, record, search
from core import ProbabilisticClassifierChain as Chain

FIRST_RELEASE = not hasattr(core, "Method")
TABLE = {"": 0.6, "0": 0.95, "1": [0.5, 0.3, 0.2]}
MODELS = {
    "linear": LogisticRegression(),
    "svm": CalibratedClassifierCV(SVC(), cv=2),
    "forest": make_pipeline(StandardScaler(), RandomForestClassifier(2, random_state=0)),
    "boosting": HistGradientBoostingClassifier(max_iter=2, min_samples_leaf=3),
    "bayes": make_pipeline(StandardScaler(), GaussianNB()),
    "bernoulli": BernoulliNB(),
    "neural": MLPClassifier(3, solver="lbfgs", tol=0.1, random_state=0),
    "neighbours": KNeighborsClassifier(7),
}


def _rows():
    chance = np.random.default_rng(0)
    X = pd.DataFrame(chance.normal(size=(30, 3)).round(2), columns=list("pqr"))
    on = (X + X.to_numpy()[:, [1, 2, 0]] + chance.normal(size=X.shape) > 0) * 1
    words = np.where(on["q"], "yes", "no")
    return X, pd.DataFrame({"a": on["p"], "same": 1, "c": on["p"] + on["r"], "b": words})


X, Y = _rows()
NOTES = [f"{'red apple' if on else 'green pear'} number {n}" for n, on in enumerate(Y["a"])]
SHEET = pd.concat([X.assign(note=NOTES, shop=["north", "south"] * 15), Y[["a", "b"]]], axis=1)


def searching():
    tree = TableTree(TABLE)
    found = {
        "table": tree,
        "result": search(tree),
        "report": audit(tree, "0.5 * h_nl(1)", versus="h_nl(2)"),
        "method": AStar(partial(core.h_l, d=1)),
        "heuristics": [partial(core.h_nl, d=2), core.h_star],
    }
    methods = ["astar:h_nl:2", "greedy", "beam:2", "mc-mode:3"]
    if not FIRST_RELEASE:
        lamps = [[None, ("M0 0h4v4h-4z", "#f5a623")]] * 2
        found["sketch"] = core.Sketch(9, 4, lamps, ground=[("M0 0h9v4h-9z", "paper")])
        table = {"": [0.5, 0.3], "0": None, "1": 0.3}
        options = {"names": ["x", "y"], "values": ["dry", "wet"], "normalised": False}
        found["drawn table"] = TableTree(table, sketch=found["sketch"], **options)
        found["drawn trace"] = record(found["drawn table"])
        found["wide trace"] = record(TableTree({"": [1 / 120] * 120}), "greedy")
        found["newer heuristics"] = [core.h_box, partial(core.h_flip, d=1)]
        methods += ["depth-first:h_nl:1", "ida:h_nl:1", "weighted:1.5:h_nl:1"]
    for method in methods:
        found[f"trace of {method}"] = record(tree, method)
    return found


def chains():
    found = {}
    for name, model in MODELS.items():
        chain = Chain(model, order=[2, 0, 1, 3]).fit(X, Y)
        found[f"tree of {name}"] = chain.tree(X.iloc[1])
        found[f"network of {name}"] = DependencyNetwork(model, n_sweeps=1, burn_in=0).fit(X, Y)
    numbers = Y[["c", "a"]].to_numpy() * 10
    adopted = Chain.from_sklearn(ClassifierChain(LogisticRegression()).fit(X, numbers))
    chain = Chain(LogisticRegression()).fit(X, Y)
    found["adopted"] = adopted
    found["tree of adopted"] = adopted.tree(X.iloc[1])
    found["inference"] = chain.infer(X[:3])
    found["clashing names"] = Chain(MODELS["forest"]).fit(X, Y.rename(columns={"a": "p"}))
    found["unfitted"] = Chain(LogisticRegression(), order="random")
    if not FIRST_RELEASE:
        masked = chain.tree(X.iloc[1], given={"b": "yes"}, rules=["a -> c = 1"])
        found["masked tree"] = masked
        found["trace of a chain"] = record(masked, "astar:h_box")
    return found


def data_sets(folder):
    SHEET.to_csv(folder / "sheet.csv", index=False)
    found = {
        "sample": load_dataset("xor"),
        "sheet": load_dataset(folder / "sheet.csv", labels="last:2"),
    }
    if not FIRST_RELEASE:
        found["texts"] = load_dataset(folder / "sheet.csv", labels="last:2", text="note")
        found["chain of texts"] = Chain(LogisticRegression()).fit(
            found["texts"].X, found["texts"].Y
        )
    return found


def said(thing):
    """What a program that follows the manual gets from it."""
    if isinstance(thing, list):
        return [heuristic(TableTree(TABLE), ()) for heuristic in thing]
    if hasattr(thing, "probabilities"):
        return _said_by_tree(thing)
    if isinstance(thing, AStar):
        return said(search(TableTree(TABLE), thing))
    if hasattr(thing, "events"):
        events = [[event.kind, getattr(event, "prefix", None)] for event in thing.events]
        return {"method": thing.method, "events": events, "result": said(thing.result)}
    if hasattr(thing, "violations"):
        checks = [[check.prefix, check.h, check.h_star] for check in thing.checks]
        verdicts = [thing.admissible, thing.consistent, thing.changed_answer, thing.dominates]
        return [checks, verdicts, len(thing.inconsistencies), said(thing.result)]
    if hasattr(thing, "proven_optimal"):
        return [thing.labels, thing.probability, thing.proven_optimal]
    if hasattr(thing, "marks"):
        return [thing.width, thing.marks, thing.ground]
    if hasattr(thing, "label_names"):
        return [thing.name, thing.X, thing.Y, thing.feature_names, thing.label_names]
    if not hasattr(thing, "estimators_"):
        thing = clone(thing).fit(X, Y)
    if thing.n_features_in_ != X.shape[1]:
        return thing.predict_proba([[0, 1, 0, "a red apple", 1]])
    return [thing.predict(X[:8]), thing.predict_proba(X[:8])]


def _said_by_tree(tree):
    edges, level = [], [()]
    while level:
        below = [(prefix, tree.probabilities(prefix)) for prefix in level]
        edges += below
        children = [(*prefix, value) for prefix, own in below for value in range(len(own))]
        level = [child for child in children if not _is_leaf(tree, child)]
    return [edges, said(search(tree, "astar:h_nl:2"))]


def _is_leaf(tree, prefix):
    return tree.is_leaf(prefix) if hasattr(tree, "is_leaf") else len(prefix) == tree.depth


def as_json(said):
    return json.loads(json.dumps(said, default=lambda array: array.tolist()))


def _command(*words):
    start = "from explorer.cli.main import main; raise SystemExit(main())"
    subprocess.run([sys.executable, "-c", start, *map(str, words)], check=True)


def _pin_fits(folder):
    """Files of the command `fit`, each with the rows that it predicted."""
    SHEET.to_csv(folder / "sheet.csv", index=False)
    lines = (
        f"{a},{2 + (b == 'yes')} {n % 3 + 1}:{n}" for n, (a, b) in enumerate(Y[["a", "b"]].values)
    )
    (folder / "sparse.svm").write_text("\n".join(lines) + "\n", encoding="utf-8")
    sheet = [folder / "sheet.csv", "--labels", "last:2"]
    fits = {
        "text": [*sheet, "--text", "note"],
        "dense-text": [*sheet, "--text", "note", "--base", "bayes"],
        "svm": [*sheet, "--base", "svm"],
        "sparse": [folder / "sparse.svm", "--base", "bayes"],
    }
    for name, words in fits.items():
        saved = folder / f"fit-{name}.pkl"
        _command("fit", *words, "--out", saved)
        _command("predict", "--chain", saved, words[0], "--out", saved.with_suffix(".csv"))


def pin(folder):
    with tempfile.TemporaryDirectory() as scratch:
        objects = {**searching(), **chains(), **data_sets(Path(scratch))}
    # Used first, so that the pickles hold what is cached on use.
    sayings = {name: as_json(said(thing)) for name, thing in objects.items()}
    pickles = {name: pickle.dumps(thing) for name, thing in objects.items()}
    (folder / "pickles.gz").write_bytes(gzip.compress(pickle.dumps(pickles), mtime=0))
    pinned = {"scikit-learn": sklearn.__version__, "said": sayings}
    (folder / "said.json").write_text(json.dumps(pinned) + "\n", encoding="utf-8")
    if not FIRST_RELEASE:
        _pin_fits(folder)


if __name__ == "__main__":
    pin(Path(sys.argv[1]))
