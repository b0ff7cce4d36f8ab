"""Studies from Python, and the share of optimal answers."""

import itertools
import json
import math
import shutil
import threading
from types import ModuleType

import pandas as pd
import pytest
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from core import AStar, Method, h_nl, load_dataset, run_study, search
from core.sources.kinds.data_set import DataSource
from core.study.fingerprint import fingerprint
from core.study.folder import Folder
from core.study.results import Results
from explorer.cli.main import main
from tests.core.test_experiments import STORED
from tests.sources import opened


class Boaster(Method):
    """Always takes the first value, and claims that this is the optimum."""

    exact = True

    def solve(self, run):
        run.visit(node := run.root)
        while not run.is_leaf(node):
            run.visit(node := run.expand(node)[0])
        return run.finish(node, proven=True)


def probability(tree, leaf):
    return math.prod(tree.probabilities(leaf[:level])[value] for level, value in enumerate(leaf))


def test_the_share_of_optimal_answers_is_that_of_brute_force():
    methods = {"greedy": "greedy", "boaster": Boaster(), "astar:h_nl:2": "astar:h_nl:2"}
    table = run_study(load_dataset("xor"), methods.values(), noise=0.4).set_index("method")
    hits = dict.fromkeys(methods, 0)
    for fold in range(5):
        problem = opened(DataSource("xor", noise=0.4, fold=fold))
        for tree in map(problem.tree, problem.held_out):
            best = max(probability(tree, leaf) for leaf in itertools.product((0, 1), repeat=3))
            for name, method in methods.items():
                hits[name] += math.isclose(probability(tree, search(tree, method).prefix), best)
    assert table["optimal"].to_dict() == pytest.approx({name: n / 20 for name, n in hits.items()})
    assert hits["boaster"] < hits["greedy"] < hits["astar:h_nl:2"] == 20
    assert table["unproven_rows"].tolist() == [0, 0, 0]


def test_unproven_rows_are_left_out_of_the_share(tmp_path):
    run_study("xor", "greedy", folder=tmp_path)
    verdicts = [[None] * 4, [True, None, None, None], *[[True, False, False, False]] * 3]
    for path, each in zip(tmp_path.glob("pieces/*.json"), verdicts, strict=True):
        piece = json.loads(path.read_text())
        piece["methods"]["greedy"]["optimal"] = each
        path.write_text(json.dumps(piece))
    [line] = run_study("xor", "greedy", folder=tmp_path).itertuples()
    assert (line.optimal, line.unproven_rows) == (pytest.approx(4 / 13), 7)


def test_a_folder_resumes_until_the_users_code_changes(tmp_path):
    def pieces(factor=1.0, depth=2):
        method = AStar(lambda tree, prefix: factor * h_nl(tree, prefix, 1))
        base = DecisionTreeClassifier(max_depth=depth)
        table = run_study("xor", method, bases=base, timed_rows=1, folder=tmp_path)
        assert table["base"].tolist() == [repr(base)]
        return len(list(tmp_path.glob("pieces/*.json")))

    assert [pieces(), pieces(), pieces(factor=0.5), pieces(depth=1)] == [5, 5, 10, 15]
    assert len(pd.read_csv(tmp_path / "results.csv")) == 5


def test_a_fingerprint_follows_what_a_notebook_redefines():
    cell = (
        "import math\nfrom functools import cache\nfrom core import Method\nK = 1\n"
        "@cache\ndef helper(): return math.exp(K + 2)\n"
        "class Mine(Method):\n    width = 3\n"
        "    @property\n    def name(self): return 'four'\n"
        "    def solve(self, run): return [helper() for _ in range(5)]\n"
    )

    def of(source):
        exec(source, names := {"__name__": "__main__"})
        return fingerprint(names["Mine"]())

    edits = [cell.replace(old, "9") for old in ("1", "2", "3", "four", "5")]
    assert of(cell) == of("\n\n" + cell)
    assert len(set(map(of, [cell, *edits]))) == 6
    assert fingerprint(lock := threading.Lock()) != fingerprint(lock)


def test_a_fingerprint_follows_code_that_is_reached_through_a_module():
    def of(bound):
        helpers = ModuleType("helpers")
        exec(f"def bound(): return {bound}", vars(helpers))
        exec(
            "def mine(): return helpers.bound()",
            names := {"__name__": "__main__", "helpers": helpers},
        )
        return fingerprint(names["mine"])

    assert of(1) == of(1) != of(2)


def test_a_study_of_the_first_release_resumes_without_the_share(tmp_path, capsys):
    folder = shutil.copytree(STORED, tmp_path / "old")
    assert Results.of(Folder(folder)).means()["optimal"].isna().all()
    min(folder.glob("pieces/*.json")).unlink()
    command = Folder(folder).about()["command"].split()[1:-1]
    assert main([*command, str(folder)]) == 0
    assert "did not record which answers were optimal" in capsys.readouterr().out
    assert pd.read_csv(folder / "results.csv")["optimal"].count() == 2  # of the new piece
    assert Results.of(Folder(folder)).means()[["optimal", "unproven_rows"]].isna().all(axis=None)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"methods": []}, "methods is empty"),
        ({"methods": h_nl}, "A method is a name"),
        ({"methods": [AStar(lambda t, p: 1), AStar(lambda t, p: 0)]}, "Two of the methods"),
        ({"bases": SVC()}, "with predict_proba"),
        ({"bases": "knn"}, "no base model"),
        ({"noise": "0.1"}, "levels such as"),
        ({"noise": 0.9}, "from 0 to 0.5"),
        ({"timed_rows": 0}, "timed_rows"),
    ],
)
def test_wrong_input_is_explained(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        run_study("xor", **arguments)
