"""A study's folder as tables."""

from dataclasses import dataclass
from typing import Any, cast

import numpy as np
import pandas as pd

from core.catalogue import info_by_name
from core.errors import InputError
from core.fitting.protocols import fit_version
from core.searching.method import MethodInfo
from core.searching.trace import from_json
from core.sources.problem import Setup
from core.spreadsheet import csv_text
from core.study.folder import Folder
from core.study.pieces import Json

DEFAULT_DESIGN = {"order": Setup.order, "structure": Setup.structure}
KEYS = ["dataset", "base", "noise", "fold", "method"]
LOSSES, COSTS = ["subset_loss", "hamming_loss"], ["nodes", "evaluations", "ms"]
COUNTS, OPTIMALITY = ["rows", "timed_rows", "out_of_budget"], ["optimal", "unproven_rows"]
COLUMNS = [*KEYS, *LOSSES, *COSTS, "protocol", *COUNTS, *OPTIMALITY]
ROW_COLUMNS = [*KEYS, "seed", "out_of_budget", "row", *COSTS, "optimal"]


@dataclass(frozen=True)
class Results:
    """`folds` has a line per piece and method; `rows`, one per timed row and method."""

    folder: Folder
    about: Json
    folds: pd.DataFrame
    rows: pd.DataFrame
    left_out: dict[tuple[str, str, str], str]
    missing: int
    """How many pieces are not finished."""
    outdated: set[str]
    """The base models whose pieces come from an earlier release's way of fitting them."""

    @classmethod
    def of(cls, folder: Folder, about: Json | None = None) -> "Results":
        """Reads the study that `about` describes, or else the one in the folder's study.json."""
        about = about or folder.about()
        folds: list[Json] = []
        rows: list[tuple[Any, ...]] = []
        left_out: dict[tuple[str, str, str], str] = {}
        outdated: set[str] = set()
        try:
            pieces = [piece for key in about["pieces"] if (piece := folder.piece(key))]
            for piece in pieces:
                setup, timed = piece["setup"], piece["timed"]
                place = setup["data"], setup["base"], float(setup["noise"]), setup["fold"]
                if piece.get("fit_version", 1) < fit_version(setup["base"], setup["protocol"]):
                    outdated.add(setup["base"])
                left_out |= {(*place[:2], name): why for name, why in piece["left_out"].items()}
                for method, found in piece["methods"].items():
                    cut = set(found["out_of_budget"])
                    means = [np.mean(found[cost]) for cost in COSTS]
                    counts = setup["protocol"], piece["rows"], len(timed), len(cut)
                    shares = _optimality(found.get("optimal"))
                    values = *place, method, *map(found.__getitem__, LOSSES), *means, *counts
                    folds.append(dict(zip(COLUMNS, (*values, *shares), strict=True)))
                    verdicts = found.get("optimal") or [None] * len(timed)
                    each = zip(timed, *map(found.__getitem__, COSTS), verdicts, strict=True)
                    rows += [(*place, method, setup["seed"], row[0] in cut, *row) for row in each]
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise InputError(f"The study in {folder.path} is damaged: {error!r}.") from error
        by_row = pd.DataFrame(rows, columns=ROW_COLUMNS)
        missing = len(about["pieces"]) - len(pieces)
        by_fold = pd.DataFrame(folds, columns=COLUMNS)
        return cls(folder, about, by_fold, by_row, left_out, missing, outdated)

    @property
    def design(self) -> dict[str, str]:
        return DEFAULT_DESIGN | dict(self.about.get("design", {}))

    def info(self, method: str) -> MethodInfo:
        """As the study stored it, so that its tables need no plug-in."""
        stored = self.about.get("methods", {}).get(method)
        return cast(MethodInfo, from_json(MethodInfo, stored)) if stored else info_by_name(method)

    def csv(self) -> str:
        """results.csv. The columns of release 1.0.0 keep their places."""
        lines = self.folds.drop(columns=OPTIMALITY).assign(**self.design)
        lines = lines.join(self.folds[OPTIMALITY].astype({"unproven_rows": "Int64"}))
        return csv_text(list(lines.columns), lines.to_numpy(object, na_value="").tolist())

    def means(self) -> pd.DataFrame:
        """A line per data set, base model, noise and method. Each row counts once, so a fold
        weighs as much as it has rows. What one fold did not record is missing for all."""
        weights = dict.fromkeys(LOSSES, "rows") | dict.fromkeys(COSTS, "timed_rows")
        weights["optimal"] = "judged"
        folds = self.folds.assign(judged=self.folds["timed_rows"] - self.folds["unproven_rows"])
        totals = folds.assign(**{m: folds[m].fillna(0) * folds[w] for m, w in weights.items()})
        groups = totals.groupby(["dataset", "base", "noise", "method"], sort=False)
        sums = groups[[*weights, *COUNTS, "unproven_rows", "judged"]].sum()
        whole = groups["judged"].count() == groups.size()
        sums = sums.assign(**{m: sums[m] / sums[w] for m, w in weights.items()})
        sums = sums.assign(**{name: sums[name].where(whole) for name in OPTIMALITY})
        return sums.drop(columns="judged").reset_index()


def _optimality(verdicts: list[bool | None] | None) -> tuple[float, float]:
    """The share of optimal answers among the rows with a proven optimum, and how many have none."""
    if verdicts is None:  # a piece of release 1.0.0
        return np.nan, np.nan
    judged = [verdict for verdict in verdicts if verdict is not None]
    return float(np.mean(judged)) if judged else np.nan, len(verdicts) - len(judged)
