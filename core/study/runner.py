"""Running a study's pieces, here or on a cluster, and saving each as it ends."""

import os
import platform
from collections.abc import Iterable
from copy import copy

import joblib
import sklearn

from core.data.dataset import Dataset
from core.data.summary import Summary
from core.files import write_whole
from core.plugins import Plugins
from core.progress import Progress, silent
from core.searching.plain_data import to_json
from core.study.cluster import on_cluster, run_tagged
from core.study.folder import Folder
from core.study.pieces import Json, Piece, Work, run_piece
from core.study.plan import Plan
from core.study.results import Results
from core.study.time_left import StudyProgress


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
    plugins = copy(plan.resources.plugins)
    about = description(plan, work, command)
    if scheduler:
        about["machine"] += " (pieces on a Dask cluster)"
    with folder.locked():
        folder.begin(about)
        left = [(piece, data) for piece, data in work if folder.piece(piece.key) is None]
        study_progress = StudyProgress(progress, len(work), left)
        study_progress.report()
        for piece, result in _run_pieces(left, plugins, jobs, scheduler, study_progress):
            folder.save(piece.key, result)
            study_progress.finish(piece)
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
        "datasets": {data.name: _properties(data, digests[data.name]) for data in plan.datasets},
        "methods": {name: to_json(info) for name, info in plan.described().items()},
        "pieces": [piece.key for piece, _ in work],
    }


def _run_pieces(
    work: Work, plugins: Plugins, jobs: int, scheduler: str | None, progress: StudyProgress
) -> Iterable[tuple[Piece, Json]]:
    """Each piece with its result, as soon as it ends."""
    if scheduler is not None and work:
        yield from on_cluster(work, plugins, scheduler, progress.report)
    elif jobs == 1:
        for piece, data in work:
            yield piece, run_piece(piece, data, plugins, progress.within(piece))
    else:
        parallel = joblib.Parallel(jobs, return_as="generator_unordered", batch_size=1)
        yield from parallel(
            joblib.delayed(run_tagged)(piece, data, plugins) for piece, data in work
        )


def _properties(data: Dataset, digest: str) -> Json:
    return {
        "rows": len(data.Y),
        "features": len(data.features),
        "labels": len(data.label_names),
        "cardinality": Summary.of(data).cardinality,
        "digest": digest,
    }


def _machine() -> str:
    return (
        f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores, "
        f"Python {platform.python_version()}, scikit-learn {sklearn.__version__}"
    )
