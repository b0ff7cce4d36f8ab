"""h_flip, h_box and h_auto against uniform-cost and the paper's bounds.

The paper's data sets are looked for in the folder PCC_DATA_DIR. Those not found are left out.
Arguments choose among the parts: clean, noisy, nonlinear.
"""

import sys
from collections.abc import Callable, Sequence
from typing import Any

from threadpoolctl import threadpool_limits

from core.catalogue import Catalogue
from core.errors import InputError
from core.searching.budget import Budget
from core.sources.kinds.data_set import DataSource
from core.sources.resources import Resources
from core.study.measure import measure

Means = dict[str, dict[Any, Any]]
"""By method, its nodes, evaluations and ms."""

ROWS = 40
NOISE = 0.26
TWELVE = "bibtex corel5k emotions enron flags image mediamill medical reuters scene slashdot yeast"
BLIND = "uniform-cost"
FLIP = "astar:h_flip:2"
BOX = "astar:h_box"
AUTO = "astar:auto"


def measured(source: DataSource, methods: Sequence[str]) -> tuple[Means, int]:
    """It prints a line of a Markdown table. Also gives the fewest nodes possible."""
    problem = source.open(Resources())
    with threadpool_limits(1):
        chosen = list(map(Catalogue().method, methods))
        summary = measure(problem, problem.held_out[:ROWS], chosen, Budget()).summary()
    means = {line["method"]: line for line in summary.to_dict("records")}
    cells = " | ".join(map(_cell, means.values()))
    fewest = problem.tree(0).depth + 1
    print(f"| {source.name}, {source.base} | {fewest} | {cells} |")
    return means, fewest


def _cell(line: dict[Any, Any]) -> str:
    cell = f"{line['nodes']:,.1f}, {line['evaluations']:,.0f}, {line['ms']:.3g}"
    return f"{cell} (not all optimal)" if line["optimal"] < line["rows"] else cell


def ratio(what: str, value: float, target: float) -> None:
    verdict = " MISSED" if value > target else ""
    print(f"    {what}: {value:.2f} (target {target:.2f}){verdict}", flush=True)


def clean(name: str) -> None:
    means, fewest = measured(DataSource(name), (BLIND, "astar:h_nl:2", "astar:h_nl:3", FLIP, AUTO))
    ratio("h_flip:2, nodes over the fewest possible", means[FLIP]["nodes"] / fewest, 1.05)
    if name == "corel5k":
        ratio("h_flip:2, time over uniform-cost's", means[FLIP]["ms"] / means[BLIND]["ms"], 0.6)
    ratio("auto, time over h_nl:2's", means[AUTO]["ms"] / means["astar:h_nl:2"]["ms"], 1)


def noisy(name: str) -> None:
    means, _ = measured(DataSource(name, noise=NOISE), (BLIND, "astar:h_nl:3", FLIP, BOX, AUTO))
    ratio("auto, time over uniform-cost's", means[AUTO]["ms"] / means[BLIND]["ms"], 1 / 3)


def nonlinear(base: str) -> None:
    means, _ = measured(
        DataSource("yeast", base=base, noise=NOISE), (BLIND, "astar:h_nl:3", FLIP, BOX, AUTO)
    )
    for cost, target in ("nodes", 0.5 if base == "neural" else 0.25), ("ms", 0.5):
        ratio(
            f"h_box, {cost} over h_nl:3's", means[BOX][cost] / means["astar:h_nl:3"][cost], target
        )


PARTS: dict[str, tuple[Callable[[str], None], str]] = {
    "clean": (clean, TWELVE),
    "noisy": (noisy, "yeast slashdot"),
    "nonlinear": (nonlinear, "svm neural boosting forest"),
}


def main(only: list[str]) -> None:
    for part in only or PARTS:
        run, cases = PARTS[part]
        print(f"\n{part}: each cell has nodes, evaluations and ms per row")
        for case in cases.split():
            try:
                run(case)
            except InputError:
                print(f"{case} is left out: it is not in PCC_DATA_DIR")


if __name__ == "__main__":
    main(sys.argv[1:])
