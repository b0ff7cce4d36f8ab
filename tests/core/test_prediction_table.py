"""Predictions beside a file's own columns."""

import csv
import datetime
import io

import numpy as np
import openpyxl
import pandas as pd
from sklearn.linear_model import LogisticRegression

from core import ProbabilisticClassifierChain
from core.data.tables.features import Feature
from core.predicting.new_rows import Rows
from core.predicting.predictions import predict
from core.predicting.schema import Schema

OURS = ["probability", "proven_optimal"]


def predicted(shown, labels=("hot", "cold"), tags=None, **question):
    """For two rows: the first label is on in the first, and the second in the second."""
    Y = pd.DataFrame([[1, 0], [1, 0], [0, 1], [0, 1]], columns=labels)
    chain = ProbabilisticClassifierChain(LogisticRegression()).fit([[3], [2], [-2], [-3]], Y)
    schema = Schema([Feature("x")], {name: {} for name in labels}, tags=tags)
    return predict(chain, schema, Rows(np.array([[3], [-3]]), [4, 7], shown), **question)


def columns(found):
    assert found.csv().startswith(b"\xef\xbb\xbfrow,")
    head, *rows = csv.reader(io.StringIO(found.csv().decode("utf-8-sig"), newline=""))
    assert len(set(head)) == len(head)
    return dict(zip(head, map(list, zip(*rows, strict=True)), strict=True))


def test_own_cells_are_copied_as_typed():
    own = {"Order": ["007", "1e3"], "x": ["-1,5", "-1e-3"], "": ["15½ ", "a\r\nb"], "y": ["", "?"]}
    found = columns(predicted(own))
    assert list(found) == ["row", *own, "hot", "cold", *OURS]
    assert {name: found[name] for name in own} == own
    sheet = openpyxl.load_workbook(io.BytesIO(predicted(own).xlsx())).active
    assert [row[1:5] for row in sheet.values][1:] == [
        ("007", "-1,5", "15½ ", None),
        ("1e3", "-1e-3", "a\r\nb", "?"),
    ]


def test_numbers_dates_and_gaps_keep_their_kinds():
    day, noon = datetime.datetime(2024, 2, 29), datetime.datetime(2024, 3, 1, 12)
    own = {"count": [3, None], "day": [day, None], "when": [day, noon], "paid": [True, -0.5]}
    found = predicted(own)
    assert [columns(found)[name] for name in own] == [
        ["3", ""],
        ["2024-02-29", ""],
        ["2024-02-29 00:00:00", "2024-03-01 12:00:00"],
        ["True", "-0.5"],
    ]
    sheet = openpyxl.load_workbook(io.BytesIO(found.xlsx())).active
    assert [[cell.value for cell in sheet[letter][1:]] for letter in "BCDE"] == list(own.values())


def test_our_columns_keep_their_names_and_no_own_column_is_lost():
    names = ["row", "hot", "hot (input)", "tags", "note", *OURS]
    own = {name: [f"{name} 1", ""] for name in names}
    given = np.array([[None, None], [0, 0]])
    found = columns(predicted(own, tags="tags", given=given, rules=["count >= 1"]))
    headings = ["row (input)", "hot (input) (input)", "hot (input)", "tags (input)", "note"]
    headings += [f"{name} (input)" for name in OURS]
    assert list(found) == ["row", *headings, "hot", "cold", *OURS, "tags", "note (why)"]
    assert [found[heading] for heading in headings] == list(own.values())
    assert (found["row"], found["hot"], found["tags"]) == (["4", "7"], ["1", ""], ["hot", ""])


def test_only_an_empty_column_of_labels_gives_way():
    own = {"hot": ["", None], "cold": [0, None], "tags": ["", ""], "row": ["", ""], "z": ["", ""]}
    found = columns(predicted(own, tags="tags"))
    assert list(found) == ["row", "cold (input)", "row (input)", "z", "hot", "cold", *OURS, "tags"]


def test_a_label_may_have_the_name_of_one_of_our_columns():
    found = columns(predicted({}, labels=["row", "row (label)"]))
    assert (found["row (label) (label)"], found["row (label)"]) == (["1", "0"], ["0", "1"])


def test_a_text_too_long_for_a_sheet_is_known_before_the_download():
    assert predicted({"body": ["a", "b"]}).why_no_xlsx is None
    long = predicted({"body": ["a", "b" * 40_000]})
    assert "in column 'body'" in long.why_no_xlsx
    assert columns(long)["body"][1] == "b" * 40_000
