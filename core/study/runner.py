"""Running a study's pieces, here or on a cluster, and saving each as it ends."""

import os
import platform
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from time import monotonic

import joblib
import sklearn

from core.data.dataset import Dataset
from core.data.summary import Summary
from core.errors import InputError
from core.progress import Progress, silent
from core.study.folder import Folder
from core.study.pieces import Json, Piece, run_piece
from core.study.plan import Plan

Work = Sequence[tuple[Piece, Dataset]]
CONNECT_SECONDS = 10


def run_study(
    plan: Plan,
    folder: Folder,
    command: str,
    *,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> None:
    """Only the pieces that the folder lacks."""
    work = plan.pieces()
    if scheduler is not None and any(piece.heuristics for piece, _ in work):
        raise InputError("A cluster lacks the heuristics file. Use --jobs, or a formula.")
    digests = {data.name: piece.digest for piece, data in work}
    folder.begin(
        {
            "command": command,
            "machine": _machine() + " (pieces on a Dask cluster)" * bool(scheduler),
            "protocol": plan.protocol,
            "design": {"order": plan.order, "structure": plan.structure},
            "datasets": {
                d.name: _properties(d) | {"digest": digests[d.name]} for d in plan.datasets
            },
            "pieces": [piece.key for piece, _ in work],
        }
    )
    left = [(piece, data) for piece, data in work if folder.piece(piece.key) is None]
    clock = _Clock(progress, len(work), left)
    clock.report(0, "")
    if scheduler is not None:
        finished = _on_cluster(left, scheduler)
    elif jobs == 1:
        finished = ((p, run_piece(p, data, clock.within(p))) for p, data in left)
    else:
        parallel = joblib.Parallel(jobs, return_as="generator_unordered", batch_size=1)
        finished = parallel(joblib.delayed(_tagged)(piece, data) for piece, data in left)
    for piece, result in finished:
        folder.save(piece.key, result)
        clock.finish(piece)


def _tagged(piece: Piece, data: Dataset) -> tuple[Piece, Json]:
    return piece, run_piece(piece, data)


def _on_cluster(work: Work, address: str) -> Iterator[tuple[Piece, Json]]:
    try:
        from distributed import Client, as_completed
    except ImportError:
        raise InputError('--scheduler needs Dask: pip install "pcc-explorer[cluster]".') from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from error
    with client:
        sent = {
            data.name: client.scatter(data, hash=False)
            for data in {d.name: d for _, d in work}.values()
        }
        futures = [
            client.submit(_tagged, piece, sent[data.name], pure=False) for piece, data in work
        ]
        for future in as_completed(futures, loop=client.loop):
            yield future.result()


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
        self.progress(min(1, max(0, share)), f"{text}.{doing}")


def _properties(data: Dataset) -> Json:
    counts = {"rows": len(data.Y), "features": len(data.features), "labels": len(data.label_names)}
    return counts | {"cardinality": Summary.of(data).cardinality}


def _machine() -> str:
    return (
        f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores, "
        f"Python {platform.python_version()}, scikit-learn {sklearn.__version__}"
    )
