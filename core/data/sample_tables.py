"""Reading the samples. `sample_data/README.md` gives their sources."""

from collections.abc import Callable
from importlib.resources import files
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from sklearn.datasets import load_digits

from core.data.dataset import Dataset, Period
from core.data.formats.parquet import read_arrow
from core.data.samples import HELD_OUT_YEAR, INKED_FROM, PIXELS, SEGMENTS, WEEK
from core.data.tables.features import Feature, encode

_WEATHER = {
    "precipitation": Feature("rain", unit=" mm"),
    "temp_max": Feature("high", unit=" °C"),
    "temp_min": Feature("low", unit=" °C"),
    "wind": Feature("wind", unit=" m/s"),
}

Tables = tuple[pd.DataFrame, pd.DataFrame]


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


_READERS: dict[str, Callable[[], Tables | Dataset]] = {
    "rain": _rain,
    "xor": _xor,
    "yeast": lambda: _csv("yeast.csv.gz", 14, compression="gzip"),
    "solar-flare": _solar_flare,
    "digit-segments": _digit_segments,
    "digit-pixels": _digit_pixels,
}


def load_sample(name: str) -> Dataset:
    found = _READERS[name]()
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
