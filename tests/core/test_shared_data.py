"""The paper's data sets and the public format samples, against their published counts."""

import csv
import re
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

from core import load_dataset
from core.data.sources import load_table
from core.data.summary import Summary

SHARED = Path(__file__).parents[3] / "shared"
pytestmark = pytest.mark.skipif(not SHARED.is_dir(), reason="There is no ../shared.")


def listed():
    text = (SHARED / "data" / "SOURCES.md").read_text(encoding="utf-8") if SHARED.is_dir() else ""
    return re.findall(
        r"^\| (\w+) \| (\d+) \| (\d+)[^|]* \| (\d+) \| (.*?) \| (\d*)", text, re.MULTILINE
    )


def manifest():
    path = SHARED / "formats" / "MANIFEST.tsv"
    lines = path.read_text(encoding="utf-8").splitlines() if SHARED.is_dir() else []
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


@pytest.mark.parametrize("line", listed(), ids=lambda line: line[0])
def test_each_data_set_has_its_counts(line, monkeypatch):
    name, rows, features, labels, cardinality, label_sets = line
    monkeypatch.setenv("PCC_DATA_DIR", str(SHARED / "data"))
    data = load_dataset(f"{name}.arff.gz" if name == "yeast" else name)
    assert (*data.Y.shape, len(data.features)) == (int(rows), int(labels), int(features))
    assert len({tuple(row) for row in data.Y.tolist()}) == int(label_sets)
    if re.fullmatch(r"[\d.]+", cardinality):
        assert data.Y.sum(axis=1).mean() == pytest.approx(float(cardinality), abs=0.00051)
    assert sparse.issparse(data.X) == (
        name in ("bibtex", "corel5k", "enron", "medical", "slashdot")
    )
    assert any("XML was followed" in note for note in data.notes) == (name == "medical")
    assert Summary.of(data).missing_cells == (14_629 if name == "thyroid" else 0)
    assert name != "flags" or data.X.shape[1] == 43


def test_there_are_fourteen():
    assert len(listed()) == 14


def test_yeast_from_its_arff_is_the_sample():
    read, sample = load_dataset(SHARED / "data" / "yeast.arff.gz"), load_dataset("yeast")
    assert sorted(map(tuple, np.hstack([read.X, read.Y]).round(6))) == sorted(
        map(tuple, np.hstack([sample.X, sample.Y]).round(6))
    )


@pytest.mark.parametrize("entry", manifest(), ids=lambda entry: entry["file"])
def test_each_format_sample_has_its_counts_or_a_real_cause(entry):
    path, rows, labels = (
        SHARED / "formats" / entry["file"],
        int(entry["rows"]),
        int(entry["labels"]),
    )
    if cause := "no rows" if not rows else "relational" * ("relational" in entry["file"]):
        with pytest.raises(ValueError, match=cause):
            load_dataset(path)
        return
    table = load_table(path)
    assert (len(table), len(table.columns)) == (rows, int(entry["features"]) + labels)
    chosen = None
    if table.labels is None and not entry["xml"]:
        with pytest.raises(ValueError, match="--labels"):
            load_dataset(path)
        chosen = f"{entry['label_position']}:{labels}"
    if labels:
        data = load_dataset(path, labels=chosen)
        summary = Summary.of(data)
        assert (len(data.features), data.Y.shape) == (int(entry["features"]), (rows, labels))
        assert entry["positive_label_cells"] in ("", str(summary.positives))
        assert entry["missing_cells"] == str(summary.missing_cells)
