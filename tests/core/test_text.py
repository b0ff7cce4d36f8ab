"""Columns of free text, from the file to the fitted chain."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.multioutput import ClassifierChain
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from core import ProbabilisticClassifierChain, load_dataset, run_study
from core.chains.estimators.naming import output_names
from core.chains.estimators.words import tokenise
from core.data.loading import load_one_of, load_table
from core.data.summary import Summary
from core.data.tables.features import decode, encode
from core.data.tables.label_choice import choose_labels
from core.data.tables.roles import text_proposal
from core.errors import InputError, UnaffordableError
from core.fitting.bases import BASES
from core.sources.kinds.data_set import DataSource
from core.study.pieces import digest
from explorer.host.limits import PUBLIC
from tests.sources import opened

CUES = {"audio": "music", "editing": "editor", "game": "chess"}


def posts(count=90):
    """Each tag has a word that mostly gives it away, and each row a word of its own."""
    chance, lines = np.random.default_rng(0), []
    for row in range(count):
        tags = [tag for tag in CUES if chance.random() < 0.4]
        cues = [CUES[tag] for tag in tags if chance.random() < 0.9]
        filler = chance.choice(["small", "fast", "free", "new", "simple"], 2).tolist()
        title = " ".join(["The", *filler, *cues, f"tool{row}"])
        lines.append([chance.normal(), title, chance.choice(["a", "b", "c"]), ";".join(tags)])
    return pd.DataFrame(lines, columns=["size", "title", "kind", "tags"])


def loaded(folder, frame, text="title"):
    frame.to_csv(path := folder / "posts.csv", index=False)
    return load_dataset(path, labels="tags:tags", text=text)


@pytest.fixture
def alone(tmp_path):
    return loaded(tmp_path, posts()[["title", "tags"]])


@pytest.fixture
def mixed(tmp_path):
    frame = posts()
    frame.loc[3, "title"] = frame.loc[4, "size"] = frame.loc[5, "kind"] = None
    return loaded(tmp_path, frame)


def test_a_chain_equals_scikit_learns_on_tf_idf_of_the_training_rows(alone):
    texts, model = posts()["title"].tolist(), LogisticRegression(C=10, tol=1e-10)
    chain = ProbabilisticClassifierChain(model, method="greedy").fit(alone.X[:60], alone.Y[:60])
    oracle = make_pipeline(TfidfVectorizer(sublinear_tf=True), ClassifierChain(model))
    oracle.fit(texts[:60], alone.Y[:60])
    chain = pickle.loads(pickle.dumps(chain))
    for rows in (alone.X[60:], alone.X[60:, 0], texts[60:], pd.Series(texts[60:])):
        assert chain.predict(rows).tolist() == oracle.predict(texts[60:]).tolist()
    first = oracle.predict_proba(texts[70:71])[0, 0]
    for row in (alone.X[70], texts[70]):
        assert chain.tree(row).probabilities(())[1] == pytest.approx(first)


def test_a_model_that_needs_dense_rows_gets_them_and_a_column_of_x_will_do(alone):
    chain = ProbabilisticClassifierChain(GaussianNB()).fit(alone.X[:, 0], alone.Y)
    assert chain.score(alone.X, alone.Y) > 0.9


def test_a_vectoriser_of_ones_own_takes_the_place_of_ours(alone):
    own = TfidfVectorizer(vocabulary=["chess"])
    chain = ProbabilisticClassifierChain(LogisticRegression(), preprocessor=own)
    with pytest.raises(InputError, match=r"Give X\[:, 0\]"):
        chain.fit(alone.X, alone.Y)
    assert chain.fit(alone.X[:, 0], alone.Y).estimators_[0].n_features_in_ == 1


def test_strings_of_ones_own_are_not_taken_for_free_text():
    with pytest.raises(ValueError, match="convert string"):
        ProbabilisticClassifierChain(LogisticRegression()).fit([["a"], ["b"]], [[0], [1]])


def test_only_the_training_rows_words_are_inputs(mixed):
    problem = opened(DataSource("posts"), data=mixed)
    names, inputs = problem.input_names, problem.rows.features
    assert names[:4] == ["size", "kind=a", "kind=b", "kind=c"]
    known = {row for row in range(90) if f"“tool{row}”" in names}
    assert known == set(range(90)) - {3, *problem.held_out}
    has_word = inputs[:, [names.index("“chess”")]].toarray().ravel() > 0
    assert has_word.tolist() == ["chess" in text for text in mixed.X[:, 1]]


@pytest.mark.parametrize("base", [*BASES, "paper"])
def test_every_base_model_learns_from_text_beside_other_columns(mixed, base):
    source = (
        DataSource("posts", protocol=base) if base == "paper" else DataSource("posts", base=base)
    )
    problem = opened(source, data=mixed)
    found = problem.chain.predict([[0.0, cue, 1, 0, 0] for cue in CUES.values()])
    assert np.diag(found).sum() >= 2
    assert problem.with_rows(mixed.X[3:6]).tree(1).probabilities(()) == pytest.approx(
        problem.tree(4).probabilities(())
    )


def test_new_rows_are_coded_by_name_and_give_their_text_back(mixed, tmp_path):
    (path := tmp_path / "new.csv").write_text('kind,title,size\nb,"Chess, NA",1\nc,,2\na,007,3\n')
    X = encode(load_table(path), mixed.features, [], as_sparse=sparse.issparse(mixed.X))
    assert decode(X, mixed.features).to_numpy().tolist() == [
        [1, "Chess, NA", "b"],
        [2, "", "c"],
        [3, "007", "a"],
    ]
    assert Summary.of(mixed).missing_cells == 3


def test_a_sparse_arff_file_may_have_text(tmp_path):
    head = (
        "@relation 'r: -C 1'\n@attribute y {0,1}\n@attribute n real\n@attribute s string\n@data\n"
    )
    (path := tmp_path / "a.arff").write_text(head + "{0 1,2 'a b c'}\n{1 2}\n{2 ?}\n")
    assert load_dataset(path, text="s").X.tolist() == [[0, "a b c"], [2, ""], [0, ""]]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("columns", [["body", "tags"], ["body"]], ids=len)
def test_texts_of_several_lines_are_read_whole(tmp_path, separator, columns):
    bodies = [f"Dear {n}, hello;\nyes, it is; or not\n\nbye, now" for n in "abcdefgh"]
    frame = pd.DataFrame({"body": bodies, "tags": [*"xyxyxyx", ""]})[columns]
    frame.to_csv(path := tmp_path / "a.csv", index=False, sep=separator)
    assert load_table(path).preview(9, [0])["body"].tolist() == bodies


def test_a_file_of_one_column_may_have_separators_in_a_few_texts(tmp_path):
    titles = ["A chess game", "Plays music, and edits it", "An editor; small", "Mail", "A clock"]
    (path := tmp_path / "new.csv").write_text("\n".join(["title", *titles]))
    assert load_table(path).preview(9, [0])["title"].tolist() == titles


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Émile’s C_library, v2!", ["émile", "s", "c", "library", "v2"]),
        ("हिन्दी पाठ", ["हिन्दी", "पाठ"]),
        ("GNU编辑器🙂", ["gnu", "编", "辑", "器", "🙂", "编辑", "辑器"]),
    ],
)
def test_words_in_any_script(text, found):
    assert tokenise(text) == found


def test_free_text_is_proposed_and_the_option_is_named(tmp_path):
    frame = posts().assign(code=[f"x{n}" for n in range(90)])
    frame["chinese"] = [f"一个简单的文本编辑器{n}" for n in range(90)]
    data, option = loaded(tmp_path, frame, None), "(--text COLUMN; in Python, text=)."
    assert (data.X.dtype, data.notes[-1].endswith(option)) == (np.float64, True)
    table = load_table(tmp_path / "posts.csv")
    assert text_proposal(table, choose_labels(table, "tags:tags", None)) == ["title", "chinese"]
    with pytest.raises(InputError, match=r"'title' can be used as features \(--text"):
        loaded(tmp_path, frame[["title", "tags"]], None)
    both = loaded(tmp_path, frame, ["chinese", "title"])
    assert "“编辑” in chinese" in opened(DataSource("posts"), data=both).input_names


@pytest.mark.parametrize(
    ("text", "cause"),
    [("titel", "Did you mean 'title'"), ("tags", "both a label and"), ("blank", "is empty")],
)
def test_a_wrong_text_column_names_its_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        loaded(tmp_path, posts().assign(blank=""), text)


def test_among_several_data_sets_one_may_lack_the_column(alone, tmp_path):
    posts().to_csv(path := tmp_path / "other.csv", index=False)
    assert "no column 'body'" in load_one_of(2, path, "tags:tags", text="body").notes[0]
    with pytest.raises(InputError, match="has no text"):
        load_dataset("xor", text="body")


def test_texts_without_a_word(tmp_path):
    frame = posts().assign(title="!!")
    assert len(opened(DataSource("posts"), data=loaded(tmp_path, frame)).input_names) == 4
    with pytest.raises(InputError, match="not one word"):
        opened(DataSource("posts"), data=loaded(tmp_path, frame[["title", "tags"]]))


def test_a_study_learns_from_the_words_and_tells_texts_apart(alone, tmp_path):
    assert run_study(alone, "greedy", timed_rows=1)["subset_loss"].item() < 0.3
    frame = posts()[["title", "tags"]]
    assert digest(loaded(tmp_path, frame)) == digest(alone)
    frame.loc[7, "title"] += "s"
    assert digest(loaded(tmp_path, frame)) != digest(alone)


def test_a_public_host_counts_a_text_as_many_columns(tmp_path):
    frame = posts(1_000)
    PUBLIC.check_fit(DataSource("posts", base="svm"), loaded(tmp_path, frame, None))
    PUBLIC.check_fit(DataSource("posts"), data := loaded(tmp_path, frame))
    with pytest.raises(UnaffordableError):
        PUBLIC.check_fit(DataSource("posts", base="svm"), data)


def test_the_inputs_of_a_users_own_steps_are_named():
    steps = make_column_transformer((StandardScaler(), ["size"]), (TfidfVectorizer(), "title"))
    steps = make_pipeline(steps).fit(pd.DataFrame({"size": [1, 2], "title": ["go", "chess"]}))
    assert output_names(steps, ["size", "title"]) == ["size", "“chess”", "“go”"]
