"""Running one study outside the server, whose pages would count towards the study's times."""

import pickle
import traceback
from collections.abc import Sequence
from functools import partial

from core.data.dataset import Dataset
from core.errors import InputError, Quoting
from core.sources.resources import Resources
from core.study.folder import Folder
from core.study.runner import run_plan
from explorer.host.studies.failure import save_failure
from explorer.host.studies.process import Process
from explorer.host.studies.request import COMMAND, Request


def start_worker(folder: Folder, datasets: Sequence[Dataset], resources: Resources) -> Process:
    """It gets the data and the plug-ins as they are now, so a later edit cannot reach it."""
    inputs = pickle.dumps((datasets, resources.plugins, resources.models))
    try:
        return Process(partial(_run, folder, inputs, Quoting.is_allowed()))
    except OSError as error:
        raise InputError(f"The study’s process cannot be started: {error.strerror}.") from error


def _run(folder: Folder, inputs: bytes, may_quote: bool) -> None:
    Quoting.is_allowed = lambda: may_quote  # the reason for a failure goes to whoever started it
    try:
        datasets, plugins, models = pickle.loads(inputs)  # this runs the plug-ins, which may fail
        plan = Request.of(folder).plan(datasets, Resources(plugins, models=models))
        run_plan(plan, folder, COMMAND)
    except InputError as error:
        save_failure(folder, str(error))
    except Exception as error:
        traceback.print_exc()
        save_failure(folder, f"{type(error).__name__}: {error}"[:500])
