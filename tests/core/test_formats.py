"""ARFF, svmlight, Parquet, compression, OpenML and the limits, on small files of our own."""

import bz2
import gzip
import io
import zipfile
from dataclasses import replace
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from sklearn.datasets import dump_svmlight_file

from core import load_dataset
from core.data.dataset import Dataset
from core.data.formats.reading import read_table
from core.data.limits import LIMITS
from core.data.tables.label_choice import choose_labels

NAN = np.nan
DENSE = """\ufeff% a comment
@RELATION 'trees: -C -2 -x' %50
@attribute 'girth, in cm' INTEGER [0,9]
@attribute kind {é,b,"class A"}
@attribute windy {TRUE, FALSE}
@attribute remark string
@attribute c{0,1}
@attribute size {s,m,l}

@data
1,é,TRUE,'it\\'s {tall}, 5%',1,l
% another
 ?, "class A" ,FALSE,?,0,s,{2}
3\tb\tTRUE\tx\t0\tm % the end
"""
SPARSE = """@relation 'r: -C 2'
@attribute y {0,1}
@attribute z {1,0}
@attribute n numeric
@attribute kind {b,"class A",c}
@data
{0 1,1 0,2 2.5}
{}
{3 "class A"}, {0.5}
1,1,?,c
"""
SVMLIGHT = "# comment\n1,0 2:2.5 4:-1\n 1:3\n2 3:1 # end\n"
XML = """<labels xmlns="http://mulan.sourceforge.net/labels">
<label name="windy"><label name="c"/></label></labels>"""


def read(content, labels=None, xml=None, **options):
    table = read_table(content.encode() if isinstance(content, str) else content)
    return Dataset.of("t", table, replace(choose_labels(table, labels, xml), **options))


def zipped(name):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(name, "a,b")
    return file.getvalue()


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_dense_arff(pack, end):
    data = read(pack(DENSE.replace("\n", end).encode()))
    assert data.feature_names == ["girth, in cm", "kind=é", "kind=b", "kind=class A", "windy"]
    np.testing.assert_equal(data.X, [[1, 1, 0, 0, 1], [NAN, 0, 0, 1, 0], [3, 0, 1, 0, 1]])
    assert (data.label_names, data.Y.tolist()) == (["c", "size"], [[1, "l"], [0, "s"], [0, "m"]])
    assert (data.set_aside, "weights" in data.notes[0]) == ({"remark": "free text"}, True)


def test_sparse_arff_stays_sparse_and_an_omitted_nominal_is_its_first_value():
    data = read(SPARSE)
    assert (data.X.format, data.Y.tolist()) == ("csr", [[1, 0], [0, 1], [0, 1], [1, 1]])
    np.testing.assert_equal(
        data.X.toarray(), [[2.5, 1, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [NAN, 0, 0, 1]]
    )


def test_the_xml_beside_a_file_wins_over_its_relation_and_the_user_over_both(tmp_path):
    (path := tmp_path / "t.arff.gz").write_bytes(gzip.compress(DENSE.encode()))
    (tmp_path / "t.xml").write_text(XML)
    data = load_dataset(path)
    assert (data.name, data.label_names, "XML was followed" in data.notes[1]) == (
        "t",
        ["windy", "c"],
        True,
    )
    assert load_dataset(str(path), labels=["size"]).label_names == ["size"]
    assert load_dataset(path, labels=(tmp_path / "t.xml").rename(tmp_path / "u.xml")).Y.shape == (
        3,
        2,
    )


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("1,é", "1,e", "Line 11: 'e', in column 'kind', is not one of its declared"),
        ("1,é", "1_0,é", "Line 11: '1_0'.* is not a number"),
        ("1,é", "inf,é", "Line 11: a number is infinite"),
        ("1,é", "é", "Line 11: it has 5 values, for 6"),
        ("5%'", "5%", "Line 11: a quote is not closed"),
        ("string", "relational", "Line 6: 'remark' is a relational"),
        ("string", "strng", "unknown type"),
        ("remark", "kind", "two columns named 'kind'"),
        ("-C -2", "", "--labels"),
    ],
)
def test_a_fault_in_arff_is_named_with_its_line(old, new, cause):
    with pytest.raises(ValueError, match=cause):
        read(DENSE.replace(old, new))


@pytest.mark.parametrize("zero_based", [True, False])
@pytest.mark.parametrize("header", ["", "30 5 4\n"])
def test_svmlight_gives_back_what_scikit_learn_wrote(zero_based, header):
    chance, file = np.random.default_rng(0), io.BytesIO()
    X, Y = chance.integers(0, 3, (30, 5)) / 2, chance.integers(0, 2, (30, 4))
    X[:, 2] += 1
    dump_svmlight_file(X, Y, file, multilabel=True, zero_based=zero_based)
    data = read(header.encode() + file.getvalue())
    assert (data.X.toarray().tolist(), data.Y.tolist()) == (X.tolist(), Y.tolist())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SVMLIGHT.replace("3:1", "3:x"), "Line 4 is not"),
        (f"9 5 3\n{SVMLIGHT}", "says 9 rows"),
        (f"3 5 1\n{SVMLIGHT}", "says 1 labels"),
        (SVMLIGHT.replace("2 3", "0.5 3"), "whole numbers"),
        (SVMLIGHT.replace("2 3", "99999999999 3"), "1,000 labels"),
        (SVMLIGHT.replace("3:1", "2000000000:1"), "200,000 columns"),
    ],
)
def test_a_fault_in_svmlight_is_named(text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text)


def test_parquet_keeps_its_types():
    frame = pd.DataFrame(
        {
            "x": [1.234, None, 3.0],
            "code": pd.Categorical(["7", "8", "9"]),
            "when": pd.date_range("2024-01-01", periods=3),
            "month": pd.period_range("2024-01", periods=3, freq="M"),
            "flag": [True, False, True],
            "tags": [["a", "b c"], [], None],
        }
    )
    data = read(frame.to_parquet(), "tags:tags")
    assert (data.feature_names, data.set_aside) == (
        ["x", "code=7", "code=8", "code=9", "flag"],
        {"when": "a date", "month": "a date"},
    )
    np.testing.assert_equal(data.X[:, [0, 4]], [[1.234, 1], [NAN, 0], [3, 1]])
    assert (data.label_names, data.Y.tolist()) == (["a", "b c"], [[1, 1], [0, 0], [0, 0]])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (gzip.compress(DENSE.encode())[:-20], "cut short"),
        (b"PK\x03\x04junk", "damaged xlsx"),
        (b"PAR1\x00junk", "damaged Parquet"),
        (b"\xd0\xcf\x11\xe0", "Save it as plain xlsx"),
        (b"\x80\x04\x95\x01\x02\x03\x04\x05cos\nsystem\n", "neither text"),
        (b"just some words\nand more", "not ARFF or svmlight"),
        (b'[{"a": 1, "b": 0}, {"a": 2, "b": 1}]', "JSON or JSON Lines. Save it as"),
        (b'{\n "a": [1, 2],\n "b": [0, 1]\n}', "JSON or JSON Lines"),
        (b'{"a":1,"b":0}\n{"a":2,"b":1}\n', "JSON or JSON Lines"),
        (b"\n<!DOCTYPE html>\n<html><body>404, not found</body></html>", "HTML web page"),
        (b"<html>a,b\nc,d</html>", "HTML web page"),
        (XML.encode(), "only names the labels"),
        (zipped("content.xml"), r"\(ODS\) file. Save it as xlsx"),
        (zipped("data.csv"), "Unpack it first"),
    ],
    ids=range(15),
)
def test_what_is_no_data_is_refused(content, cause):
    with pytest.raises(ValueError, match=cause):
        read(content)


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        (XML.replace("windy", "windi"), "Did you mean 'windy'"),
        (XML[:-3], "damaged"),
        ('<!DOCTYPE l [<!ENTITY a "b">]><l/>', "entities"),
        ("<labels/>", "no column"),
    ],
)
def test_a_wrong_xml_is_explained(xml, cause):
    with pytest.raises(ValueError, match=cause):
        read(DENSE, xml=xml.encode())


@pytest.mark.parametrize(
    ("limit", "most"),
    [("bytes", 900), ("rows", 2), ("columns", 3), ("cells", 10), ("labels", 1), ("classes", 2)],
)
@pytest.mark.parametrize(
    "text", [DENSE, "x,y,c,size\n1,2,0,s\n2,1,1,m\n4,4,0,l\n"], ids=["arff", "csv"]
)
def test_past_a_limit_it_is_refused(limit, most, text, monkeypatch):
    content = gzip.compress((text + "\n" * 1000).encode())
    assert len(content) < 900
    assert read(content, "last:2").Y.shape == (3, 2)
    monkeypatch.setitem(LIMITS, limit, most)
    with pytest.raises(ValueError, match=f"more than {most} {limit}"):
        read(content, "last:2")


@pytest.mark.parametrize("header", ["", "5 2 2\n"])
def test_a_row_of_svmlight_with_no_label_and_no_feature_is_kept(header):
    X, Y = [[0, 0], [1, 0], [0, 0], [0, 2], [0, 0]], [[0, 0], [1, 0], [0, 0], [1, 1], [0, 0]]
    dump_svmlight_file(np.array(X), np.array(Y), file := io.BytesIO(), multilabel=True)
    written = header.encode() + file.getvalue()
    trimmed = written.replace(b"\n \n", b"\n\n")  # as an editor leaves it
    for content in [written, trimmed] if header else [written]:
        data = read(content)
        assert (data.X.toarray().tolist(), data.Y.tolist()) == (X, Y)
    assert header or "1 empty line(s) were skipped" in read(trimmed).notes[-1]


def test_a_part_of_a_split_finds_the_xml_of_the_whole_if_that_fits(tmp_path):
    (path := tmp_path / "birds-test-1.arff").write_text(DENSE, encoding="utf-8")
    (tmp_path / "birds.xml").write_text(XML)
    assert load_dataset(path).label_names == ["windy", "c"]
    (tmp_path / "birds.xml").write_text(XML.replace("windy", "other"))
    assert load_dataset(path).label_names == ["c", "size"]


def test_typed_columns_of_parquet_are_not_swayed_by_its_text():
    columns = {
        "price": pa.array([Decimal("1.234"), None, Decimal("2.500")]),
        "typed": ["1,5", "2,5", "3"],
        "wait": pa.array([1500, 2000, None], pa.duration("ms")),
        "photo": [b"\xff\x00", b"\xfe", None],
        "at": pa.array([1, 2, 3], pa.time32("s")),
        "vector": [[0.5, 1], [2], []],
        "about": [{"a": 1}, {"a": 2}, None],
        "id": [2**60, 2**60 + 1, 2**60 + 2],
        "p": [True, None, False],
    }
    pq.write_table(pa.table(columns), file := io.BytesIO())
    data = read(file.getvalue(), "p")
    np.testing.assert_equal(data.X, [[1.234, 1.5, 1.5], [NAN, 2.5, 2], [2.5, 3, NAN]])
    np.testing.assert_equal(data.Y.ravel(), [1, NAN, 0])
    assert list(data.set_aside.values()) == [
        "of the type binary",
        "a date",
        "a list",
        "a list",
        "an identifier",
    ]


@pytest.mark.parametrize("ids", [[3, 4, 5], [9, 2, 7]])
@pytest.mark.parametrize("drop", [True, False])
def test_parquet_with_an_index_and_arrows_own_lists(ids, drop):
    tags = pd.Series([["b, c", "a"], [], ["a"]], dtype=pd.ArrowDtype(pa.list_(pa.string())))
    frame = pd.DataFrame({"id": ids, "x": [0.5, 1, 2], "tags": tags}).set_index("id", drop=drop)
    table = read_table(frame.to_parquet())
    assert [column.name for column in table.columns] == ["id", "x", "tags"]
    assert table.numbers(0).tolist() == ids
    data = read(frame.to_parquet(), "tags:tags")
    assert (data.label_names, data.Y.tolist()) == (["a", "b, c"], [[1, 1], [0, 0], [1, 0]])
