"""Running a study's pieces, here or on a cluster, and saving each as it ends."""

import os
import platform
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass
from time import monotonic

import joblib
import sklearn

from core.data.dataset import Dataset
from core.data.summary import Summary
from core.files import write_whole
from core.plugins import Plugins
from core.progress import Progress, silent
from core.searching.trace import to_json
from core.study.cluster import Work, on_cluster, run_tagged
from core.study.folder import Folder
from core.study.pieces import Json, Piece, run_piece
from core.study.plan import Plan
from core.study.results import Results


def run_plan(
    plan: Plan,
    folder: Folder,
    command: str,
    *,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Results:
    """Runs the pieces that the folder lacks. At the end, it writes results.csv."""
    work = plan.pieces()
    # A copy, so that saving a plug-in's file does not change the study halfway.
    plugins = copy(plan.workspace.plugins)
    about = description(plan, work, command)
    about["machine"] += " (pieces on a Dask cluster)" * bool(scheduler)
    with folder.locked():
        folder.begin(about)
        left = [(piece, data) for piece, data in work if folder.piece(piece.key) is None]
        clock = _Clock(progress, len(work), left)
        clock.report(0, "")
        for piece, result in _finished(left, plugins, jobs, scheduler, clock):
            folder.save(piece.key, result)
            clock.finish(piece)
        results = Results.of(folder, about)
        # The table first: while a spreadsheet has it open, Windows refuses to replace it.
        write_whole(folder.table, results.csv())
        folder.describe(about)
    return results


def description(plan: Plan, work: Work, command: str) -> Json:
    """What study.json says of a plan with these pieces."""
    digests = {data.name: piece.digest for piece, data in work}
    return {
        "command": command,
        "machine": _machine(),
        "protocol": plan.protocol,
        "design": {"order": plan.order, "structure": plan.structure},
        "datasets": {d.name: _properties(d) | {"digest": digests[d.name]} for d in plan.datasets},
        "methods": {name: to_json(info) for name, info in plan.described().items()},
        "pieces": [piece.key for piece, _ in work],
    }


def _finished(
    work: Work, plugins: Plugins, jobs: int, scheduler: str | None, clock: "_Clock"
) -> Iterable[tuple[Piece, Json]]:
    if scheduler is not None and work:
        yield from on_cluster(work, plugins, scheduler, lambda doing: clock.report(0, f" {doing}."))
    elif jobs == 1:
        yield from (
            (piece, run_piece(piece, data, plugins, clock.within(piece))) for piece, data in work
        )
    else:
        parallel = joblib.Parallel(jobs, return_as="generator_unordered", batch_size=1)
        yield from parallel(
            joblib.delayed(run_tagged)(piece, data, plugins) for piece, data in work
        )


@dataclass
class _Clock:
    """Time left, taking a piece's cost to go with its rows times its labels."""

    progress: Progress
    total: int
    work: Work

    def __post_init__(self) -> None:
        self._left = {piece: data.Y.size for piece, data in self.work}
        self._all, self._start = sum(self._left.values()) or 1, monotonic()

    def within(self, piece: Piece) -> Progress:
        name = f"{piece.setup.data}, fold {piece.setup.fold}"
        return lambda share, doing: self.report(share * self._left[piece], f" {name}: {doing}.")

    def finish(self, piece: Piece) -> None:
        del self._left[piece]
        self.report(0, "")

    def report(self, begun: float, doing: str) -> None:
        share = 1 - (sum(self._left.values()) - begun) / self._all
        text = f"{self.total - len(self._left):,} of {self.total:,} pieces"
        if len(self._left) < len(self.work) and share > 0:
            seconds = (monotonic() - self._start) * (1 - share) / share
            text += (
                f", about {seconds / 60:.0f} min left"
                if seconds > 90
                else f", about {seconds:.0f} s left"
            )
        # A study that is resumed does not start from nothing.
        whole = 1 - (1 - share) * len(self.work) / max(1, self.total)
        self.progress(min(1, max(0, whole)), f"{text}.{doing}")


def _properties(data: Dataset) -> Json:
    counts = {"rows": len(data.Y), "features": len(data.features), "labels": len(data.label_names)}
    return counts | {"cardinality": Summary.of(data).cardinality}


def _machine() -> str:
    return (
        f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores, "
        f"Python {platform.python_version()}, scikit-learn {sklearn.__version__}"
    )
