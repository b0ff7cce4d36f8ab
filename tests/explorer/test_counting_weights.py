"""Work on the model's weights cannot be counted, so no count of it stands beside another."""

import json
from pathlib import Path

import pytest

from core import AStar, LinearTree, TableTree, Trace, record, run_study, search
from core.plugins import Plugins
from explorer.cli.main import main
from explorer.host.workspace import Workspace
from tests import weights
from tests.explorer.test_pages import MANY_ROWS, RIVALS, open_page, players, show_part
from tests.oracle import PAPER
from tests.weights import from_weights

MINE = "astar:function:from_weights"
NOTE = "are not comparable"
# Six labels that are sure to be 1, so A* goes straight down.
SURE = LinearTree([3] * 6, [[0.5] * level for level in range(6)])


@pytest.fixture
def plugin():
    return str(Path(weights.__file__))


def test_an_exact_twin_is_marked_in_place_of_seeming_five_times_cheaper(tmp_path):
    built_in, twin = search(SURE, "astar:h_l:all"), search(SURE, from_weights)
    assert (twin.prefix, twin.nodes) == (built_in.prefix, built_in.nodes)
    # Below each node that A* creates, h_l reads the path of zeros and the path of ones.
    created = [(), *((1,) * ones + (value,) for ones in range(5) for value in (0, 1))]
    read = {
        node + (value,) * more
        for node in created
        for value in (0, 1)
        for more in range(6 - len(node))
    }
    assert (built_in.evaluations, len(read), built_in.read_weights) == (31, 31, False)
    assert (twin.evaluations, twin.read_weights) == (6, True)
    record(SURE, from_weights).save(tmp_path / "trace.json")
    assert Trace.load(tmp_path / "trace.json").result.read_weights


def test_reading_once_is_enough_and_finding_none_is_no_reading():
    remembered = []

    def reads_once(tree, prefix):
        if not remembered:
            remembered.append(LinearTree(*tree.linear))
        return from_weights(remembered[0], prefix)

    assert search(SURE, reads_once).read_weights
    assert not search(TableTree(PAPER), lambda tree, prefix: 0.5 if tree.linear else 1).read_weights


def captions(app):
    return " ".join(caption.value for caption in app.caption)


def test_a_study_gives_it_no_evaluations_and_says_why(tmp_path):
    methods = ["astar:h_l:all", AStar(from_weights)]
    table = run_study("xor", methods=methods, timed_rows=2, folder=tmp_path)
    assert table["evaluations"].isna().tolist() == [False, True]
    assert table["nodes"].nunique() == 1

    app = open_page("experiments", Workspace(study=tmp_path))
    assert NOTE in captions(app)
    show_part(app, "Row by row")
    assert NOTE not in captions(app)
    [measure] = [box for box in app.segmented_control if box.label == "Per row"]
    measure.set_value("evaluations").run()
    assert (NOTE in captions(app), list(app.exception)) == (True, [])


def test_compare_the_lab_and_the_command_mark_it(plugin, capsys):
    workspace = Workspace(Plugins([plugin]))
    app = open_page("compare", workspace, MANY_ROWS, data="xor", method=MINE)
    scene = json.loads(json.loads(players(app)[0].proto.json)["scene"])
    assert NOTE in json.dumps(scene)
    assert NOTE in captions(app)

    app = open_page("lab", workspace, RIVALS, data="xor", method=MINE)
    assert "not comparable" in " ".join(part.proto.body for part in app.get("html"))

    main(["search", "xor", "--plugin", plugin, "--method", MINE])
    assert "not comparable" in capsys.readouterr().out
