"""Rows that can be read: the rain sample, nodes' names and pictures, and changes to a row."""

import csv
import io
import json
from datetime import date, timedelta
from importlib.resources import files

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import dump_svmlight_file
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import OneHotEncoder

import explorer
from core import ProbabilisticClassifierChain, Sketch, TableTree, Trace, load_dataset, search
from core.data.samples import SAMPLES
from core.predicting.saved_chain import SavedChain
from core.searching.prefixes import unspell
from core.sources.kinds.data_set import DataSource
from explorer.exports import dot, figure
from explorer.exports.exportable import Exportable
from explorer.exports.formats import FORMATS
from explorer.exports.still import Still
from explorer.host.workspace import Workspace
from explorer.rows.card import weightiest
from explorer.rows.row import Row
from explorer.scene.notation import PART, Labels, short_names
from explorer.scene.scenes import stored_scene
from explorer.searches import SingleSearch
from explorer.view import View
from explorer.widgets.player import file_stem
from tests.explorer.test_pages import MORE, figures_below, open_page, view_of
from tests.scenes import checked, lesson_in, row_scene, scene_of, sentence
from tests.sources import opened

STORY = SAMPLES["rain"].row


@pytest.fixture(scope="module")
def rain():
    return opened(DataSource("rain"))


def test_a_row_of_rain_has_its_days_weather_and_the_next_seven_days():
    text = (files("sample_data") / "seattle-weather.csv").read_text()
    days = {
        date(*map(int, day["date"].split("/"))): day for day in csv.DictReader(io.StringIO(text))
    }
    data = load_dataset("rain")
    assert len(data.Y) == len(days) - 7
    for today, x, y in zip(data.identifiers, data.X, data.Y, strict=True):
        assert list(x) == [float(value) for value in list(days[today].values())[1:5]]
        week = (days[today + timedelta(ahead)] for ahead in range(1, 8))
        assert list(y) == [float(day["precipitation"]) > 0 for day in week]


@pytest.mark.parametrize("fold", [None, 0, 2, 4])
def test_no_day_is_both_trained_on_and_held_out(fold):
    data, source = load_dataset("rain"), DataSource("rain", fold=fold, seed=3)
    held, trained = (
        {data.identifiers[row] + timedelta(ahead) for row in rows for ahead in range(8)}
        for rows in (source.held_out_rows(data), source.training_rows(data))
    )
    assert not held & trained
    assert len(held | trained) == 1461
    assert fold is not None or held == set(pd.date_range("2015-01-01", "2015-12-31").date)


def test_greedy_misses_the_likeliest_week_on_about_one_day_in_eight(rain):
    trees = list(map(rain.tree, rain.held_out))
    misses = [search(t, "greedy").prefix != search(t, "exhaustive").prefix for t in trees]
    assert round(1 / np.mean(misses)) == 8  # as the first lesson says


@pytest.mark.parametrize("name", [name for name, sample in SAMPLES.items() if sample.row])
def test_picking_a_sample_opens_a_held_out_row_on_which_greedy_goes_wrong(name):
    app = open_page(data="xor")
    app.selectbox("data").set_value(name).run()
    problem, row = opened(DataSource(name)), view_of(app).row
    assert row in problem.held_out
    assert search(problem.tree(row), "greedy").probability < search(problem.tree(row)).probability


def test_nodes_are_named_by_their_labels_and_no_two_alike():
    values = [[0, 1], ["no", "yes"], ["big", "small", "tiny"], [False, True]]
    labels = Labels(["cat", "dog", "size", "old"], values, by_label=True)
    assert [labels.text(p) for p in [(), (0,), (1, 0), (1, 1), (0, 1, 2), (1, 0, 0, 0)]] == [
        "root",
        "not cat",
        "cat, not dog",
        "cat, dog",
        "dog, size = tiny",
        "only cat, size = big",
    ]
    assert labels.text((1, 1, 2), 9) == "…dog, size = tiny"
    assert labels.text((1, 1, 2, 1), 5) == "4 on: …old"
    binary = Labels(list("abcde"), [[0, 1]] * 5, by_label=True)
    prefixes = [p for depth in range(6) for p in np.ndindex(*[2] * depth)]
    assert len(set(map(binary.text, prefixes))) == len(prefixes)
    assert short_names(["Class1", "Class12"]) == ["1", "12"]
    assert short_names(["Monday", "Month"]) == ["Monday", "Month"]


@pytest.mark.parametrize("order", ["given", "6,0,5,1,4,2,3"])
def test_a_nodes_picture_has_its_own_decisions_wherever_it_stands(order):
    problem = opened(DataSource("rain", order=order))
    scene = row_scene(problem, STORY, "uniform-cost")
    marks, days = scene["tree"]["picture"]["marks"], problem.tree(STORY).order
    for node in scene["tree"]["nodes"][1:]:
        drawn = [marks[number]["attributes"] for number in node["marks"]]
        # A day is 20 wide, and a drop is blue.
        seen = [(float(m["d"][1:].split()[0]) // 20, int(m["fill"] == "#2f8fe8")) for m in drawn]
        assert seen == list(zip(days, unspell(node["prefix"]), strict=False))
        assert node["mention"].split(PART)[2] == ",".join(map(str, node["marks"])) + "`"
    names = [name for name, _ in scene["tree"]["levels"][1:]]
    assert names == [
        format(date(2015, 12, 1 + day), "%A" if order == "given" else "wet %a") for day in days
    ]


def test_the_end_sets_greedys_answer_beside_the_best_and_the_truth(rain):
    scene, tree = row_scene(rain, STORY, "astar:h_nl:2"), rain.tree(STORY)
    [pane], greedy = scene["panes"], search(tree, "greedy")
    [(node, tag)] = Still.at(scene, None)[0].tags.items()
    assert (unspell(scene["tree"]["nodes"][node]["prefix"]), tag) == (
        greedy.prefix,
        "greedy’s pick",
    )
    assert tag in figure.svg(Still.at(scene, None))
    assert tag in dot.dot(Still.at(scene, None))
    missed = sentence(pane["frames"][-1])
    assert missed.startswith("A* found `wet·wet·wet·wet·wet·wet·wet")
    assert missed.endswith(f"with only {greedy.probability:.3g}.")
    columns = dict(scene["details"]["answer"]["columns"])
    assert [columns[title][0] for title in columns] == [
        ("wet", False),
        ("dry", True),
        ("wet", False),
    ]
    assert scene["row"]["title"] == "Today: Monday 30 November 2015"
    [greedys] = row_scene(rain, STORY, "greedy")["panes"]
    assert "misses it" not in sentence(greedys["frames"][-1])


def test_exports_use_the_same_names_or_the_papers(rain):
    def exported(suffix, **options):
        shown = SingleSearch(View.of(row=STORY, **options), rain)
        return FORMATS[suffix].write(Exportable(shown.drawing, shown.trace))

    assert "[wet·wet·wet]" in exported(".csv")
    assert "wet·wet·wet" in exported(".dot")
    assert "#2f8fe8" in exported(".svg")
    assert "[111]" in exported(".csv", bits=True)
    assert "#2f8fe8" not in exported(".svg", bits=True)
    again = checked(stored_scene(Trace.loads(exported(".json").encode(), "a trace")))
    assert again["tree"]["picture"] == row_scene(rain, STORY, "greedy")["tree"]["picture"]


LAMPS = Sketch(9, 4, [[None, (f"M{x} 0h4v4h-4z", "#f5a623")] for x in (0, 5)])


def test_a_tree_of_ones_own_has_the_same_pictures(tmp_path):
    class Lamps:
        depth, sketch = 2, LAMPS

        def probabilities(self, prefix):
            return [0.4, 0.6]

    marks = {
        node["prefix"]: node["marks"] for node in scene_of(Lamps(), "exhaustive")["tree"]["nodes"]
    }
    assert (marks["00"], marks["01"], marks["11"]) == ([], [1], [0, 1])
    explorer.show(Lamps(), "exhaustive").save(tmp_path / "a.svg")
    assert (tmp_path / "a.svg").read_text(encoding="utf-8").count("M5 0h4v4h-4z") == 2


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Sketch(1, 1, [[('"/><script>', "ink")]]), "SVG path data"),
        (lambda: Sketch(1, 1, [[("M0 0", "url(#a)")]]), "SVG path data"),
        (lambda: Sketch(0, 1, []), "width is a number above 0"),
        (lambda: Sketch(1, 1, "M0 0"), "in lists"),
        (lambda: TableTree({"": 0.5}, sketch=LAMPS), "marks for 2 labels, not 1"),
    ],
)
def test_a_wrong_sketch_is_refused(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()


def test_a_stored_trace_cannot_bring_markup_in_its_sketch(rain):
    document = json.loads(SingleSearch(View.of(row=STORY), rain).trace().dumps())
    document["tree"]["sketch"]["ground"] = [['" onload="x', "ink"]]
    with pytest.raises(ValueError, match="damaged"):
        Trace.loads(json.dumps(document).encode(), "it")


def test_a_changed_row_has_the_tree_that_the_chain_gives_those_features(rain):
    row = Row(rain, STORY, "0:12.5,2:7")
    wanted = rain.chain.tree([12.5, 5.6, 7, 1.7])
    for prefix in [(), (1,), (0, 1, 1)]:
        assert row.tree.probabilities(prefix) == pytest.approx(wanted.probabilities(prefix))
    assert row.tree.probabilities(()) != pytest.approx(rain.tree(STORY).probabilities(()))
    assert (row.facts.truth, row.facts.card["edits"]) == (None, [(0, 12.5), (2, 7)])


def test_changing_a_nominal_feature_gives_another_rows_tree():
    problem = opened(DataSource("solar-flare"))
    fields = Row(problem, 500).facts.card["fields"]
    edit = ",".join(f"{field['position']}:{field['value']:g}" for field in fields)
    changed = Row(problem, 69, edit).tree.probabilities(())
    assert changed == pytest.approx(problem.tree(500).probabilities(()))
    assert changed != pytest.approx(problem.tree(69).probabilities(()))


@pytest.mark.parametrize(
    ("data", "edit", "cause"),
    [
        ("rain", "0=1", "position and a number"),
        ("rain", "0:1e99", "position and a number"),
        ("rain", "9:1", "features 0 to 3"),
        ("solar-flare", "0:1.5", "has the values 0 to"),
    ],
)
def test_a_wrong_change_names_its_cause(data, edit, cause):
    assert cause in open_page(data=data, edit=edit).warning[0].value


def test_a_change_stays_with_its_row_and_reaches_the_charts():
    def marginals(app):
        return figures_below(app)[1]["data"]

    app = open_page(part=MORE, data="rain", row=str(STORY), edit="0:30")
    assert marginals(app) != marginals(open_page(part=MORE, data="rain", row=str(STORY)))
    assert view_of(app.selectbox("method").set_value("greedy").run()).edit == "0:30"
    assert view_of(app.selectbox("row").set_value(1100).run()).edit == ""


@pytest.mark.parametrize("stored", ["csv", "svm"])
def test_the_card_shows_a_rows_identifier_and_the_features_that_matter(tmp_path, stored):
    X = np.random.default_rng(0).normal(size=(300, 9)).round(2)
    X[5, [2, 6]] = 0.4, -0.4
    Y = (X[:, [2, 6]] > 0).astype(int)
    if stored == "csv":
        table = pd.DataFrame(np.c_[X, Y]).add_prefix("x")
        table.insert(0, "id", [f"p{n:03}" for n in range(300)])
        table.to_csv(path := tmp_path / "a.csv", index=False)
    else:
        dump_svmlight_file(X, Y, str(path := tmp_path / "a.svm"), multilabel=True)
    data = load_dataset(path, labels="last:2" if stored == "csv" else None)
    problem = opened(DataSource("a"), data=data)
    assert set(weightiest(problem, 5, (1, 0))[:2]) == {2, 6}
    card = row_scene(problem, 5, "greedy")["row"]
    assert card["title"] == ("id: p005" if stored == "csv" else "Row 5 of a")
    assert search(Row(problem, 5, "2:-3").tree).labels == (0, 0)


def test_a_chain_without_names_keeps_its_bit_strings():
    data = load_dataset("xor")
    chain = ProbabilisticClassifierChain(LogisticRegression()).fit(data.X, data.Y)
    assert Labels.of(chain.tree([0, 1])).text((1, 0)) == "10"


def test_a_lesson_that_speaks_in_bit_strings_shows_them(tmp_path):
    slides = "## A\nshow: /?data=xor\nSee `10`.\n## B\nSee {answer}."
    (path := tmp_path / "a.md").write_text(f"# T\ngoal: g\n{slides}")
    assert [scene["bits"] for scene in lesson_in(path)["scenes"]] == [True, False]


def test_different_searches_get_different_file_names(rain):
    changes = [{}, {"row": 1}, {"row": 2}, {"edit": "0:1"}, {"edit": "0:2"}, {"noise": 0.1}]
    changes += [{"method": f"astar:formula:g {sign} 0.1"} for sign in "+-"]
    stems = [file_stem(SingleSearch(View.of(data="rain", **each), rain)) for each in changes]
    assert len(set(stems)) == len(stems)
    assert stems[1] == "rain-row-1-astar-h_nl-2"


def test_a_mistyped_order_is_refused_and_the_page_goes_on():
    app = open_page(data="xor")
    app.selectbox("order").options.append("0,1")  # as typing does
    app.selectbox("order").set_value("0,1").run()
    assert view_of(app).source.order == "given"
    assert "still shows what it showed" in app.warning[0].value
    assert figures_below(app)


def test_a_tree_leaves_the_address_with_its_data():
    app = open_page(data="own-tree", tree="0.3")
    assert "tree" not in app.selectbox("data").set_value("xor").run().query_params
    assert app.selectbox("data").set_value("own-tree").run().query_params["tree"] == "0.3"


@pytest.mark.parametrize("link", [{"data": "rain"}, {"data": "digit-pixels"}], ids=str)
def test_the_most_probable_label_sets_have_names_of_their_own(link):
    layout = figures_below(open_page(part=MORE, **link))[0]["layout"]
    assert len(set(layout["yaxis"]["ticktext"])) == 8


def test_a_saved_chain_that_refuses_made_up_rows_still_has_a_card_and_takes_a_change(tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).integers(0, 3, (90, 6)) * 2).add_prefix("x")
    table.assign(a=table["x0"] // 4, b=table["x1"] // 4).to_csv(tmp_path / "a.csv", index=False)
    data = load_dataset(tmp_path / "a.csv", labels="a,b")
    chain = ProbabilisticClassifierChain(LogisticRegression(), preprocessor=OneHotEncoder())
    joblib.dump(chain.fit(table, data.Y), tmp_path / "a.pkl")
    saved = Workspace(saved=SavedChain(tmp_path / "a.pkl"))
    problem = opened(DataSource("a", base="chain"), saved, data=data)
    assert Row(problem, 0).facts.card["about"] == "The first 4 of 6 features:"
    assert search(Row(problem, 0, "0:4,1:0").tree).labels == (1, 0)
    with pytest.raises(ValueError, match="unknown categories"):
        search(Row(problem, 0, "0:3").tree)
