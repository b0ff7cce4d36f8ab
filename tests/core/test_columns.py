"""What becomes of a column: numbers, categories, or set aside."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from core.data.formats.reading import read_table
from core.data.summary import Summary
from core.data.tables.features import encode
from tests.core.test_formats import read

ROWS = range(30)


def with_column(cell, labels="cat,dog"):
    columns = {"x": [n * 7 % 11 / 2 for n in ROWS], "col": list(map(cell, ROWS))}
    frame = pd.DataFrame(columns | {"cat": [n % 2 for n in ROWS], "dog": [n % 3 % 2 for n in ROWS]})
    return read(frame.to_csv(index=False), labels)


@pytest.mark.parametrize("step", [1, 6])
@pytest.mark.parametrize(
    "form", ["{}kg", "{}.0°C", "{} km/h", "{}m²", "{} µg", "{} minutes", "${}", "{} €", "{}ms"]
)
def test_a_column_in_one_unit_is_numbers(form, step):
    data = with_column(lambda n: form.format(n // step - 2))
    assert data.X[:, 1].tolist() == [n // step - 2 for n in ROWS]


@pytest.mark.parametrize("form", ["({})", "{}-"])
def test_negative_numbers_as_accountants_write_them(form):
    data = with_column(lambda n: form.format(n / 2) if n % 2 else n / 2)
    assert data.X[:, 1].tolist() == [n / 2 * (-1) ** n for n in ROWS]


def test_units_that_differ_are_never_dropped():
    data = with_column(lambda n: f"{n}{'kg' if n % 2 else 'g'}")
    assert data.set_aside == {"col": "numbers that are not all in one unit"}
    assert "col" not in with_column(lambda n: f"{n}m{'s' * (n % 2)}").feature_names
    features = with_column(lambda n: f"{n} day{'s' * (n != 1)}").features
    assert encode(read_table(b"x,col\n1,1 day\n"), features, []).tolist() == [[1, 1]]
    with pytest.raises(ValueError, match="is in h, and in training it was in days"):
        encode(read_table(b"x,col\n1,5h\n"), features, [])


def test_classes_that_look_like_measures_keep_their_names():
    assert with_column(lambda n: f"{n % 3 + 2}D", "col").Y[:3].tolist() == [["2D"], ["3D"], ["4D"]]


@pytest.mark.parametrize(
    "form",
    [
        *["0{}-Jan-24", "Jan {}, 2024", "{} January 2024", "{}. März 2024", "0{}Jan2024", "{}-Feb"],
        *["2024-01-0{}T10:00:00Z", "{}/1/24", "0{}.01.2024 9:30", "2024-0{}", "Mon, {} Jan 2024"],
    ],
)
def test_a_date_is_never_a_category(form):
    assert with_column(lambda n: form.format(n % 9 + 1)).set_aside == {"col": "a date"}


@pytest.mark.parametrize(
    "values", ["May June July", "Mon Tue Wed", "1-5 6-10 11-20", "1.2.3 1.2.4 2.1.1", "T1 T2 T3"]
)
def test_what_only_resembles_a_date_stays_a_category(values):
    assert len(with_column(lambda n: values.split()[n // 10]).feature_names) == 4


def test_letter_case_joins_words_and_is_noted_even_where_it_does_not():
    data = with_column(lambda n: ["Sand", "sand", "clay", "loam", "sand"][n % 5])
    assert data.feature_names[1:] == ["col=clay", "col=loam", "col=sand"]
    assert data.notes == ["In column 'col', 'Sand' was read as 'sand'."]
    data = with_column(lambda n: ["AA", "Aa", "aa"][n // 10])
    assert (len(data.feature_names), "kept apart" in data.notes[0]) == (4, True)


@pytest.mark.parametrize("write", [" ".join, lambda on: ", ".join(on).title() or "neither", str])
def test_a_column_that_spells_out_the_labels_is_set_aside(write):
    data = with_column(lambda n: write(["cat"] * (n % 2) + ["dog"] * (n % 3 % 2)))
    assert (data.set_aside, data.feature_names) == ({"col": "the labels over again"}, ["x"])


def test_the_same_beside_a_column_of_tags_and_a_note_for_other_words():
    data = with_column(lambda n: ";".join(["cat"] * (n % 2) + ["dog"] * (n % 3 % 2)), "tags:col")
    assert data.feature_names == ["x"]
    data = with_column(lambda n: f"kind {n % 6}")
    assert (data.set_aside, "'col' gives away every label" in data.notes[0]) == ({}, True)
    assert with_column(lambda n: ["cat", "dog", "cat dog", "", "dog"][n % 5]).set_aside == {}


def test_a_wide_one_hot_block_stays_sparse_with_its_gaps():
    cities = [f"c{n % 1000:03}" if n % 7 else "" for n in range(11_000)]
    frame = pd.DataFrame({"x": 0.5, "city": cities, "p": np.arange(11_000) % 3 % 2})
    data = read(frame.to_csv(index=False), "p")
    assert (sparse.issparse(data.X), data.X.shape, data.X.nnz) == (True, (11_000, 1001), 22_000)
    assert data.X[[5], :].toarray().nonzero()[1].tolist() == [0, 6]
    assert Summary.of(data).missing_cells == cities.count("")
    assert not sparse.issparse(read(frame[:3000].to_csv(index=False), "p").X)
