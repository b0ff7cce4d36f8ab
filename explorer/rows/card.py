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
from core.sources.fitted import FittedProblem, log_probabilities
from explorer.rows.passages import reading
from explorer.rows.sketches import GREY_LEVELS, SIDE, is_image
from explorer.scene.notation import shortened
from explorer.scene.types import Field, RowCard

SHOWN = 4
"""How many features the card shows at first."""
TRIED = 40
"""How many are tried, to find those that matter most."""
OFFERED = 2_000
"""How many more can be picked."""
SLIDER_STEPS = 200


class _Columns(NamedTuple):
    """Arrays with a figure for each column of X. `whole` is whether it has only whole numbers."""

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
    """Missing cells are left out."""
    X = data.numbers
    if sparse.issparse(X):
        X = X.astype(np.float64)
        mean, variance = mean_variance_axis(X, 0)
        low, high = min_max_axis(X, 0, ignore_nan=True)
        with_fractions = X.indices[X.data % 1 > 0]
        whole = ~np.isin(np.arange(X.shape[1]), with_fractions)
    else:
        frame = pd.DataFrame(X)
        mean, variance = frame.mean(), frame.var(ddof=0)
        low, high = frame.min(), frame.max()
        whole = ~(X % 1 > 0).any(axis=0)
    return _Columns(_finite(mean), _finite(np.sqrt(variance)), _finite(low), _finite(high), whole)


def _finite(figures: Any) -> Any:
    """As an array, with 0 for a column whose cells are all missing."""
    return np.nan_to_num(np.asarray(figures, float))


def row_card(
    problem: FittedProblem, row: int, edits: Edits, leaf: Prefix, answer: Prefix | None = None
) -> RowCard:
    """`leaf` is a likely answer for the row as it stands in the data.

    A text's words are marked for `answer`, or else for the most probable one of the changed row.
    """
    data = problem.data
    not_text = [position for position, feature in enumerate(data.features) if not feature.text]
    shown, about = _shown_first(problem, row, leaf, not_text)
    offered = sorted({*not_text[:OFFERED], *shown, *edits}.intersection(not_text))
    cells = cells_of(data, row)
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


def _shown_first(
    problem: FittedProblem, row: int, leaf: Prefix, features: list[int]
) -> tuple[list[int], str]:
    """Those of `features` that the card opens with, and a sentence that says which they are."""
    if is_image(problem.data):
        return [], "The digit’s top half."
    if len(features) <= SHOWN:
        return features, ""
    noun = "other features" if problem.data.text_columns else "features"
    share = f"{SHOWN} of {len(features):,} {noun}"
    try:
        return weightiest(problem, row, leaf), f"The {share} that matter most here:"
    except ValueError:  # a user's own model may refuse a value that it was not trained on
        return features[:SHOWN], f"The first {share}:"


def weightiest(problem: FittedProblem, row: int, leaf: Prefix) -> list[int]:
    """The features whose replacement by their mean changes the leaf's probability most.

    Only those are tried in which the row lies furthest from the mean.
    """
    data = problem.data
    columns = _columns(data)
    cells = cells_of(data, row)
    places = data.feature_columns  # a feature with several values takes several columns
    numbers = data.numbers[row] if data.text_columns else cells
    deviations = abs(numbers - columns.mean) / np.where(columns.spread, columns.spread, 1)
    by_feature = np.maximum.reduceat(np.nan_to_num(deviations), [place.start for place in places])
    ranked = np.argsort(-by_feature, kind="stable")
    tried = [position for position in ranked if not data.features[position].text][:TRIED]

    # The row itself, and then a copy for each feature that is tried.
    rows = np.tile(cells, (1 + len(tried), 1))
    for copy, position in zip(rows[1:], tried, strict=True):
        copy[places[position]] = columns.mean[places[position]]
    probabilities = np.exp(log_probabilities(problem.with_rows(rows).rows, leaf))
    changes = abs(probabilities[1:] - probabilities[0])
    return [int(tried[index]) for index in np.argsort(-changes, kind="stable")[:SHOWN]]


def _title(data: Dataset, row: int) -> str:
    called = None if data.identifiers is None else data.identifiers.iloc[row]
    if not called:
        return f"Row {row} of {shortened(data.name, 30)}"
    if data.sample == "rain":
        return f"Today: {called:%A} {called.day} {called:%B %Y}"
    return shortened(f"{data.identifiers.name}: {called}", 80)


def _field(data: Dataset, cells: Any, position: int) -> Field:
    """One feature's control: its value in this row, and the range and step of its slider."""
    feature = data.features[position]
    place = data.feature_columns[position]
    columns = _columns(data)
    own = cells[place].astype(float)
    one_hot = feature.values is not None and len(feature.values) != 2
    low, high = columns.low[place.start], columns.high[place.start]
    if is_image(data):
        low, high = 0, GREY_LEVELS
    elif high <= low:
        high = low + 1
    step = _slider_step(low, high)
    if columns.whole[place.start]:
        step = max(step, 1)
    return {
        "position": position,
        "name": feature.name,
        "unit": feature.unit.strip(),
        "value": None if np.isnan(own[0]) else float(own.argmax() if one_hot else own[0]),
        "low": _without_noise(math.floor(low / step + 1e-9) * step),
        "high": _without_noise(math.ceil(high / step - 1e-9) * step),
        "step": step,
        "values": None if feature.values is None else list(feature.values),
    }


def _slider_step(low: float, high: float) -> float:
    """The power of ten that divides the range into about `SLIDER_STEPS` steps."""
    exact = high / SLIDER_STEPS - low / SLIDER_STEPS  # high - low could overflow
    return 10.0 ** math.floor(math.log10(exact or 1) + 0.7)


def _without_noise(value: float) -> float:
    """0.3, where multiplying gave 0.30000000000000004."""
    return float(f"{value:.12g}")
