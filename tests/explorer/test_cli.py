import json
import shlex
import subprocess
import sys
from importlib.metadata import version

import pytest

from core import Trace, search
from core.sources.kinds.data_set import DataSource
from core.study.folder import Folder
from core.study.results import Results
from explorer.cli.arguments import parse
from explorer.cli.commands import APP, COMMANDS
from explorer.cli.main import main
from explorer.host.workspace import Workspace
from explorer.searches import SingleSearch
from explorer.view import View
from tests.oracle import visits
from tests.sources import opened


def test_search_prints_the_answer(capsys):
    assert main(["search", "greedy-trap", "--method", "greedy"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert {"answer       1 0 1", "probability  0.252", "nodes        4"} <= set(lines)
    assert "proven       no; no leaf exceeds 0.4" in lines


def test_json_has_the_results_fields(capsys):
    arguments = "search yeast --row 3 --base bayes --noise 0.1 --seed 4 --method mc-best:5 --json"
    assert main(arguments.split()) == 0
    printed = json.loads(capsys.readouterr().out)
    result = search(
        opened(DataSource("yeast", base="bayes", noise=0.1, seed=4)).tree(3), "mc-best:5", seed=4
    )
    for name in ("probability", "log_probability", "nodes", "evaluations", "upper_bound"):
        assert printed[name] == getattr(result, name)
    assert (printed["prefix"], printed["labels"]) == (list(result.prefix), list(result.labels))
    assert (printed["row"], printed["proven_optimal"]) == (3, False)


def test_the_answer_is_printed_even_if_its_picture_cannot_be_saved(tmp_path, capsys):
    assert (
        main(["search", "paper-tree", "--hide", "nothing", "--out", str(tmp_path / "a.svg")]) == 2
    )
    assert "probability  0.216" in capsys.readouterr().out


def test_a_budget_can_be_set_and_its_end_is_said(capsys):
    assert main(["search", "paper-tree", "--max-nodes", "2"]) == 0
    assert "raise --max-nodes" in capsys.readouterr().out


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


def test_version_is_the_installed_one(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"pcc-explorer {version('pcc-explorer')}\n"


@pytest.mark.parametrize("name", [None, *COMMANDS])
def test_the_example_in_the_help_is_a_command_line(name):
    example = shlex.split(COMMANDS.get(name, APP).example)
    assert parse([name, *example] if name else example).command == name


def test_a_flag_may_stand_before_its_command():
    arguments = parse(shlex.split("--on a --labels x --host localhost search f.csv --on b"))
    assert (arguments.on, arguments.labels) == (["a", "b"], "x")
    assert parse(["inspect", "--", "-f.csv"]).source == "-f.csv"


def printed_json(words, capsys):
    capsys.readouterr()
    main([*shlex.split(words), "--json"])
    return json.loads(capsys.readouterr().out)


def test_search_and_audit_repeat_a_studys_rows(tmp_path, capsys):
    shared = "solar-flare --seed 3 --noise 0.1 --order 2,0,1"
    main([*f"study {shared} --method uniform-cost --timed-rows 1 --out".split(), str(tmp_path)])
    lines = Results.of(Folder(tmp_path)).rows
    assert lines["fold"].tolist() == [0, 1, 2, 3, 4]
    for line in lines.itertuples():
        place = f"{shared} --fold {line.fold} --row {line.row}"
        found = printed_json(f"search {place} --method uniform-cost", capsys)
        assert (found["nodes"], found["evaluations"]) == (line.nodes, line.evaluations)
        [audited] = printed_json(f"audit {place} --heuristic 1", capsys)["rows"]
        assert audited["optimum_probability"] == pytest.approx(found["probability"])


def test_search_repeats_a_link(capsys):
    link = {"data": "xor", "protocol": "paper", "fold": "7", "noise": "0.2", "method": "beam:2"}
    view, _ = View.from_query(link | {"given": "2:0"}, Workspace())
    shown = SingleSearch(view, opened(view.source))
    flags = " ".join(f"--{name} {value}" for name, value in link.items() if name != "data")
    found = printed_json(f"search xor {flags} --rule 'not XOR'", capsys)
    assert (found["row"], found["probability"]) == (shown.row, shown.trace().result.probability)


def test_a_row_is_called_a_training_row_only_if_it_was_one(capsys):
    first = opened(DataSource("rain")).held_out[0]  # the week before it is left out of training
    for row, kind in {0: " (a training row)", first - 1: "", first: " (held out)"}.items():
        main(["search", "rain", "--row", str(row)])
        assert f"row          {row}{kind}" in capsys.readouterr().out.splitlines()
