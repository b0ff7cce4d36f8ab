"""Tables as people save them give the clean table's result, or say what is in doubt."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from tests.core.test_formats import read

HEAD = ["id", "size", "share", "colour", "note", "a", "b", "c"]
ROWS = [
    [
        f"S{n}",
        1234.5 + n,
        n / 8,
        ["red", "grün", "sky blue"][n % 3],
        f"seen by us on day {n}",
        n % 2,
        ["no", "yes"][n % 3 == 0],
        [-1, 1][n > 9],
    ]
    for n in range(24)
]
X = [[1234.5 + n, n / 8, n % 3 == 1, n % 3 == 0, n % 3 == 2] for n in range(24)]
Y = [[n % 2, n % 3 == 0, n > 9] for n in range(24)]


def text(separator=",", number=str, rows=None):
    cells = [
        [number(c) if isinstance(c, float) else str(c) for c in r] for r in rows or [HEAD, *ROWS]
    ]
    return "".join(separator.join(row) + "\n" for row in cells)


def workbook(*sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def german(number):
    return f"{number:,}".translate(str.maketrans(",.", ".,"))


SAME = {
    "clean": text(),
    "tabs": text("\t"),
    "semicolons and decimal commas": text(";", lambda n: str(n).replace(".", ",")),
    "thousands points": text(";", german),
    "thousands commas": text(",", lambda n: f'"{n:,}"'),
    "no-break spaces": text(";", lambda n: german(n).replace(".", "\xa0")),
    "byte-order mark": text().encode("utf-8-sig"),
    "utf-16": text("\t").encode("utf-16"),
    "utf-16 without a mark": text("\t").encode("utf-16-le"),
    "windows-1252": text().replace("\n", "\r\n").encode("cp1252"),
    "title": "Survey, spring\n\n,,,,,,,\n" + text(),
    "sep line": "sep=;\n" + text(";"),
    "empty rows": text().replace("S3,", "\n , ,,,,,,\nS3,") + ",,,,,,,\n\n",
    "stray spaces": text(" , "),
    "quoted, with spaces": "\n".join(" , ".join(f'"{c}"' for c in row) for row in [HEAD, *ROWS]),
    "row names without a header, as from R": text("\t").removeprefix("id\t"),
    "trailing separators": text().replace("\n", ",\n"),
    "letter case": text()
    .replace("yes", "YES", 3)
    .replace(",no,", ",No,", 2)
    .replace("red", "Red", 1),
    "plus signs": text().replace(",1\n", ",+1\n").replace("-1", "−1"),
    "total": text() + "Total,29904,34.5,,,12,,4\n",
    "mean and SD": text() + "Mean,1246,1.4,,,0.5,,0.2\nStd. dev.,7.1,0.9,,,0.5,,1\n",
    "xlsx": workbook([HEAD, *ROWS]),
    "xlsx, moved": workbook([["Read me"]], [["Survey"], [], *([None, *r] for r in [HEAD, *ROWS])]),
    "xlsx, as text": workbook([line.split(";") for line in text(";", german).splitlines()]),
}


@pytest.mark.parametrize("variant", SAME)
def test_a_variant_gives_the_clean_result(variant):
    data = read(SAME[variant], "last:3")
    assert data.feature_names == ["size", "share", "colour=grün", "colour=red", "colour=sky blue"]
    assert (data.X.tolist(), data.Y.tolist()) == (X, Y)
    assert list(data.set_aside.values()) == ["an identifier", "free text"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            text().replace("1237.5", "about 9"),
            "'about 9' in line 5, column 'size', is not a number",
        ),
        (workbook([HEAD, *ROWS, ["S", "#DIV/0!"]]), "'#DIV/0!' in row 26, column 'size'"),
        (
            text(";").replace("1237.5", "1237,5"),
            "line 5, column 'size', has a decimal comma, while",
        ),
        (text(";", lambda n: "1,234"), "'1,234' in line 2, column 'size', may have a decimal mark"),
        (text().replace("1237.5", "1237,5"), "Line 5 has 9 cell"),
        (text().replace("1237.5,", ""), "Line 5 has 7 cell"),
        (text().replace("S3,", '"S3,'), "Line 5 has a quote that is not closed"),
        (text().replace("day 3,1,yes", "day 3,1,yse"), "'yse' in row 4"),
        (text().replace("day 3,1", "day 3,x"), "'x' in line 5, column 'a'"),
        (text().replace("day 3,1", "day 3,0.5"), "quantities such as 0.5"),
        (text() + ",29904,34.5,,,12,,4\n", "26, is the sum of the others"),
        (text().replace("share", "size"), "two columns named 'size'"),
        (text(rows=[HEAD]), "no rows"),
    ],
    ids=range(13),
)
def test_what_is_in_doubt_is_named_with_its_place(content, cause):
    with pytest.raises(ValueError, match=cause):
        read(content, "last:3")


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (None, "does not say which are labels.*last:3"),
        ("last:8", "from 1 to 7"),
        ("a,a", "twice"),
        ("colur", "Did you mean 'colour'"),
        ("first:1", "is an identifier"),
        ("size", "quantities"),
    ],
)
def test_a_wrong_choice_of_labels_is_explained(labels, cause):
    with pytest.raises(ValueError, match=cause):
        read(text(), labels)


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        (["b;a", "", "a"], ["a", "b"]),
        (['"new york, a"', "", "new york"], ["a", "new york"]),
        (["b a", "", "a"], ["a", "b"]),
        (["\"['b', 'a']\"", "[]", "['a']"], ["a", "b"]),
        (['"a, b;c (d)"', "", "c (d)"], ["a, b", "c (d)"]),
        (['"c(""a, b"", ""q"")"', "character(0)", "q"], ["a, b", "q"]),
        (["042;250.00", "set()", "042"], ["042", "250.00"]),
        (['"1,20"', "", "1"], ["1", "20"]),
    ],
)
def test_a_column_of_tags(cells, names):
    data = read("x,tags\n" + "".join(f"{n},{cell}\n" for n, cell in enumerate(cells)), "tags:tags")
    assert (data.label_names, data.Y.sum(axis=1).tolist()) == (names, [2, 0, 1])


def test_classes_missing_values_codes_and_units():
    lines = [
        f"{n * 3}%,{['1', '2', '4+'][n % 3]},{['US', 'EU', 'NA'][n % 3]},{n % 3 * 10},TRUE"
        for n in range(9)
    ]
    data = read("\n".join(["rate,rooms,region,k,t", *lines, "NA,1,EU,10,"]), "k,t")
    assert data.feature_names == ["rate", "rooms=1", "rooms=2", "rooms=4+", "region=US"]
    np.testing.assert_equal(
        data.X[[0, 2, 9]], [[0, 1, 0, 0, 1], [0.06, 0, 0, 1, np.nan], [np.nan, 1, 0, 0, 0]]
    )
    np.testing.assert_equal(data.Y[[2, 9]], [[20, 1], [10, np.nan]])
    assert (len(data.labelled), data.as_written(1, 1)) == (9, "TRUE")


def test_a_file_without_a_header_loses_no_row():
    data = read("0.5,7,1\n0.25,3,0\n", "last:1")
    assert (data.X.tolist(), data.label_names) == ([[0.5, 7], [0.25, 3]], ["column 3"])


def test_a_file_of_words_without_a_header_loses_no_row_either():
    rows = "red,big,cat\nblue,big,dog\nred,small,dog\nblue,small,cat\n"
    assert read(rows, "last:1").Y.ravel().tolist() == ["cat", "dog", "dog", "cat"]
    assert read(f"colour,size,pet\n{rows}", "last:1").label_names == ["pet"]


def test_summary_words_are_data_where_the_data_has_them_too():
    data = read("how,y\nmin,0\nmax,1\nmode,0\nmin,1\nmax,1\nTotal,3\n", "y")
    assert data.Y.ravel().tolist() == [0, 1, 0, 1, 1]
    assert data.notes == ["Line 7, 'Total', was taken for a summary and left out."]


def test_a_merged_cell_counts_in_every_row_that_it_spans():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [
        ["Survey"],
        ["dose", "x", "y"],
        [5, 0.5, 1],
        [5, 1.5, 1],
        [7, 2.5, 1],
        [None, 9, 0],
    ]:
        book.active.append(row)
    for cells in ("A1:C1", "A3:A4", "C3:C5"):
        book.active.merge_cells(cells)
    book.save(file)
    data = read(file.getvalue(), "y")
    np.testing.assert_equal(data.X[:, 0], [5, 5, 7, np.nan])
    assert data.Y.ravel().tolist() == [1, 1, 1, 0]


def test_a_lone_point_beside_semicolons_is_not_read_silently():
    assert "decimal point" in read("x;y\n1.234;1\n5;0\n", "y").notes[0]


def test_a_shuffled_index_of_pandas_is_no_feature_and_its_default_names_are_no_row():
    frame = pd.DataFrame(np.array(Y, dtype=int)).sample(frac=1, random_state=0)
    data = read(frame.to_csv(), "last:2")
    assert (data.X.shape, data.set_aside) == ((24, 1), {"row index": "an identifier"})


def test_a_stray_digit_in_a_label_and_a_skipped_row_are_noted():
    notes = read(
        text().replace("day 3,1", "day 3,11").replace("S5,", ",,,,,,,\nS5,"), "last:3"
    ).notes
    assert "1 row(s) of empty cells" in notes[0]
    assert "11 (1 rows)" in notes[1]


def test_many_numbers_among_one_common_word_are_no_categories():
    cells = "".join(f"{n / 8 if n % 3 == 0 else '<0.1'},{n % 2}\n" for n in range(90))
    with pytest.raises(ValueError, match=r"'<0\.1' in line 3"):
        read(f"x,y\n{cells}", "y")
