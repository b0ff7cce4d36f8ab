"""The card that shows a row: what it is called, and its features, which can be changed."""

import math
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils.sparsefuncs import mean_variance_axis, min_max_axis

from core.data.dataset import Dataset
from core.searching.prefixes import Prefix
from core.sources.edits import Edits, cells_of, edited_cells
from core.sources.problem import FittedProblem, log_probabilities
from explorer.rows.passages import reading
from explorer.rows.sketches import GREY_LEVELS, SIDE, is_image
from explorer.scene.notation import shortened
from explorer.scene.types import Field, RowCard

SHOWN, TRIED, OFFERED = 4, 40, 2_000
SLIDER_STEPS = 200


class _Columns(NamedTuple):
    mean: Any
    spread: Any
    low: Any
    high: Any
    whole: Any


# Weak, so that a deleted upload leaves the memory.
_MEASURED = WeakKeyDictionary[Dataset, _Columns]()


def _columns(data: Dataset) -> _Columns:
    if data not in _MEASURED:
        _MEASURED[data] = _measure(data)
    return _MEASURED[data]


def _measure(data: Dataset) -> _Columns:
    """Figures for each column of X. Missing cells are left out."""
    if sparse.issparse(X := data.numbers):
        mean, variance = mean_variance_axis(X := X.astype(np.float64), 0)
        low, high = min_max_axis(X, 0, ignore_nan=True)
        whole = ~np.isin(np.arange(X.shape[1]), X.indices[X.data % 1 > 0])
    else:
        frame = pd.DataFrame(X)
        mean, variance, low, high = frame.mean(), frame.var(ddof=0), frame.min(), frame.max()
        whole = ~(X % 1 > 0).any(axis=0)
    figures = (np.asarray(each, float) for each in (mean, np.sqrt(variance), low, high))
    return _Columns(*map(np.nan_to_num, figures), whole)  # type: ignore[call-arg]


def row_card(
    problem: FittedProblem, row: int, edits: Edits, leaf: Prefix, answer: Prefix | None = None
) -> RowCard:
    """`leaf` is a likely answer for the row as it stands in the data.

    A text's words are marked for `answer`, or else for the most probable one of the changed row.
    """
    data = problem.data
    others = [at for at, feature in enumerate(data.features) if not feature.text]
    about, shown, count = "", others, len(others)
    features = "other features" if data.text_columns else "features"
    if is_image(data):
        about, shown = "The digit’s top half.", []
    elif count > SHOWN:
        try:
            shown = weightiest(problem, row, leaf)
            about = f"The {SHOWN} of {count:,} {features} that matter most here:"
        except ValueError:  # a user's own model may refuse a value that it was not trained on
            about, shown = f"The first {SHOWN} of {count:,} {features}:", shown[:SHOWN]
    cells, offered = cells_of(data, row), sorted({*others[:OFFERED], *shown, *edits} & {*others})
    read = reading(problem, edited_cells(data, row, edits), answer) if data.text_columns else None
    return {
        "title": _title(data, row),
        "about": about,
        "fields": [_field(data, cells, position) for position in offered],
        "shown": shown,
        "edits": sorted(edits.items()),
        "across": SIDE if is_image(data) else None,
        "reading": read,
    }


def weightiest(problem: FittedProblem, row: int, leaf: Prefix) -> list[int]:
    """The features whose replacement by their mean changes the leaf's probability most.

    Only those are tried in which the row lies furthest from the mean.
    """
    data, columns = problem.data, _columns(problem.data)
    cells, places = cells_of(data, row), data.feature_columns
    away = abs((data.numbers[row] if data.text_columns else cells) - columns.mean)
    unusual = np.nan_to_num(away / np.where(columns.spread, columns.spread, 1))
    furthest = np.maximum.reduceat(unusual, [place.start for place in places])
    ranked = np.argsort(-furthest, kind="stable")
    tried = [at for at in ranked if not data.features[at].text][:TRIED]
    rows = np.tile(cells, (1 + len(tried), 1))
    for cells, position in zip(rows[1:], tried, strict=True):
        cells[places[position]] = columns.mean[places[position]]
    shares = np.exp(log_probabilities(problem.with_rows(rows).rows, leaf))
    return [
        int(tried[at]) for at in np.argsort(-abs(shares[1:] - shares[0]), kind="stable")[:SHOWN]
    ]


def _title(data: Dataset, row: int) -> str:
    if data.identifiers is None or not (called := data.identifiers.iloc[row]):
        return f"Row {row} of {shortened(data.name, 30)}"
    if data.sample == "rain":
        return f"Today: {called:%A} {called.day} {called:%B %Y}"
    return shortened(f"{data.identifiers.name}: {called}", 80)


def _field(data: Dataset, cells: Any, position: int) -> Field:
    feature, place, columns = (
        data.features[position],
        data.feature_columns[position],
        _columns(data),
    )
    own, low, high = cells[place].astype(float), columns.low[place.start], columns.high[place.start]
    low, high = (0, GREY_LEVELS) if is_image(data) else (low, high if high > low else low + 1)
    one_hot = feature.values is not None and len(feature.values) != 2
    step = 10.0 ** math.floor(math.log10(high / SLIDER_STEPS - low / SLIDER_STEPS or 1) + 0.7)
    step = max(step, 1) if columns.whole[place.start] else step
    return {
        "position": position,
        "name": feature.name,
        "unit": feature.unit.strip(),
        "value": None if np.isnan(own[0]) else float(own.argmax() if one_hot else own[0]),
        "low": float(f"{math.floor(low / step + 1e-9) * step:.12g}"),
        "high": float(f"{math.ceil(high / step - 1e-9) * step:.12g}"),
        "step": step,
        "values": None if feature.values is None else list(feature.values),
    }
