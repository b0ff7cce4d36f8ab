"""Tables as people save them give the clean table's result, or say what is in doubt."""

import io
import itertools
import random
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest

from core.data.formats.reading import read_table
from explorer.widgets.text import message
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
    "windows-1252": text().replace("\n", "\r\n").encode("cp1252"),
    "title": "Survey, spring\n\n,,,,,,,\n" + text(),
    "sep line": "sep=;\n" + text(";"),
    "empty rows": text().replace("S3,", "\n , ,,,,,,\nS3,") + ",,,\u2003,,,,\n\n",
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
    "a title with as many commas": "Trees, north, east, 2024, by us, draft, v2, all\n" + text(),
    "a title with more commas": "a,b,c,d,e,f,g,h,i,j\n\n" + text(),
    "groups over the names": "x,x,x,x,x,y,y,y\n" + text(),
    "groups with gaps": "row,features,,,,labels,,\n" + text(),
    "units under the names": text().replace("c\n", "c\n,kg,%,,,,,\n", 1),
    "descriptions under the names": text(rows=[HEAD, [f"The {n} we saw" for n in HEAD], *ROWS]),
    "two files joined": text(rows=[HEAD, *ROWS[:9]]) + "\ufeff" + text(rows=[HEAD, *ROWS[9:]]),
    "a header on every page": text(
        rows=[r for n in range(0, 24, 3) for r in [HEAD, *ROWS[n:][:3]]]
    ),
    "a source": text() + "\nSource: our survey\n",
    "a source with commas": text() + "Source: our survey, 2024, p. 3\n* as counted, by us\n",
    "a source in a full row": text()
    + "Total,29904,34.5,,,12,,4\nSource:,us,,,,,,\nAll in kg,,,,,,,\n",
    "every cell quoted": "".join(",".join(f'"{c}"' for c in r) + "\r\n" for r in [HEAD, *ROWS]),
    "old Mac line ends": text().replace("\n", "\r"),
    "a long cell": text().replace("day 3,", "day " + "three " * 30_000 + ","),
    "xlsx, grouped, with a source": workbook([list("xxxxxyyy"), HEAD, *ROWS, [], ["Source: us"]]),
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
        (text().replace("1237.5", '"1237.5'), "'\"1237.5' in line 5, column 'size'"),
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
        ("tags:topics", "Its columns are 'id', 'size', 'share', 'colour', 'note', 'a', 'b', 'c'"),
        ("first:1", "is an identifier"),
        ("size", "quantities"),
    ],
)
def test_a_wrong_choice_of_labels_is_explained(labels, cause):
    with pytest.raises(ValueError, match=cause):
        read(text(), labels)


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


QUOTES = ['"open', 'screen 24"', '"Best" film', 'say "a" now', '"', '""', '"a" and "b"', "plain"]


@pytest.mark.parametrize("separator", "\t,;")
def test_quotes_that_are_part_of_the_text_lose_no_row(separator):
    chance = random.Random(0)
    for _ in range(60):
        place, texts = chance.randrange(4), [chance.choices(QUOTES, k=2) for _ in range(6)]
        rows = [["x", "p", "q"], *([n + 0.5, n % 2, n // 3] for n in range(6))]
        for row, (one, other) in zip(rows, [("t", "u"), *texts], strict=True):
            row[place:place] = [one]
            row.insert(0, other.replace('"', "") if place < 2 else other)
        table = read_table(text(separator, rows=rows).encode())
        assert table.numbers(table.find("x")).tolist() == [n + 0.5 for n in range(6)], rows


@pytest.mark.parametrize("separator", "\t,;")
def test_what_a_csv_writer_wrote_is_read_back_cell_for_cell(separator):
    chance = random.Random(0)
    pieces = [*QUOTES, "\n", "\r\n", ", ", ", ", "; ", "word", "7"]
    for _ in range(100):
        texts = [f"a{''.join(chance.choices(pieces, k=chance.randrange(7)))}z" for _ in range(8)]
        frame = pd.DataFrame({"x": np.arange(8) / 4, "p": [0, 1] * 4})
        frame.insert(chance.randrange(3), "t", texts)
        table = read_table(frame.to_csv(sep=separator, index=False).encode())
        assert table.preview(9, [table.find("t")])["t"].tolist() == [
            t.replace("\r", "") for t in texts
        ]


@pytest.mark.parametrize("columns", [*itertools.permutations(["id", "body", "tags"])], ids="-".join)
def test_posts_of_several_lines_with_their_tags_are_read_back(columns):
    chance = random.Random(0)
    lines = ["Hi, you", 'He said, "no".', "Bye", "Well, yes, maybe", '"Why?"', "It is 5 km"]
    tags = ["", "cats", "cats, dogs", "cats,dogs", "cats, dogs, rain"]
    posts = {
        "id": [f"P{n}" for n in range(400)],
        "body": ["\n".join(chance.choices(lines, k=chance.randint(1, 3))) for _ in range(400)],
        "tags": chance.choices(tags, k=400),
    }
    table = read_table(pd.DataFrame(posts)[list(columns)].to_csv(index=False).encode())
    assert table.preview(500, [0, 1, 2]).to_dict("list") == posts


def test_a_nul_byte_is_left_out_with_a_note():
    data = read(b"x,a,b\n" + b"1,0,1\n2,1\0,0\n3,1,1\n" * 3 + b"\n", "last:2")
    assert data.Y.tolist() == [[0, 1], [1, 0], [1, 1]] * 3
    assert "NUL bytes were left out" in data.notes[0]


def test_a_page_names_no_form_of_the_labels_flag():
    posts = "x,tags\n" + "".join(f"{n % 7},{t}\n" for n, t in enumerate(["a;b", "a;c", "b;c"] * 9))
    said = read(posts, "tags").notes
    assert "seems to list tags" in said[0]
    for content, labels in ((posts, None), (text(), None), (text(), "nothing like it")):
        with pytest.raises(ValueError, match="--labels first:N") as raised:
            read(content, labels)
        said.append(str(raised.value))
    assert [
        words for words in map(message, said) if re.search("(first|last|tags)\\W*:", words)
    ] == []


@pytest.mark.parametrize("cell", ['"He said "no", then left"', r'"He said \"no\", then left"'])
def test_a_quoted_cell_whose_own_quotes_are_not_doubled(cell):
    table = read_table(f"x,t,p\n1,{cell},0\n2,fine,1\n3,fine,1\n".encode())
    assert table.preview(3, [1, 2]).to_numpy().tolist()[0] == [cell[1:-1], "0"]


def test_a_fault_after_a_cell_of_several_lines_has_its_true_line():
    with pytest.raises(ValueError, match="'x' in line 7, column 'size'"):
        read('t,size,p\n"a\n\nb",1,0\n\nc,2,1\nd,x,0\ne,4,1\n', "p")


def test_a_file_larger_than_a_block_is_read_whole(monkeypatch):
    monkeypatch.setattr("core.data.formats.delimited.BLOCK_BYTES", 100)
    data = read(SAME["a header on every page"], "last:3")
    assert (data.X.tolist(), data.Y.tolist()) == (X, Y)


def test_regular_and_irregular_rows_keep_their_order_across_blocks(monkeypatch):
    monkeypatch.setattr("core.data.formats.delimited.BLOCK_BYTES", 30)
    typed = {"plain": "plain", '"a,\nb"': "a,\nb", ' "spaced" ': "spaced", "z" * 90: "z" * 90}
    for cells in (list(typed), [cell for cell in typed if "spaced" not in cell]):
        chosen = random.Random(0).choices(cells, k=50)
        rows = "".join(f"{n}.5,{cell},{n % 2}\n" for n, cell in enumerate(chosen))
        table = read_table(f"Title\nx,t,p\n{rows}".encode())
        assert table.numbers(0).tolist() == [n + 0.5 for n in range(50)]
        assert table.own(1, range(50)) == [typed[cell] for cell in chosen]


@pytest.mark.parametrize("index", [True, False])
def test_two_header_rows_as_pandas_writes_them(index):
    parts = pd.DataFrame({"a": [0.5, 1.5, 0.2]}), pd.DataFrame({"p": [1, 0, 1], "q": [0, 1, 1]})
    frame = pd.concat(parts, axis=1, keys=["in", "out"]).set_axis(pd.Index([7, 8, 9], name="id"))
    data = read(frame.to_csv(index=index), "p,q")
    assert (data.X.tolist(), data.Y.tolist()) == ([[0.5], [1.5], [0.2]], parts[1].values.tolist())


@pytest.mark.parametrize(
    "content",
    [
        'id,addr\n1,ok\n2,"Rose House\n12, Baker Street"\n3,fine\n',
        'id,n,addr\n1,1,ok\n2,2,"Rose House\n12, 3, Baker Street"\n3,3,fine\n',
        'id\tcode\n1\tok\n2\t"if x:\n\treturn 1"\n3\tfine\n',
        'note\n"line one\nline two"\nfine\nok\n',
        'title,kind,tags\n"open,film,a\nthird,film,b\nscreen 24",book,a\n',
        "city,x,z\nParis,1,2\nRome,2,3\nNew York,,\n",
        "text,x,z\nfine,1,2\ngood,2,3\nNote: call me back,1,2\n",
        "city,x,z\nParis,n.d.,n.d.\nRome,1,2\nRome,2,2\n",
        "rooms,kids,city\n4+,3+,Rome\n1,2,Paris\n2,0,Paris\n",
        "x,y\n?,high\n1,2\n2,0\n",
        "y\nyes\nno\nyes\n",
        "1.5,,,1,0\n2.5,3,4,0,1\n3.5,5,6,1,1\n",
    ],
)
def test_no_row_is_lost_or_invented(content):
    assert len(read_table(content.encode())) == 3
