"""The time and memory of reading: against pandas, at ten times the rows, and with a wide column."""

import resource
import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter

import numpy as np
import pandas as pd

from core import load_dataset
from explorer.cli.main import main as command

ROWS, FEATURES, LABELS = 7_395, 1_836, 159
WORDS_PER_ROW, LABELS_PER_ROW = 69, 3


def _lines(ending: str, rows: int) -> Iterator[str]:
    chance, width = np.random.default_rng(0), FEATURES + LABELS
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


def _written(path: Path, lines: Iterable[str]) -> Path:
    with path.open("w") as file:
        file.writelines(f"{line}\n" for line in lines)
    return path


def _measure(work: Callable[[], object]) -> tuple[float, float, float]:
    before, start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, perf_counter()
    work()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return perf_counter() - start, (peak - before) / 1024, peak / 1024


def _fresh(work: Callable[[], object]) -> tuple[float, float, float]:
    """In a new process: seconds, the megabytes by which its peak memory grew, and that peak."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(_measure, work).result()


def _against_pandas(title: str, path: Path, ours: tuple[float, float, float]) -> None:
    (seconds, memory, _), theirs = ours, _fresh(partial(pd.read_csv, path))
    print(
        f"{title}: {seconds:.1f} s and {memory:,.0f} MB, which is {seconds / theirs[0]:.1f} times "
        f"the time and {memory / theirs[1]:.1f} times the memory of pandas.read_csv"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for ending in ("arff", "svm", "csv"):
            found, labels = [], f"last:{LABELS}" if ending == "csv" else None
            for rows in (ROWS, 10 * ROWS):
                path = _written(folder / f"data.{ending}", _lines(ending, rows))
                found.append(_fresh(partial(load_dataset, path, labels=labels)))
            (seconds, memory, _), (more_seconds, more_memory, _) = found
            print(
                f"{ending}: {seconds:.1f} s and {memory:,.0f} MB; at ten times the rows, "
                f"{more_seconds:.1f} s ({more_seconds / seconds:.1f} times) and "
                f"{more_memory:,.0f} MB ({more_memory / max(memory, 1):.1f} times)"
            )
        _against_pandas("that larger CSV (target: 3 times)", path, found[1])
        path = _written(path, _decimals())
        _against_pandas("decimals", path, _fresh(partial(load_dataset, path, labels="last:2")))

        cities = (f"{n % 97 * 0.37:.2f},c{n % 1000},{n % 2},{n % 3 % 2}" for n in range(190_000))
        path, out = _written(path, ["x,city,a,b", *cities]), folder / "out.csv"
        words = ["predict", str(path), str(path), "--labels", "last:2", "--out", str(out)]
        seconds, _, peak = _fresh(partial(command, words))
        print(
            f"predict, with a column of 1,000 values: {seconds:.1f} s, {peak:,.0f} MB (target: 500)"
        )


if __name__ == "__main__":
    main()
