"""Reading proposes and the user decides: no row is lost and no cell changed by a guess."""

import io
from datetime import datetime

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from sklearn.linear_model import LogisticRegression

from core import ProbabilisticClassifierChain, load_dataset
from core.data.formats.reading import read_table
from core.data.limits import lowered
from core.data.tables.features import encode
from core.errors import InputError, UndecidedError
from core.predicting.schema import Schema
from tests.core.test_spreadsheets import workbook


@pytest.fixture
def load(tmp_path):
    def loaded(content, labels="p,q", **options):
        path = tmp_path / "own.data"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_dataset(path, labels=labels, **options)

    return loaded


def with_column(cells, name="col"):
    rows = (f'{n * 7 % 11}.5,"{cell}",{n % 2},{n // 2 % 2}\n' for n, cell in enumerate(cells))
    return f"x,{name},p,q\n" + "".join(rows)


def with_tags(cells):
    return "x,tags\n" + "".join(f'{n * 7 % 11}.5,"{cell}"\n' for n, cell in enumerate(cells * 3))


# The ages have the sum 286, the mean 40.9, the median 39 and the range 24 to 62.
PEOPLE = "name,age,p,q\nAnn,31,0,0\nBob,58,1,0\nCai,24,0,1\nDee,45,1,1\nEve,39,0,0\nFay,62,1,0\nGus,27,0,1\n"  # noqa: E501


@pytest.mark.parametrize(
    "last",
    [
        *[
            "Max,33,1,1",
            "Max,62,1,1",
            "Max,62,,1",
            "Max,70,,",
            "Min,19,?,?",
            "Sum,33,,",
            "Total,900,1,0",
        ],
        *["Mean,39,0,0", "SD,40,,", "Note: new,33,1,", "*Hal,50,0,1", "Max,,,", "New York,,,"],
    ],
)
def test_a_last_row_that_fits_the_table_is_data(last):
    assert len(read_table(f"{PEOPLE}{last}\n".encode())) == 8


@pytest.mark.parametrize(
    "footer",
    [
        *["Total,286,3,3", "Total,286,,", "Total,999,,", "Total,250,4,2", "Mean,40.9,0.43,0.43"],
        *["Min,24,0,0\nMax,62,1,1\nMean,40.9,0.4,0.4", "Source: us", "\nAll in years,,,"],
    ],
)
def test_a_last_row_that_is_out_of_shape_is_left_out_with_a_note(footer):
    table = read_table(f"{PEOPLE}{footer}\n".encode())
    assert (len(table), "left out" in table.notes[0]) == (7, True)


def test_a_person_above_a_total_stays():
    assert len(read_table(f"{PEOPLE}Max,33,1,1\nTotal,319,4,4\n".encode())) == 8


@pytest.mark.parametrize("last", ["Total", "Note: call me back", "* urgent", "Max"])
def test_a_last_text_is_never_a_footer(last):
    texts = ["my parcel is late", "please call me back", "the app is slow", last]
    assert len(read_table("\n".join(["body", *texts]).encode())) == 4
    tags = [f"{text},{tag}" for text, tag in zip(texts, ["a", "b", "a;b", ""], strict=True)]
    assert len(read_table("\n".join(["body,tags", *tags]).encode())) == 4


KINDS = "sand,needle,pine\nclay,broad,oak\nloam,broad,oak;elm\nclay,lobed,elm\nloam,lobed,oak\n"


def test_a_first_row_of_rare_words_is_data(load):
    assert len(load(f"soil,leaf,tags\n{KINDS * 6}", "tags:tags").Y) == 30
    once = "peat,scale,fir\n" + KINDS * 3
    assert len(load(f"soil,leaf,tags\n{once}", "tags:tags").Y) == 16


def test_a_first_row_that_recurs_is_refused_until_it_is_settled(load):
    with pytest.raises(UndecidedError, match=r"Line 1, 'sand, needle, pine', may be.*--header"):
        load(KINDS * 6, "last:1")
    data = load(KINDS * 6, "last:1", header=0)
    assert (len(data.Y), data.header) == (30, 0)
    # Naming a column settles it too.
    assert len(load(f"soil,leaf,tags\n{KINDS}" * 2, "tags:tags").Y) == 10


@pytest.mark.parametrize("first", ["region", "id"])
def test_ticks_that_repeat_their_headings(load, first):
    ticks = [("Email" * (n % 2), "Chat" * (n % 3 == 0), "Phone" * (n % 4 == 1)) for n in range(20)]
    starts = [["north", "south"][n % 2] if first == "region" else n * 1.5 for n in range(20)]
    rows = "".join(f"{a},{','.join(row)}\n" for a, row in zip(starts, ticks, strict=True))
    data = load(f"{first},Email,Chat,Phone\n{rows}", "last:3", blank_means_no=True)
    assert data.label_names == ["Email", "Chat", "Phone"]
    assert data.Y.tolist() == [[bool(cell) for cell in row] for row in ticks]


def test_a_row_with_every_tick_is_no_repeated_header(load):
    data = load("Web,Chat\nWeb,\nWeb,Chat\n,Chat\nWeb,\n", "Chat", blank_means_no=True)
    assert data.Y.ravel().tolist() == [0, 1, 1, 0]


def test_the_header_row_can_be_chosen(load):
    years = "2022,2023,2024\n0.5,7,1\n1.5,3,0\n"
    assert len(read_table(years.encode())) == 3
    data = load(years, "last:1", header=1)
    assert (data.label_names, data.X.tolist()) == (["2024"], [[0.5, 7], [1.5, 3]])
    assert load(f"Survey\n\n{PEOPLE}").header == 3
    assert load(workbook([["a", "b"], ["x", "p"], [1.5, 1]]), "last:1", header=2).Y.tolist() == [
        [1]
    ]
    with pytest.raises(InputError, match="cannot be line 2"):
        load(f"Survey\n\n{PEOPLE}", header=2)


@pytest.mark.parametrize(
    "values",
    ["10² 10³ 10⁴ 102", "15½ 13¼ 17½", "① ② ③", "3G 4G 5G", "2WD 4WD 6WD", "02134 10001 94305"],
)
def test_what_is_no_plain_number_stays_as_it_was_typed(load, values):
    data = load(with_column(values.split() * 4))
    assert sorted(data.features[1].values) == sorted(values.split())


def test_a_raised_digit_among_numbers_is_named_as_typed(load):
    with pytest.raises(InputError, match="'10²' in line 3"):
        load(with_column([5, "10²", 7, 9, 12]))


def test_wide_digits_are_digits_and_a_decomposed_accent_is_the_same_letter(load):
    assert load(with_column(["１２", "３.５", "7"])).X[:, 1].tolist() == [12, 3.5, 7]  # noqa: RUF001
    assert load(with_column(["café", "cafe\u0301", "café", "tea"])).X[:, 1].tolist() == [0, 0, 0, 1]


def test_classes_keep_their_zeros(load):
    assert load(with_column(["007", "07", "120"] * 2), "col").Y[:3].ravel().tolist() == [
        "007",
        "07",
        "120",
    ]


SENTENCES = ["I was charged twice today", "The app crashes on start", "My parcel has not arrived"]


@pytest.mark.parametrize(
    ("name", "cells", "role"),
    [
        ("Order number", [70_000 + n * 991 for n in range(9)], "identifier"),
        ("Auftrag", [70_000 + n * 37 % 101 for n in range(40)], "identifier"),
        ("price", [70_000 + n * n * 991 for n in range(40)], "number"),
        ("room number", [n % 5 for n in range(40)], "number"),
        ("weight", [f"{60 + n % 4 * 10}kg" for n in range(40)], "number"),
        ("bulb", ["40W", "60W", "100W"] * 9, "number"),
        ("phone", [f"+4917891{n * n:04}" for n in range(30)], "identifier"),
        ("often", ["Less than once a month", "Once or twice a week", "Every day"] * 9, "category"),
        ("income", ["$0 - $24 999", "$25 000 - $49 999", "$50 000 or more"] * 9, "category"),
        ("body", SENTENCES * 9, "ignored"),
        ("mood", ["Strongly agree", "Neither agree nor disagree", "Disagree"] * 9, "category"),
    ],
)
def test_the_role_that_is_proposed(load, name, cells, role):
    data = load(with_column(cells, name))
    assert data.roles == {"x": "number", name: role, "p": "label", "q": "label"}
    assert ("--text" in " ".join(data.notes)) == (name == "body")


def test_any_role_can_be_chosen(load):
    content = with_column(["3G", "4G", "5G"] * 4)

    def as_a(role):
        data = load(content, roles={"col": role})
        assert data.roles["col"] == role
        return data.X[:3, 1:].tolist()

    assert as_a("number") == [[3], [4], [5]]
    assert as_a("category") == np.eye(3).tolist()
    assert as_a("text") == [["3G"], ["4G"], ["5G"]]
    assert as_a("identifier") == as_a("ignored") == [[], [], []]
    assert load(content, None, roles={"q": "label", "col": "label"}).label_names == ["q", "col"]


def test_a_chosen_role_holds_for_new_rows(load):
    data = load(with_column(["01", "2", "NA"] * 4), roles={"col": "category"})
    assert data.feature_names[1:] == ["col=01", "col=2", "col=NA"]
    new = read_table(b"x,col\n1,NA\n1,2\n1,01\n")
    assert encode(new, data.features, [])[:, 1:].tolist() == np.eye(3)[::-1].tolist()
    data = load(with_column(["3G", "4G", "5G"] * 4))
    assert encode(read_table(b"x,col\n1,4G\n"), data.features, []).tolist() == [[1, 0, 1, 0]]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"roles": {"col": "number"}}, "'oak' in line 2, column 'col', is not a number"),
        ({"roles": {"col": "word"}}, "one of number, category"),
        ({"roles": {"cul": "text"}}, "Did you mean 'col'"),
        ({"roles": {"p": "number"}}, "both a label and a number"),
        ({"roles": {"col": "label"}}, "in one way"),
        ({"roles": {"col": "number"}, "text": "col"}, "two roles"),
        ({"roles": ["col"]}, "a dict"),
        ({"header": -1}, "from 0 up"),
        ({"encoding": "klingon"}, "no encoding 'klingon'"),
        ({"encoding": "punycode"}, "no encoding 'punycode'"),
        ({"encoding": "zlib"}, "no encoding 'zlib'"),
        ({"tag_separator": ";"}, "for a column of tags"),
    ],
)
def test_a_wrong_choice_names_its_cause(load, options, cause):
    with pytest.raises(InputError, match=cause):
        load(with_column(["oak", "elm"] * 3), **options)


@pytest.mark.parametrize(
    ("cells", "separator", "tags"),
    [
        (["customer service", "billing", "bad luck"], "none", "bad luck|billing|customer service"),
        (["oak elm", "elm", "oak"], "space", "elm|oak"),
        (["#oak #elm", "#elm", "#oak"], "space", "#elm|#oak"),
        (["Late parcel#Wrong item", "Wrong item", "Late parcel"], "#", "Late parcel|Wrong item"),
        (["a b / c", "c", "a b"], "/", "a b|c"),
        (["退款、延迟", "退款", "延迟"], "、", "延迟|退款"),
        (["退款；延迟", "退款"], ";", "延迟|退款"),  # noqa: RUF001
        (["#a #b #c", "#b #d", "#a #d"], "space", "#a|#b|#c|#d"),
        (["C#", "F#", "C", "AC/DC"], "none", "AC/DC|C|C#|F#"),
    ],
)
def test_the_separator_that_the_tags_themselves_show(load, cells, separator, tags):
    data = load(with_tags(cells), "tags:tags")
    assert (data.tag_separator, data.label_names) == (separator, tags.split("|"))


@pytest.mark.parametrize(
    ("cells", "separator"),
    [
        (["technical issue", "billing issue", "billing"], "space"),
        (["machine learning", "machine learning python", "python", "r", "r python"], "space"),
        (["Food, drink", "Tax"], ","),
    ],
)
def test_a_separator_in_doubt_is_refused_until_it_is_chosen(load, cells, separator):
    with pytest.raises(UndecidedError, match=r"one tag or several.*--tag-separator"):
        load(with_tags(cells), "tags:tags")
    whole, apart = (
        load(with_tags(cells), "tags:tags", tag_separator=way) for way in ("none", separator)
    )
    assert whole.label_names == sorted(cells)
    assert apart.label_names == sorted(set(" ".join(cells).replace(",", "").split()))


@pytest.mark.parametrize(
    ("cells", "separator", "tags"),
    [
        (["C++ + Java", "C++", "C + Java", "C", "Java"], " + ", ["C", "C++", "Java"]),
        (["Email;#Phone", "Phone;#Chat"], ";#", ["Chat", "Email", "Phone"]),
    ],
)
def test_a_separator_that_would_spoil_a_tag_is_not_proposed(load, cells, separator, tags):
    with pytest.raises(UndecidedError):
        load(with_tags(cells), "tags:tags")
    assert load(with_tags(cells), "tags:tags", tag_separator=separator).label_names == tags


def test_a_separator_may_be_any_text(load):
    data = load(with_tags(["a;1 and b", "b"]), "tags:tags", tag_separator=" and ")
    assert data.label_names == ["a;1", "b"]


WORDS = {
    "cp1252": [
        "München",
        "Zoë Müller",
        "año",
        "Größe",
        "°C",
        "€",
        "Søren",
        "it’s",
        "£12.34",
        "Genève",
    ],
    "cp1251": ["Анна Иванова", "Москва", "да"],
    "gbk": ["标签", "北京市"],
    "shift_jis": ["こんにちは"],
}
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]


@pytest.mark.parametrize("encoding", [*WORDS, *UNICODE])
def test_one_word_among_numbers_is_not_garbled(encoding):
    for word in WORDS.get(encoding, ["é", "标签", "😀", "<meta charset=koi8-r> à"]):
        named = read_table((f"size,{word}\n" + "1.5,2\n" * 50).encode(encoding))
        late = read_table(("size,name\n" + "1.5,a\n" * 900 + f"2,{word}\n").encode(encoding))
        assert (named.columns[1].name, late.own(1, [900])) == (word, [word])
        assert bool(named.notes) == (encoding in WORDS)


def test_the_encoding_is_shown_and_can_be_chosen(load):
    content = with_column(["Αθήνα", "Πάτρα"] * 3).encode("cp1253")
    data = load(content, encoding="cp1253")
    assert (data.encoding, data.features[1].values) == ("cp1253", ("Αθήνα", "Πάτρα"))
    assert load(PEOPLE).encoding == "utf-8"
    with pytest.raises(UndecidedError, match="Line 2 is not in the encoding utf-8"):
        load(content, encoding="utf-8")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("word", ["oak", "Größe", "Москва", "标签"])
def test_utf_16_without_a_mark_is_read_only_if_it_is_chosen(load, encoding, word):
    content = with_column([word, "x"] * 3).encode(encoding)
    with pytest.raises(UndecidedError, match=rf"byte-order mark.*{encoding} \(--encoding"):
        load(content)
    data = load(content, encoding=encoding.upper())
    assert set(data.features[1].values) == {word, "x"}
    assert read_table(content, Schema.of(data).reading()).own(1, [0]) == [word]
    with pytest.raises(UndecidedError, match="byte-order mark"):
        read_table(content, Schema.of(load(with_column(["a", "b"] * 3))).reading())


def test_an_encoding_that_cannot_be_told_is_asked_for():
    with pytest.raises(UndecidedError, match="too few letters"):
        read_table("Ñandú,p\n1,0\n".encode("cp1252"))


@pytest.mark.parametrize("encoding", ["cp1251", "utf-8", "utf-16"])
def test_new_rows_are_in_the_training_files_encoding_unless_they_are_unicode(load, encoding):
    data = load(with_column(["Ж", "нет данных"] * 3).encode("cp1251"))
    new = read_table("x,col\n1,Ж\n".encode(encoding), Schema.of(data).reading())
    assert new.own(1, [0]) == ["Ж"]


def test_choosing_the_proposed_header_changes_nothing_and_known_names_find_it(load):
    units = PEOPLE.replace("p,q\n", "p,q\n,years,flag,flag\n")
    assert load(units, header=1).X.tolist() == load(units).X.tolist()
    assert len(load(PEOPLE.replace("name,age", ",")).Y) == 7


def test_a_files_own_cells_are_kept_as_they_are():
    cells = [" 15½ ", "Acme™…", "007", "1.0", "1e3", "", "NA"]
    assert read_table(with_column(cells).encode()).own(1, range(7)) == cells
    rows = [[1.234, "a_x000D_\nb", datetime(2024, 5, 1), 7], [2, "=x", True, 8]]
    book = openpyxl.load_workbook(io.BytesIO(workbook([list("abcd"), *rows])))
    sheet = book.worksheets[1]
    sheet["B3"].data_type, sheet["D2"].number_format = "s", "000"
    book.save(file := io.BytesIO())
    table = read_table(file.getvalue())
    assert [table.own(at, [0, 1]) for at in range(4)] == [
        [1.234, 2],
        ["a\r\nb", "=x"],
        [datetime(2024, 5, 1), True],
        ["007", 8],
    ]


@pytest.mark.parametrize("pair", [("fraud", "ok"), ("ok", "fraud"), (2, 1), ("nein", "ja")])
@pytest.mark.parametrize("on", [False, True])
def test_on_is_the_value_whose_probability_a_chain_gives(load, pair, on):
    rows = "".join(f"{n}.5,{pair[n >= 6]},{n % 2}\n" for n in range(20))
    data = load(f"x,p,q\n{rows}", on={"p": pair[0]} if on else None)
    chain = ProbabilisticClassifierChain(LogisticRegression()).fit(data.X, data.Y)
    first_is_on = str(data.on_values["p"]) == str(pair[0])
    assert (chain.predict_proba(data.X[:1])[0, 0] > 0.5) == first_is_on
    assert first_is_on or not on


LONG = "x" * 1_000


@pytest.mark.parametrize(
    ("cells", "options"),
    [
        (pa.array([LONG] * 2_000), {}),
        (
            pa.array([LONG] * 2_000),
            {"column_encoding": "DELTA_BYTE_ARRAY", "use_dictionary": False},
        ),
        (pa.array([LONG.encode()] * 2_000, pa.binary(1_000)), {}),
        (pa.array([[LONG] * 2_000]), {}),
        (pa.array([[0] * 200_000]), {}),
        (pa.array([{"n": 1, "text": LONG}] * 2_000), {}),
        (pa.array([[("key", LONG)]] * 2_000, pa.map_(pa.string(), pa.string())), {}),
    ],
    ids=["texts", "prefixes", "fixed", "a list", "numbers", "records", "maps"],
)
def test_parquet_counts_each_repeat_towards_the_limit(cells, options):
    pq.write_table(pa.table({"c": cells}), file := io.BytesIO(), **options)
    with lowered({"bytes": 1_000_000}), pytest.raises(InputError, match="1,000,000 bytes"):
        read_table(file.getvalue())
    with lowered({"bytes": 3_000_000}):
        assert len(read_table(file.getvalue())) == len(cells)
