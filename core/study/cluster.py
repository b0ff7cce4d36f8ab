"""Running a study's pieces on a Dask cluster."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError

from core.data.dataset import Dataset
from core.errors import InputError
from core.plugins import Plugins
from core.study.pieces import Json, Piece, Work, run_piece

CONNECT_SECONDS = 10
WORKER_SECONDS = 30


def run_tagged(piece: Piece, data: Dataset, plugins: Plugins) -> tuple[Piece, Json]:
    """Returns the piece beside its result, since parallel processes finish in any order."""
    return piece, run_piece(piece, data, plugins)


def on_cluster(
    work: Work, plugins: Plugins, address: str, say: Callable[[str], None]
) -> Iterator[tuple[Piece, Json]]:
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError:
        raise InputError('--scheduler needs Dask: pip install ".[cluster]" in a clone.') from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from error
    with client:
        try:
            say("Waiting for the cluster's workers")
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError:
            raise InputError(
                f"The Dask scheduler at {address} has no workers after {WORKER_SECONDS} s. "
                f"Start one with: dask worker {address}"
            ) from None
        try:
            datasets = {data.name: data for _, data in work}
            sent = {name: client.scatter(data, hash=False) for name, data in datasets.items()}
            futures = [
                client.submit(run_tagged, piece, sent[data.name], plugins, pure=False)
                for piece, data in work
            ]
            for future in as_completed(futures, loop=client.loop):
                yield future.result()
        except (OSError, ImportError, CancelledError, KilledWorker) as error:
            raise InputError(
                f"The Dask cluster at {address} failed: {error!r:.300}. "
                "The finished pieces are saved: run it again to go on."
            ) from error
