"""The samples that ship with the package. `sample_data/README.md` gives their sources."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from sklearn.datasets import load_digits

from core.data.dataset import Dataset, Period
from core.data.formats.parquet import read_arrow
from core.data.tables.features import Feature, encode

SEGMENTS = {
    "top": "02356789",
    "upper right": "01234789",
    "lower right": "013456789",
    "bottom": "0235689",
    "lower left": "0268",
    "upper left": "045689",
    "middle": "2345689",
}
"""A display's seven segments, and the digits that light each."""

PIXELS = [(row, column) for row in range(4, 8) for column in range(1, 7)]
"""The central pixels of a digit's bottom half."""

INKED_FROM = 8  # of 16 grey levels

WEEK = 7
HELD_OUT_YEAR = 2015
_WEATHER = {
    "precipitation": Feature("rain", unit=" mm"),
    "temp_max": Feature("high", unit=" °C"),
    "temp_min": Feature("low", unit=" °C"),
    "wind": Feature("wind", unit=" m/s"),
}

Tables = tuple[pd.DataFrame, pd.DataFrame]


@dataclass(frozen=True)
class Sample:
    """A data set whose features and labels come from `read`.

    `question` says what is asked of a row. On the held-out `row`, greedy search goes wrong.
    """

    about: str
    read: Callable[[], Tables | Dataset]
    question: str
    row: int | None = None


def _csv(file_name: str, n_labels: int, **options: Any) -> Tables:
    with (files("sample_data") / file_name).open("rb") as stream:
        table = pd.read_csv(stream, **options)
    return table.iloc[:, :-n_labels], table.iloc[:, -n_labels:]


def _rain() -> Dataset:
    with (files("sample_data") / "seattle-weather.csv").open("rb") as stream:
        days = pd.read_csv(stream, parse_dates=["date"])
    wet = (days["precipitation"] > 0).to_numpy(int)
    today = days.iloc[:-WEEK]
    return Dataset(
        "rain",
        today[list(_WEATHER)].to_numpy(np.float64, copy=True),
        np.lib.stride_tricks.sliding_window_view(wet[1:], WEEK).copy(),
        [f"day {ahead}" for ahead in range(1, WEEK + 1)],
        list(_WEATHER.values()),
        identifiers=today["date"].dt.date,
        period=Period(int((today["date"].dt.year < HELD_OUT_YEAR).sum()), WEEK),
        sample="rain",
    )


def _solar_flare() -> Tables:
    features, labels = _csv("solar-flare.csv.zip", 3, compression="zip")
    # The numbered features are codes too, not quantities.
    return features.astype(str), labels


def _xor() -> Tables:
    inputs = pd.DataFrame([(0, 0), (0, 1), (1, 0), (1, 1)] * 5, columns=["x1", "x2"])
    a, b = inputs["x1"], inputs["x2"]
    return inputs, pd.DataFrame({"OR": a | b, "AND": a & b, "XOR": a ^ b})


def _top_halves(digits: Any) -> pd.DataFrame:
    names = [f"pixel {row},{column}" for row in range(4) for column in range(8)]
    return pd.DataFrame(digits.data[:, :32], columns=names)


def _digit_segments() -> Tables:
    digits = load_digits()
    lit = {name: np.isin(digits.target, list(map(int, on))) for name, on in SEGMENTS.items()}
    return _top_halves(digits), pd.DataFrame(lit)


def _digit_pixels() -> Tables:
    digits = load_digits()
    inked = {f"pixel {r},{c}": digits.images[:, r, c] >= INKED_FROM for r, c in PIXELS}
    return _top_halves(digits), pd.DataFrame(inked)


SAMPLES = {
    "rain": Sample(
        "Seattle’s weather from 2012 to 2015, and on which of the next seven days it rained.",
        read=_rain,
        question="From today’s weather in Seattle, will it rain on each of the next seven days?",
        row=1429,
    ),
    "xor": Sample(
        "OR, AND and XOR of two bits.",
        read=_xor,
        question="From two bits, what are their OR, AND and XOR?",
    ),
    "yeast": Sample(
        "The 14 functional classes of yeast genes, one of the paper’s data sets.",
        read=lambda: _csv("yeast.csv.gz", 14, compression="gzip"),
        question="From measurements of a yeast gene, which of 14 functions does it have?",
        row=1247,
    ),
    "solar-flare": Sample(
        "How many flares of three classes a region of the sun gives in a day.",
        read=_solar_flare,
        question="From the look of a sunspot, how many flares of class C, M and X will it give?",
        row=69,
    ),
    "digit-segments": Sample(
        "From the top half of a handwritten digit, which of a display’s seven segments are lit.",
        read=_digit_segments,
        question="From the top half of a handwritten digit, which digit should the display show?",
        row=1731,
    ),
    "digit-pixels": Sample(
        "From the top half of a handwritten digit, the 24 central pixels of its bottom half.",
        read=_digit_pixels,
        question="From the top half of a handwritten digit, what does its bottom half look like?",
        row=1711,
    ),
}


def load_sample(name: str) -> Dataset:
    found = SAMPLES[name].read()
    if isinstance(found, Dataset):
        return found
    features, targets = found
    if any(map(pd.api.types.is_string_dtype, features.dtypes)):
        table = read_arrow(pa.table(features.astype("category")))
        described = list(map(Feature.of, table.columns))
        X = encode(table, described, [])
    else:
        described = list(map(Feature, features.columns))
        X = features.to_numpy(np.float64, copy=True)
    Y = targets.to_numpy(dtype=int, copy=True)
    return Dataset(name, X, Y, list(targets.columns), described, sample=name)
