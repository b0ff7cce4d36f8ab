import json
import subprocess
import sys

import pytest

from core import Trace, search
from core.problems.problem import Setup, prepare
from explorer.cli.main import main
from tests.oracle import visits


def test_search_prints_the_answer(capsys):
    assert main(["search", "greedy-trap", "--method", "greedy"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert {"answer       1 0 1", "probability  0.252", "nodes        4"} <= set(lines)
    assert "proven       no; no leaf exceeds 0.4" in lines


def test_json_has_the_results_fields(capsys):
    arguments = "search yeast --row 3 --base bayes --noise 0.1 --seed 4 --method mc-best:5 --json"
    assert main(arguments.split()) == 0
    printed = json.loads(capsys.readouterr().out)
    result = search(prepare(Setup("yeast", "bayes", 0.1, 4)).tree(3), "mc-best:5", seed=4)
    for name in ("probability", "log_probability", "nodes", "evaluations", "upper_bound"):
        assert printed[name] == getattr(result, name)
    assert (printed["prefix"], printed["labels"]) == (list(result.prefix), list(result.labels))
    assert (printed["row"], printed["proven_optimal"]) == (3, False)


def test_a_budget_can_be_set_and_its_end_is_said(capsys):
    assert main(["search", "paper-tree", "--max-nodes", "2", "--base", "svm"]) == 0
    printed = capsys.readouterr()
    assert "raise --max-nodes" in printed.out
    assert "do not apply" in printed.err


def test_out_saves_the_trace(tmp_path):
    assert main(["search", "paper-tree", "--out", str(tmp_path / "run.json")]) == 0
    assert visits(Trace.load(tmp_path / "run.json")) == ["", "1", "10", "101"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("search yest", "'yest' is no sample"),
        ("search xor --row 20", "rows 0 to 19"),
        ("search paper-tree --row 1", "only row 0"),
        ("search xor --row one", "invalid int"),
        ("search xor --method best", "no method"),
        ("search xor --base knn", "no base model"),
        ("search xor --noise 10", "from 0 to 0.5"),
        ("search xor --out run.doc", "must end in one of"),
        ("search xor --out no/such/folder/run.json", "Cannot write"),
        ("search digit-pixels --method exhaustive", "33,554,431 nodes"),
        ("search", "SOURCE"),
        ("--port 99999", "1 to 65535"),
    ],
)
def test_wrong_input_is_one_line_and_exit_2(arguments, cause, capsys):
    with pytest.raises(SystemExit) as stopped:
        sys.exit(main(arguments.split()))
    printed = capsys.readouterr()
    assert (stopped.value.code, printed.out, len(printed.err.splitlines())) == (2, "", 1)
    assert cause in printed.err


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "explorer.cli.main", "search", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--method" in done.stdout
    assert "argparse" in done.stderr
    assert not any(name in done.stderr for name in ("numpy", "streamlit", "sklearn"))
