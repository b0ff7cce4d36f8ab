"""`fit` and `predict`: saved chains, known labels and rules, and the table that comes out."""

import itertools
import pickle
import re
import shlex
import tempfile
from pathlib import Path

import joblib
import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, f1_score, hamming_loss
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.multioutput import ClassifierChain, MultiOutputClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from core import ProbabilisticClassifierChain, load_dataset, search
from core.fitting.split import random_split
from core.predicting.saved_chain import SavedChain
from core.sources.kinds.data_set import DataSource
from explorer.cli.main import main
from explorer.host.workspace import Workspace
from tests.explorer.test_own_data import launch
from tests.explorer.test_pages import open_page, view_of
from tests.needs import need_scikit_learn
from tests.sources import opened

LABELS = ["rain", "wind", "size"]
TAGS = ["big cat", "dog", "fish"]
FIXTURES = Path(__file__).parents[1] / "fixtures"


def weather(rows=80):
    chance = np.random.default_rng(0)
    x, kind = chance.normal(size=rows).round(2), chance.choice(["u", "v", "w"], rows)
    blurred = x + chance.normal(size=rows)
    return pd.DataFrame(
        {
            "id": [f"R{n}" for n in range(rows)],
            "x": x,
            "kind": kind,
            "paid": chance.random(rows) < 0.5,
            "rain": np.where(blurred > 0, "yes", "no"),
            "wind": ((kind == "u") | (blurred > 0.7)) * 1,
            "size": np.where(x > 0.8, "l", np.where(x > -0.5, "m", "s")),
        }
    )


def pets(rows=60):
    chance = np.random.default_rng(1)
    Y = pd.DataFrame((chance.random((rows, 3)) < 0.4) * 1, columns=TAGS)
    sounds = [" ".join(np.array(["roars", "barks", "swims"])[y == 1]) for y in Y.to_numpy()]
    texts = [f"pet number {n} often {sound}".strip() for n, sound in enumerate(sounds)]
    tags = [";".join(Y.columns[y == 1]) for y in Y.to_numpy()]
    return pd.DataFrame({"id": [f"P{n}" for n in range(rows)], "about": texts, "tags": tags}), Y


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    weather().to_csv("own.csv", index=False)
    weather().drop(columns=LABELS).query("kind != 'u'").iloc[:, ::-1].to_csv("new.csv", index=False)
    pets()[0].to_csv("pets.csv", index=False)


def run(words):
    try:
        return main(shlex.split(words))
    except SystemExit as stop:
        return stop.code


def predicted(words):
    assert run(f"predict {words} --out out.csv") == 0
    return pd.read_csv("out.csv", keep_default_na=False)


def fit(words="own.csv --labels last:3"):
    assert run(f"fit {words} --out chain.pkl") == 0
    return joblib.load("chain.pkl")


def ours(**options):
    return ProbabilisticClassifierChain(LogisticRegression(), **options)


@pytest.mark.parametrize(
    ("source", "options", "new"),
    [
        ("own.csv", "--labels last:3 --order random --seed 3 --on no", "new.csv"),
        ("pets.csv", "--labels tags:tags --text about --base bayes", "pets.csv"),
    ],
)
def test_a_saved_chain_predicts_as_a_new_fit_does(source, options, new, link_fits):
    fit(f"{source} {options}")
    predicted(f"{source} {options} {new}")
    direct, _ = Path("out.csv").read_bytes(), link_fits.clear()
    predicted(f"--chain chain.pkl {new}")
    assert (Path("out.csv").read_bytes(), link_fits) == (direct, [])


def test_the_scores_are_scikit_learns(capsys):
    data = load_dataset("yeast")
    X, Y = data.X[:200, :8], data.Y[:200, :5]
    pd.DataFrame(np.hstack([X, Y])).add_prefix("c").to_csv("y.csv", index=False)
    fit("y.csv --labels last:5 --seed 2")
    printed, (training, held) = capsys.readouterr().out, random_split(200, 2)
    assert "40 held-out rows" in printed
    X = StandardScaler().fit(X[training]).transform(X)
    chain = ClassifierChain(LogisticRegression()).fit(X[training], Y[training])
    apart = MultiOutputClassifier(LogisticRegression()).fit(X[training], Y[training])
    sets = np.array(list(itertools.product((0, 1), repeat=5)))

    def joint(x):
        given = np.hstack([np.tile(x, (32, 1)), sets])
        edges = (link.predict_proba(given[:, : 8 + n]) for n, link in enumerate(chain.estimators_))
        return np.prod([edge[range(32), sets[:, n]] for n, edge in enumerate(edges)], axis=0)

    joints, greedy = np.array(list(map(joint, X[held]))), chain.predict(X[held])
    greedy_places = (greedy @ [16, 8, 4, 2, 1]).astype(int)
    for name, (found, chances) in {
        "exact search": (sets[joints.argmax(axis=1)], joints.max(axis=1)),
        "greedy": (greedy, joints[range(40), greedy_places]),
        "binary relevance": (
            apart.predict(X[held]),
            np.max(apart.predict_proba(X[held]), axis=2).prod(axis=0),
        ),
    }.items():
        f1 = f1_score(Y[held], found, average="samples", zero_division=1)
        scores = accuracy_score(Y[held], found), 1 - hamming_loss(Y[held], found), f1
        scores += (chances.mean(),)
        assert re.search(name + "".join(f" +{100 * score:.1f}%" for score in scores), printed)


def scores_in(printed):
    """How many rows were judged; the share right, the Hamming accuracy and the share expected."""
    rows = int(re.search(r"Scores on the (\d+) row", printed)[1])
    line = re.search(r"^the chain +([\d.]+)% +([\d.]+)% +\S+ +([\d.]+)%$", printed, re.MULTILINE)
    assert f"in {line[3]}% of these rows. It got {line[1]}%." in printed
    return [rows, *map(float, line.groups())]


def scores_of(right, chances):
    shares = right.all(axis=1).mean(), right.mean(), chances.mean()
    return pytest.approx([len(right), *(100 * share for share in shares)], abs=0.051)


@pytest.mark.parametrize("saved_by", ["fit", "python"])
@pytest.mark.parametrize("rule", ["", "--rule 'wind'"])
def test_predict_scores_the_rows_that_have_all_their_labels(saved_by, rule, capsys):
    if saved_by == "fit":
        fit()
    else:
        joblib.dump(ours(order=[2, 0, 1]).fit(weather()[["x"]], weather()[LABELS]), "chain.pkl")
    test = weather(50)
    test.loc[:3, "size"] = ["", "?", "xl", "xl"]
    test.replace({"yes": "TRUE", "no": "FALSE"}).iloc[:, ::-1].to_csv("test.csv", index=False)
    capsys.readouterr()
    found = predicted(f"--chain chain.pkl test.csv {rule}")[2:]
    right = found[LABELS].to_numpy() == test[LABELS][2:].to_numpy()
    printed = capsys.readouterr()
    assert scores_in(printed.out) == scores_of(right, found["probability"])
    assert "such as 'xl'. The answers for those rows count as wrong" in printed.err


def test_a_tag_that_a_row_does_not_list_is_scored_as_off(capsys):
    fit("pets.csv --labels tags:tags --text about")
    table, Y = pets()
    table.assign(about=table["about"].shift(1, fill_value="roars")).assign(
        tags=table["tags"].mask(table.index < 5, "?")
    ).to_csv("test.csv", index=False)
    capsys.readouterr()
    found = predicted("--chain chain.pkl test.csv")[5:]
    right = found[TAGS].to_numpy() == Y[5:].to_numpy()
    printed = capsys.readouterr()
    assert scores_in(printed.out) == scores_of(right, found["probability"])
    assert f"the {(table['tags'][5:] == '').sum()} empty cell(s)" in printed.err


def test_a_blank_that_meant_no_in_training_is_scored_as_no(capsys):
    table = weather().replace({"yes": "x", "no": ""})
    table.to_csv("own.csv", index=False)
    found = predicted("own.csv own.csv --labels last:3 --blank-means-no")
    right = found[LABELS].to_numpy() == table[LABELS].to_numpy()
    assert scores_in(capsys.readouterr().out) == scores_of(right, found["probability"])


@pytest.mark.parametrize("words", ["new.csv", "own.csv --given", "part.csv"])
def test_nothing_is_scored_without_a_truth_that_was_kept_from_the_chain(words, capsys):
    fit()
    weather().drop(columns="wind").to_csv("part.csv", index=False)
    capsys.readouterr()
    predicted(f"--chain chain.pkl {words}")
    [line] = capsys.readouterr().out.splitlines()
    assert line.endswith("most probable answer, which may still be wrong.")


def test_the_file_is_the_chain_with_plain_data_and_a_version(capsys):
    chain = fit()
    assert chain.predict([[2.5, 1, 0, 0, 1]]).tolist() == [[1, 1, "l"]]
    assert b"core." not in pickle.dumps(chain.schema_)
    chain.schema_["version"] = 3
    joblib.dump(chain, "chain.pkl")
    assert run("predict --chain chain.pkl new.csv --out out.csv") == 2
    assert "chain format 3" in capsys.readouterr().err


def test_a_file_of_the_first_format_predicts_as_it_did():
    need_scikit_learn((FIXTURES / "chain-v1/scikit-learn.txt").read_text().strip())
    folder = shlex.quote(str(FIXTURES / "chain-v1"))
    found = predicted(f"--chain {folder}/chain.pkl {folder}/new.csv")
    then = pd.read_csv(FIXTURES / "chain-v1/predicted.csv", keep_default_na=False)
    pd.testing.assert_frame_equal(found[then.columns], then)


def test_a_saved_chain_searches_data_with_fewer_values_in_another_order(caplog):
    fit()
    wanted = predicted("--chain chain.pkl new.csv")
    fewer = weather().query("kind != 'u'").iloc[:, ::-1].replace({"yes": "TRUE", "no": "FALSE"})
    fewer.to_csv("fewer.csv", index=False)
    data, saved = load_dataset("fewer.csv", labels="first:3"), SavedChain("chain.pkl")
    problem = opened(DataSource("fewer", base="chain"), Workspace(saved=saved), data=data)
    found = [search(problem.tree(row)).probability for row in range(9)]
    assert found == pytest.approx(wanted["probability"][:9].tolist())
    truths = zip(fewer["rain"] == "TRUE", fewer["wind"], fewer["size"], strict=True)
    assert [problem.truth(row) for row in range(len(fewer))] == list(truths)
    fewer.replace({"w": "q"}).to_csv("fewer.csv", index=False)
    assert run("search fewer.csv --labels first:3 --chain chain.pkl") == 0
    assert "such as 'q'" in caplog.text


def test_known_labels_and_rules_give_the_best_label_set_that_fits(capsys):
    chain, table = fit(), weather()[:6]
    known = {"rain": ["Y", "", "no", "?", "yes", ""], "size": ["", "S", "", "", "s", ""]}
    table.drop(columns="wind").assign(**known).to_csv("new.csv", index=False)
    plain = predicted("--chain chain.pkl new.csv")
    assert "labels in 5 cells, which were not used" in capsys.readouterr().err
    assert "note" not in plain
    found = predicted("--chain chain.pkl new.csv --given --rule 'rain = yes -> not size = s'")
    assert "No answer for row 4," in capsys.readouterr().err
    assert found.loc[4, [*LABELS, "probability"]].tolist() == ["", "", "", 0]
    assert (found["note"] != "").tolist() == [row == 4 for row in range(6)]
    X = load_dataset("own.csv", labels="last:3").X
    for row, rains, sizes in [(0, [1], "lm"), (1, [0], "s"), (2, [0], "lms"), (3, [0, 1], "lms")]:
        sets = [s for s in itertools.product(rains, (0, 1), sizes) if s[::2] != (1, "s")]
        joint = chain.label_set_proba(X[[row] * len(sets)], np.array(sets, object))
        rain, wind, size = sets[joint.argmax()]
        assert found.loc[row, LABELS].tolist() == [["no", "yes"][rain], str(wind), size]
        assert found["probability"][row] == pytest.approx(joint.max())


def test_listed_tags_are_on_and_the_others_unknown(capsys):
    fit("pets.csv --labels tags:tags --text about")
    Path("new.csv").write_text("about,tags\nit often barks,big cat\nit often swims,\n")
    found = predicted("--chain chain.pkl new.csv --given")
    assert list(found) == [
        "row",
        "about",
        "tags (input)",
        *TAGS,
        "probability",
        "proven_optimal",
        "tags",
    ]
    assert found["tags"].tolist() == ["big cat; dog", "fish"]
    Path("new.csv").write_text("about,tags\nit often barks,Fish|newt\nit is quiet,\n")
    found = predicted("--chain chain.pkl new.csv --given --rule 'count >= 1'")
    assert (found["tags"][0], found.loc[1, TAGS].sum()) == ("dog; fish", 1)
    assert "such as 'newt'" in capsys.readouterr().err


def test_a_tick_is_known_and_a_blank_is_not():
    weather().replace({"yes": "x", "no": ""}).to_csv("own.csv", index=False)
    Path("new.csv").write_text("x,kind,paid,rain\n-3,v,True,X\n3,v,True,\n3,v,True,no\n")
    found = predicted("own.csv new.csv --labels last:3 --blank-means-no --given")
    assert found["rain"].tolist() == ["x", "x", ""]


def _encoder():
    coder = OneHotEncoder(handle_unknown="ignore")  # which hides a wrong spelling of True
    return make_column_transformer((coder, ["kind", "paid"]), (StandardScaler(), [1]))


def _dummies(table):
    return pd.get_dummies(table[["x", "kind", "paid"]], dtype=float)


@pytest.mark.parametrize(
    ("model", "features", "labels"),
    [
        (make_pipeline(_encoder(), ours()), lambda table: table, LABELS),
        (GridSearchCV(ours(), {"estimator__C": [0.1, 1]}, cv=KFold(2)), _dummies, LABELS),
        (ours(preprocessor=_encoder()), lambda table: table.iloc[:, :4], LABELS[::-1]),
        (
            ProbabilisticClassifierChain(make_pipeline(_encoder(), LogisticRegression())),
            lambda table: table[["kind", "x", "paid"]],
            ["wind"],
        ),
    ],
)
def test_a_chain_from_python_finds_its_columns_by_name(model, features, labels):
    table = weather()
    joblib.dump(model.fit(features(table), table[labels]), "chain.pkl")
    wanted = model.predict(features(table))[table["kind"] != "u"]
    found = predicted("--chain chain.pkl new.csv")
    assert found[labels].to_numpy().tolist() == wanted.tolist()
    chain = getattr(model, "best_estimator_", model)
    if isinstance(chain, ProbabilisticClassifierChain):
        joint = chain.infer(features(table)).probability[table["kind"] != "u"]
        assert found["probability"].tolist() == pytest.approx(joint.tolist())
    assert found["id"].tolist() == table.query("kind != 'u'")["id"].tolist()


def test_a_chain_without_names_takes_columns_by_position_and_says_so(capsys):
    table = weather()[["id", "x", "paid", "wind"]].assign(calm=lambda t: (t["x"] > 0) * 1)
    X, Y = table[["x", "paid"]].to_numpy(float), table[["wind", "calm"]].to_numpy(float)
    joblib.dump(model := ClassifierChain(LogisticRegression()).fit(X, Y), "chain.pkl")
    table[~table["paid"]].to_csv("new.csv", index=False)
    assert run("predict --chain chain.pkl new.csv --out out.csv") == 2
    assert "say which with --labels" in capsys.readouterr().err
    found = predicted("--chain chain.pkl new.csv --labels last:2")
    assert "in order: x, paid." in capsys.readouterr().err
    wanted = ProbabilisticClassifierChain.from_sklearn(model).infer(X[~table["paid"]])
    assert found["probability"].tolist() == pytest.approx(wanted.probability.tolist())
    assert (list(found)[-4:-2], found["wind"].dtype) == (["wind", "calm"], np.int64)


@pytest.mark.parametrize(
    ("model", "columns"),
    [
        (make_pipeline(TfidfVectorizer(), ours()), "about"),
        (make_pipeline(TfidfVectorizer(), ClassifierChain(LogisticRegression())), "about"),
        (ours(preprocessor=TfidfVectorizer()), "about"),
        (
            make_pipeline(make_column_transformer((TfidfVectorizer(), "about")), ours()),
            ["id", "about"],
        ),
    ],
)
def test_a_pipeline_takes_raw_text_in_every_command(model, columns, capsys):
    table, Y = pets()
    joblib.dump(model.fit(table[columns], Y), "chain.pkl")
    table.assign(about=table["about"].mask(table.index == 3, "")).to_csv("pets.csv", index=False)
    table.loc[3, "about"] = ""
    if isinstance(last := getattr(model, "steps", [[model]])[-1][-1], ClassifierChain):
        last = ProbabilisticClassifierChain.from_sklearn(last)
    wanted = last.infer(table[columns] if last is model else model[:-1].transform(table[columns]))
    found = predicted("--chain chain.pkl pets.csv")
    assert found["probability"].tolist() == pytest.approx(wanted.probability.tolist())
    assert found["about"].tolist() == table["about"].tolist()
    table.assign(age=table.index % 5).to_csv("pets.csv", index=False)
    options = "pets.csv --labels tags:tags --chain chain.pkl"
    assert run(f"search {options}") == 2
    assert "--text COLUMN" in capsys.readouterr().err.splitlines()[-1]
    assert run(f"search {options} --text about --row 5") == 0
    assert f"{wanted.probability[5]:.6g}" in capsys.readouterr().out
    assert run(f"audit {options} --text about --heuristic 'h_nl(1)' --rows 2") == 0


def test_two_columns_of_text_are_not_chosen_between(capsys):
    table, Y = pets()
    joblib.dump(ours(preprocessor=TfidfVectorizer()).fit(table["about"], Y), "chain.pkl")
    table.assign(title=table["about"].str.upper()).to_csv("new.csv", index=False)
    assert run("predict --chain chain.pkl new.csv --out out.csv") == 2
    assert "--text COLUMN" in capsys.readouterr().err
    assert "title" in predicted("--chain chain.pkl new.csv --text title")


@pytest.mark.parametrize("saved_by", ["fit", "python"])
def test_the_app_opens_a_saved_chain_on_text(saved_by):
    table, Y = pets()
    if saved_by == "fit":
        fit("pets.csv --labels tags:tags --text about")
        table[Y["dog"] == 0].to_csv("pets.csv", index=False)  # so that it lacks a tag
    else:
        joblib.dump(make_pipeline(TfidfVectorizer(), ours()).fit(table["about"], Y), "chain.pkl")
    data = ["--data", Path("pets.csv").resolve(), "--labels", "tags:tags", "--text", "about"]
    app = open_page(workspace=launch(*data, "--chain", Path("chain.pkl").resolve()))
    assert (view_of(app).source.base, list(app.warning)) == ("chain", [])


def test_a_workbook_has_the_same_cells_and_no_formula():
    table = weather().rename(columns={"rain": "=1+1", "wind": "probability"})
    table.assign(id="=" + table["id"]).to_csv("own.csv", index=False)
    plain = predicted("own.csv own.csv --labels last:3")
    assert run("predict own.csv --out out.xlsx own.csv --labels last:3") == 0
    head, *rows = sheet = list(openpyxl.load_workbook("out.xlsx").active)
    assert [cell.value for cell in head][-5:-3] == ["=1+1", "probability (label)"]
    assert "f" not in {cell.data_type for row in sheet for cell in row}
    assert plain["id"][0] == "'=R0"
    for row, line in zip(rows, plain.assign(id=plain["id"].str[1:]).to_numpy(), strict=True):
        assert [cell.value for cell in row[-5:]] == pytest.approx(line[-5:].tolist())
        assert [cell.value for cell in row[:-5]][1:] == list(map(str, line[1:-5]))


def test_a_workbook_needs_no_temporary_file_and_cuts_no_text(capsys, monkeypatch):
    fit()
    monkeypatch.setattr(tempfile, "tempdir", "unwritable")
    assert run("predict --chain chain.pkl new.csv --out out.xlsx") == 0
    weather().assign(id="R" * 40_000 + weather()["id"]).to_csv("long.csv", index=False)
    before, _ = Path("out.xlsx").read_bytes(), capsys.readouterr()
    assert run("predict --chain chain.pkl long.csv --out out.xlsx") == 2
    assert "Save the table as CSV." in capsys.readouterr().err.splitlines()[-1]
    assert Path("out.xlsx").read_bytes() == before


def test_what_would_do_nothing_or_harm_is_refused(capsys):
    fit()
    weather().assign(rain="maybe").to_csv("odd.csv", index=False)
    Path("model.csv").write_bytes(Path("chain.pkl").read_bytes())
    Path("data").write_bytes(Path("own.csv").read_bytes())
    before, saved = {p: p.read_bytes() for p in Path().iterdir()}, "predict --chain chain.pkl"
    for words, cause in {
        "predict new.csv --out o.csv": "SOURCE and NEW",
        f"{saved} own.csv new.csv --out o.csv": "together with SOURCE",
        f"{saved} new.csv --out o.csv --order random": "does not apply without SOURCE",
        f"{saved} new.csv --out o.csv --labels last:1": "leave out --labels",
        f"{saved} new.csv --out o.csv --text kind": "leave out --text",
        f"{saved} new.csv --out o.csv --given": "nothing to keep",
        f"{saved} odd.csv --out o.csv --given": "'maybe' in row 1",
        f"{saved} new.csv --out o.csv --rule snow": "snow",
        f"{saved} new.csv --out o.txt": ".csv or .xlsx",
        f"{saved} pets.csv --out o.csv": "lacks the feature 'x'",
        f"{saved} new.csv --out ./new.csv": "is an input",
        "predict --chain model.csv new.csv --out model.csv": "is an input",
        "fit data --labels last:3 --out data": "is an input",
        "fit own.csv --labels last:3 --out new.csv": "as a pickle",
        "fit own.csv --labels last:3 --out .": "is a folder",
        "fit own.csv --labels last:3 --out m.pkl --rule wind --rule 'not wind'": "not wind",
        "search own.csv --labels last:3 --on no --chain chain.pkl": "as when it was fitted (--on",
        "search own.csv --labels last:2 --chain chain.pkl": "the label 'rain'",
    }.items():
        assert (run(words), cause in capsys.readouterr().err) == (2, True), words
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
