"""A study in one call, with a DataFrame for its result."""

import warnings
from collections.abc import Iterable
from contextlib import nullcontext
from numbers import Real
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
from sklearn.base import clone

from core.catalogue import PAPERS_METHODS
from core.data.dataset import Dataset
from core.data.loading import load_dataset
from core.errors import InputError, check_choice, check_count
from core.files import AnyPath
from core.fitting.protocols import PROTOCOLS
from core.searching.method import Method
from core.sources.resources import Resources
from core.study.folder import Folder
from core.study.plan import Plan
from core.study.runner import run_plan

_CLASSIFIER_METHODS = "get_params", "fit", "predict_proba"


def run_study(
    datasets: AnyPath | Dataset | Iterable[AnyPath | Dataset],
    methods: str | Method | Iterable[str | Method] | None = None,
    *,
    bases: Any = "logistic",
    noise: float | Iterable[float] | str = 0.0,
    protocol: str = "quick",
    seed: int = 0,
    timed_rows: int | None = None,
    folder: AnyPath | None = None,
) -> pd.DataFrame:
    """Cross-validate search methods: what each loses, what it costs, and how often it is optimal.

    Parameters
    ----------
    datasets : str, path or data set, or a list of them
        A sample's name, a file, or what `load_dataset` returns.
    methods : str or Method, or a list of them, optional
        Names such as "astar:h_nl:2", or objects such as `AStar(function)`. By default they are the
        paper's methods and those of installed plug-ins.
    bases : str or classifier, or a list of them, default "logistic"
        The kind of model that predicts each label: "logistic", "svm", "forest", "boosting",
        "bayes", "neural", or a scikit-learn classifier with `predict_proba`. A classifier of your
        own is named by its `repr`, and its features are imputed but not scaled.
    noise : float, list of float or "paper", default 0
        The probability, up to 0.5, with which each label cell is changed before the split.
    protocol : "quick" or "paper", default "quick"
        Five folds and untuned models; or ten folds, with each link tuned.
    seed : int, default 0
        For the folds, the noise, the fits and the draws.
    timed_rows : int, optional
        How many rows of each fold every method searches. By default the protocol decides.
    folder : str or path, optional
        Keeps the study. The same call then does only what is left, and `pcc-explorer --study`
        shows it.

    Returns
    -------
    DataFrame
        A line per `dataset`, `base`, `noise` and `method`. `subset_loss` and `hamming_loss` run
        from 0 to 1, and are over all `rows`. `nodes`, `evaluations` and `ms` are means over the
        `timed_rows`, of which `out_of_budget` were cut short. `optimal` is the share of the timed
        rows on which the answer was as probable as the optimum, which a separate exact search
        proves. The `unproven_rows`, where that search ran out of budget, are left out of the share
        for every method. It is NaN if no row is left, or if the folder has pieces of release 1.0.0.
        `evaluations` is NaN for a method that read `tree.linear`, whose work cannot be counted.

    Examples
    --------
    >>> from core import AStar, h_nl
    >>> def mine(tree, prefix):
    ...     return h_nl(tree, prefix, 1)
    >>> table = run_study("xor", ["uniform-cost", AStar(mine)], timed_rows=2)
    >>> table[["method", "subset_loss", "optimal"]]
                    method  subset_loss  optimal
    0         uniform-cost          0.0      1.0
    1  astar:function:mine          0.0      1.0
    """
    check_choice("protocol", protocol, list(PROTOCOLS))
    names, models = _bases(_as_list("bases", bases))
    resources = Resources(models=models)
    usual = [*PAPERS_METHODS, *resources.catalogue.own_names]
    sources = _as_list("datasets", datasets)
    plan = Plan(
        datasets=[each if isinstance(each, Dataset) else load_dataset(each) for each in sources],
        bases=names,
        noise=_levels(noise),
        protocol=protocol,
        methods=usual if methods is None else _as_list("methods", methods),
        rows=None if timed_rows is None else check_count("timed_rows", timed_rows, 1),
        seed=check_count("seed", seed, 0),
        resources=resources,
    )
    with TemporaryDirectory() if folder is None else nullcontext(folder) as path:
        results = run_plan(plan, Folder(path), "core.run_study")
    for (data, base, method), why in results.left_out.items():
        warnings.warn(f"{method} is left out on {data} with {base}. {why}", stacklevel=2)
    return results.means()


def _as_list(name: str, given: Any) -> list[Any]:
    """Makes a list of a single value. A random forest is a single value, though iterable."""
    single = isinstance(given, str | pd.DataFrame) or hasattr(given, "fit")
    listed = [given] if single or not isinstance(given, Iterable) else list(given)
    if not listed:
        raise InputError(f"{name} is empty, and a study needs at least one.")
    return listed


def _bases(given: list[Any]) -> tuple[list[str], dict[str, Any]]:
    """All their names, and the classifiers among them by name."""
    names: list[str] = []
    models: dict[str, Any] = {}
    for base in given:
        if isinstance(base, str):
            names.append(base)
            continue
        name = " ".join(repr(base).split())
        if isinstance(base, type) or not all(hasattr(base, n) for n in _CLASSIFIER_METHODS):
            raise InputError(
                "A base model is a name or a scikit-learn classifier with predict_proba, such as "
                f"LogisticRegression(); not {name:.60}."
            )
        if name in models:
            raise InputError(f"Two of the base models are named {name}.")
        names.append(name)
        models[name] = clone(base)
    return names, models


def _levels(noise: Any) -> list[float] | None:
    if isinstance(noise, str) and noise == "paper":
        return None
    levels = _as_list("noise", noise)
    if not all(isinstance(level, Real) for level in levels):
        raise InputError(f'noise is "paper", or levels such as [0, 0.1]; not {noise!r:.60}.')
    return list(map(float, levels))
