"""Multi-label svmlight, with or without a first line of "rows features labels"."""

import io
import re
from itertools import islice
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.datasets import load_svmlight_file

from core.data.formats.text import lines
from core.data.limits import within
from core.data.tables.table import Column, Table
from core.errors import InputError

_HEADER = re.compile(r"\s*([0-9]{1,12})[ \t]+([0-9]{1,12})[ \t]+([0-9]{1,12})\s*")
_ROW = re.compile(
    r"\s*(?:[-+0-9][-+0-9.,]*\s+)?(?:qid:\d+\s+)?\d+:[-+.0-9eE]+(?:\s+\d+:|\s*(?:#|$))"
)


def is_svmlight(text: str) -> bool:
    start = list(islice(filter(_has_content, lines(text)), 200))
    if not any(_ROW.match(line) for line in start):
        return False
    begins_with_a_word = re.match(r"\s*(?!qid:)[^\s\d+-]", start[0])  # as a CSV's header does
    return not begins_with_a_word


def _has_content(line: str) -> bool:
    return line.strip()[:1] not in ("", "#")


def read_svmlight(text: str) -> Table:
    rows = [line.rstrip("\r\n") for line in lines(text)]
    first = next(at for at, row in enumerate(rows) if _has_content(row))
    stated_rows = stated_features = stated_labels = None
    if header := _HEADER.fullmatch(rows[first]):
        stated_rows, stated_features, stated_labels = map(int, header.groups())
        rows[: first + 1] = ["#"] * (first + 1)  # comments, so that the lines keep their numbers
    within("rows", len(rows) - 1)
    notes: list[str] = []
    features, label_sets = _with_bare_rows(rows, stated_rows, notes)
    if not np.isfinite(features.data).all():
        raise InputError("A feature's value is infinite or NaN.")
    used = sorted({label for labels in label_sets for label in labels})
    if used == [-1, 1] and all(len(labels) <= 1 for labels in label_sets):  # one label, -1 or +1
        used = [1]
        label_sets = [labels if labels == (1,) else () for labels in label_sets]
    if wrong := [label for label in used if not (label >= 0 and float(label).is_integer())]:
        raise InputError(f"Its labels are whole numbers from 0 up, and one is {wrong[0]:g}.")
    if stated_rows not in (None, len(label_sets)):
        raise InputError(
            f"Its first line says {stated_rows:,} rows, and it has {len(label_sets):,}."
        )

    labels = _span(used, stated_labels, "labels")
    columns = _span(np.unique(features.indices).tolist(), stated_features, "columns")
    features.resize(len(label_sets), columns.stop)
    positives = _label_matrix(label_sets, labels)
    # Named by the index as written, so that two files agree whichever each starts from.
    names = [*(f"label {index}" for index in labels), *(f"feature {index}" for index in columns)]
    return Table(
        list(map(Column, names)),
        sparse.hstack([positives, sparse.csr_array(features)[:, columns.start :]], format="csc"),
        notes,
        labels=list(range(len(labels))) or None,
        omits_zeros=True,
    )


def _label_matrix(label_sets: list[Any], labels: range) -> Any:
    columns = [int(label) - labels.start for each in label_sets for label in set(each)]
    ends = np.cumsum([0, *(len(set(each)) for each in label_sets)])
    return sparse.csr_array((np.ones(len(columns)), columns, ends), (len(label_sets), len(labels)))


def _with_bare_rows(rows: list[str], stated: int | None, notes: list[str]) -> tuple[Any, list[Any]]:
    """scikit-learn writes a row with no label and no feature as a space, and then skips it.

    Any other blank line is such a row only where the count in the first line needs it.
    """
    features, label_sets = _load(rows)
    full = [at for at, row in enumerate(rows) if row.partition("#")[0].encode().strip()]
    blank = [at for at, row in enumerate(rows) if not row.strip()]
    blank.sort(key=lambda at: rows[at] != " ")  # lines of one space first
    count = rows.count(" ") if stated is None else max(0, stated - len(full))
    bare = blank[:count]
    if bare:
        notes.append(f"{len(bare):,} blank line(s) were read as rows with no label and no feature.")
    skipped = sum(full[0] < at < full[-1] for at in blank[count:]) if full else 0
    if skipped:
        notes.append(f"{skipped:,} empty line(s) were skipped, and are not counted as rows.")
    order = np.argsort([*full, *bare])
    features.resize(len(order), features.shape[1])
    label_sets += [()] * len(bare)
    return features[order], [label_sets[at] for at in order]


def _span(used: list[Any], stated: int | None, limit: str) -> range:
    """The indices of the labels or the features. They start at 1 if the file never uses 0."""
    lowest = int(used[0]) if used else 0
    highest = int(used[-1]) if used else -1
    start = 1 if lowest > 0 and stated in (None, highest) else 0
    span = range(start, highest + 1 if stated is None else start + stated)
    within(limit, span.stop - span.start)
    if highest >= span.stop:
        raise InputError(f"Its first line says {stated:,} {limit}, and it uses index {highest:,}.")
    return span


def _load(rows: list[str], first_line: int = 1) -> Any:
    try:
        source = io.BytesIO("\n".join(rows).encode())
        return load_svmlight_file(source, multilabel=True, zero_based=True)
    except (ValueError, OverflowError, IndexError) as error:
        # scikit-learn does not say where, so halve the text until one line is left.
        if len(rows) > 1:
            _load(rows[: len(rows) // 2], first_line)
            _load(rows[len(rows) // 2 :], first_line + len(rows) // 2)
        raise InputError(
            f"Line {first_line:,} is not labels and index:value pairs, as in 0,3 1:0.5 7:1 "
            f"({str(error)[:120]})."
        ) from None
