"""The time and memory of reading: against pandas, at ten times the rows, and with a wide column."""

import resource
import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import numpy as np
import pandas as pd

from core import load_dataset
from explorer.cli.main import main as command

# The shape of the data set bibtex.
ROWS = 7_395
FEATURES = 1_836
LABELS = 159
WORDS_PER_ROW = 69
LABELS_PER_ROW = 3


class Cost(NamedTuple):
    seconds: float
    memory: float
    """The megabytes by which the process's peak memory grew."""
    peak: float


def _lines(ending: str, rows: int) -> Iterator[str]:
    chance = np.random.default_rng(0)
    width = FEATURES + LABELS
    if ending == "arff":
        yield f"@relation 'made-up: -C -{LABELS}'"
        yield from (f"@attribute a{column} {{0,1}}" for column in range(width))
        yield "@data"
    elif ending == "csv":
        yield ",".join(f"a{column}" for column in range(width))
    for _ in range(rows):
        words = np.unique(chance.integers(FEATURES, size=WORDS_PER_ROW)).tolist()
        labels = np.unique(chance.integers(LABELS, size=LABELS_PER_ROW)).tolist()
        ones = [*words, *(FEATURES + label for label in labels)]
        if ending == "arff":
            yield "{" + ",".join(f"{column} 1" for column in ones) + "}"
        elif ending == "csv":
            cells = ["0"] * width
            for column in ones:
                cells[column] = "1"
            yield ",".join(cells)
        else:
            yield ",".join(map(str, labels)) + "".join(f" {word}:1" for word in words)


def _decimals() -> Iterator[str]:
    chance = np.random.default_rng(0)
    yield ",".join(f"a{column}" for column in range(102))
    for row in range(100_000):
        yield ",".join(f"{x:.6f}" for x in chance.normal(size=100)) + f",{row % 2},{row % 3 % 2}"


def _write(path: Path, lines: Iterable[str]) -> None:
    with path.open("w") as file:
        file.writelines(f"{line}\n" for line in lines)


def _measure(work: Callable[[], object]) -> Cost:
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    start = perf_counter()
    work()
    seconds = perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return Cost(seconds, (peak - before) / 1024, peak / 1024)


def _in_new_process(work: Callable[[], object]) -> Cost:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(_measure, work).result()


def _against_pandas(title: str, path: Path, ours: Cost) -> None:
    theirs = _in_new_process(partial(pd.read_csv, path))
    print(
        f"{title}: {ours.seconds:.1f} s and {ours.memory:,.0f} MB, which is "
        f"{ours.seconds / theirs.seconds:.1f} times the time and "
        f"{ours.memory / theirs.memory:.1f} times the memory of pandas.read_csv"
    )


def _at_two_sizes(path: Path, ending: str, labels: str | None = None) -> Cost:
    """Leaves the larger file at `path`, and returns its cost."""
    costs = []
    for rows in (ROWS, 10 * ROWS):
        _write(path, _lines(ending, rows))
        costs.append(_in_new_process(partial(load_dataset, path, labels=labels)))
    small, large = costs
    print(
        f"{ending}: {small.seconds:.1f} s and {small.memory:,.0f} MB; at ten times the rows, "
        f"{large.seconds:.1f} s ({large.seconds / small.seconds:.1f} times) and "
        f"{large.memory:,.0f} MB ({large.memory / max(small.memory, 1):.1f} times)"
    )
    return large


def _predict_with_a_wide_column(path: Path) -> None:
    cities = (f"{n % 97 * 0.37:.2f},c{n % 1000},{n % 2},{n % 3 % 2}" for n in range(190_000))
    _write(path, ["x,city,a,b", *cities])
    out = path.with_name("out.csv")
    words = ["predict", str(path), str(path), "--labels", "last:2", "--out", str(out)]
    cost = _in_new_process(partial(command, words))
    print(
        f"predict, with a column of 1,000 values: {cost.seconds:.1f} s, {cost.peak:,.0f} MB "
        "(target: 500)"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for ending in ("arff", "svm"):
            _at_two_sizes(Path(folder, f"data.{ending}"), ending)
        path = Path(folder, "data.csv")
        cost = _at_two_sizes(path, "csv", labels=f"last:{LABELS}")
        _against_pandas("that larger CSV (target: 3 times)", path, cost)
        _write(path, _decimals())
        cost = _in_new_process(partial(load_dataset, path, labels="last:2"))
        _against_pandas("decimals", path, cost)
        _predict_with_a_wide_column(path)


if __name__ == "__main__":
    main()
