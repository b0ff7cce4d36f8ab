"""Whether reading grows linearly: made-up data of bibtex's shape, and ten times its rows."""

import resource
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter

import numpy as np

from core import load_dataset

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


def _measure(path: Path) -> tuple[float, float]:
    """Seconds, and the megabytes by which the process's peak memory grew."""
    before, start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, perf_counter()
    load_dataset(path, labels=f"last:{LABELS}" if path.suffix == ".csv" else None)
    grown = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    return perf_counter() - start, grown / 1024


def main() -> None:
    for ending in ("arff", "svm", "csv"):
        found = []
        for rows in (ROWS, 10 * ROWS):
            with (
                tempfile.TemporaryDirectory() as folder,
                ProcessPoolExecutor(1, get_context("spawn")) as fresh,
            ):
                with (path := Path(folder, f"data.{ending}")).open("w") as file:
                    file.writelines(f"{line}\n" for line in _lines(ending, rows))
                found.append(fresh.submit(_measure, path).result())
        (seconds, memory), (more_seconds, more_memory) = found
        print(
            f"{ending}: {seconds:.1f} s and {memory:,.0f} MB; at ten times the rows, "
            f"{more_seconds:.1f} s ({more_seconds / seconds:.1f} times) and "
            f"{more_memory:,.0f} MB ({more_memory / max(memory, 1):.1f} times)"
        )


if __name__ == "__main__":
    main()
