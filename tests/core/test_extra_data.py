"""Public files that the project does not ship, against their known counts.

Each is looked for in the folder PCC_DATA_DIR and in its subfolders, and its test skips without it.
tests/fixtures/format-samples.csv lists the samples of file formats, and where each comes from.
"""

import csv
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

from core import load_dataset
from core.data.loading import load_table
from core.data.summary import Summary

# Rows, features, labels, labels that are on in a mean row, and distinct label sets.
# Our mediamill has half of the paper's rows. The last two have more than two classes a label.
DATA_SETS = {
    "bibtex": (7395, 1836, 159, 2.402, 2856),
    "corel5k": (5000, 499, 374, 3.522, 3175),
    "emotions": (593, 72, 6, 1.868, 27),
    "enron": (1702, 1001, 53, 3.378, 753),
    "flags": (194, 19, 7, 3.392, 54),
    "image": (2000, 135, 5, 1.236, 20),
    "mediamill": (2500, 120, 101, 4.353, 938),
    "medical": (978, 1449, 45, 1.245, 94),
    "reuters": (7119, 243, 7, 1.241, 25),
    "scene": (2407, 294, 6, 1.074, 15),
    "slashdot": (3782, 1079, 22, 1.181, 156),
    "yeast": (2417, 103, 14, 4.237, 198),
    "solar_flare": (323, 10, 3, None, 14),
    "thyroid": (9172, 29, 7, None, 31),
}
_LIST = Path(__file__).parents[1] / "fixtures/format-samples.csv"
FORMAT_SAMPLES = list(csv.DictReader(_LIST.read_text(encoding="utf-8").splitlines()))


@pytest.fixture
def find(extra_data_folder):
    """Gives the path of the file with a name. These skip in CI too, which has no such files."""
    if not extra_data_folder:
        pytest.skip("PCC_DATA_DIR names no folder of extra data.")

    def path_of(name):
        found = next(Path(extra_data_folder).expanduser().rglob(name), None)
        return found or pytest.skip(f"{name} is not in PCC_DATA_DIR.")

    return path_of


@pytest.mark.parametrize("name", DATA_SETS)
def test_each_data_set_has_its_counts(name, find, monkeypatch):
    rows, features, labels, cardinality, label_sets = DATA_SETS[name]
    path = find(f"{name}.arff.gz")
    monkeypatch.setenv("PCC_DATA_DIR", str(path.parent))
    data = load_dataset(path.name if name == "yeast" else name)  # a bare yeast is the sample
    assert (*data.Y.shape, len(data.features)) == (rows, labels, features)
    assert len({tuple(row) for row in data.Y.tolist()}) == label_sets
    if cardinality:
        assert data.Y.sum(axis=1).mean() == pytest.approx(cardinality, abs=0.00051)
    assert sparse.issparse(data.X) == (
        name in ("bibtex", "corel5k", "enron", "medical", "slashdot")
    )
    assert any("XML was followed" in note for note in data.notes) == (name == "medical")
    assert Summary.of(data).missing_cells == (14_629 if name == "thyroid" else 0)
    assert name != "flags" or data.X.shape[1] == 43


def test_yeast_from_its_arff_is_the_sample(find):
    read, sample = load_dataset(find("yeast.arff.gz")), load_dataset("yeast")
    assert sorted(map(tuple, np.hstack([read.X, read.Y]).round(6))) == sorted(
        map(tuple, np.hstack([sample.X, sample.Y]).round(6))
    )


@pytest.mark.parametrize("entry", FORMAT_SAMPLES, ids=lambda entry: entry["file"])
def test_each_format_sample_has_its_counts_or_a_real_cause(entry, find):
    path, rows, labels = find(entry["file"]), int(entry["rows"]), int(entry["labels"])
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
        assert entry["positives"] in ("", str(summary.positives))
        assert entry["missing"] == str(summary.missing_cells)
