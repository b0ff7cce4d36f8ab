"""A study's folder as tables."""

from dataclasses import dataclass
from typing import cast

import numpy as np
import pandas as pd

from core.catalogue import info_by_name
from core.errors import InputError
from core.fitting.protocols import fit_version
from core.searching.method import MethodInfo
from core.searching.plain_data import from_json
from core.sources.kinds.data_set import DataSource
from core.spreadsheet import csv_text
from core.stored.old_studies import upgraded_piece
from core.study.folder import Folder
from core.study.pieces import Json

DEFAULT_DESIGN = {"order": DataSource.order, "structure": DataSource.structure}
KEYS = ["dataset", "base", "noise", "fold", "method"]
LOSSES = ["subset_loss", "hamming_loss"]
COSTS = ["nodes", "evaluations", "ms"]
COUNTS = ["rows", "timed_rows", "out_of_budget", "unproven_rows"]
COLUMNS = [*KEYS, *LOSSES, *COSTS, "optimal", *COUNTS, "protocol"]
ROW_COLUMNS = [*KEYS, "seed", "out_of_budget", "row", *COSTS, "optimal"]
# For each figure of a fold, the column that counts the rows which it is a mean of.
_WEIGHTS = {
    "subset_loss": "rows",
    "hamming_loss": "rows",
    "nodes": "timed_rows",
    "evaluations": "timed_rows",
    "ms": "timed_rows",
    "optimal": "proven_rows",
}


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
        rows: list[Json] = []
        left_out: dict[tuple[str, str, str], str] = {}
        outdated: set[str] = set()
        missing = 0
        try:
            for key in about["pieces"]:
                piece = folder.piece(key)
                if not piece:
                    missing += 1
                    continue
                piece = upgraded_piece(piece)
                setup = piece["setup"]
                if piece["fit_version"] < fit_version(setup["base"], setup["protocol"]):
                    outdated.add(setup["base"])
                for method, why in piece["left_out"].items():
                    left_out[setup["data"], setup["base"], method] = why
                for method in piece["methods"]:
                    folds.append(_fold_line(piece, method))
                    rows += _row_lines(piece, method)
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise InputError(f"The study in {folder.path} is damaged: {error!r}.") from error
        by_fold = pd.DataFrame(folds, columns=COLUMNS)
        by_row = pd.DataFrame(rows, columns=ROW_COLUMNS)
        return cls(folder, about, by_fold, by_row, left_out, missing, outdated)

    @property
    def design(self) -> dict[str, str]:
        """The chain's order and structure."""
        return dict(self.about["design"])

    def info(self, method: str) -> MethodInfo:
        """As the study stored it, so that its tables need no plug-in."""
        stored = self.about["methods"].get(method)
        return cast(MethodInfo, from_json(MethodInfo, stored)) if stored else info_by_name(method)

    def csv(self) -> str:
        """The text of results.csv."""
        lines = self.folds.astype({"unproven_rows": "Int64"}).assign(**self.design)
        return csv_text(list(lines.columns), lines.to_numpy(object, na_value="").tolist())

    def means(self) -> pd.DataFrame:
        """A line per data set, base model, noise and method.

        Each row counts once, so a fold weighs as much as it has rows.
        """
        totals = self.folds.copy()
        totals["proven_rows"] = totals["timed_rows"] - totals["unproven_rows"]
        totals["counted"] = totals["evaluations"].notna()
        for figure, weight in _WEIGHTS.items():
            totals[figure] = totals[figure].fillna(0) * totals[weight]
        groups = totals.groupby(["dataset", "base", "noise", "method"], sort=False)
        means = groups[[*_WEIGHTS, *COUNTS, "proven_rows"]].sum()
        for figure, weight in _WEIGHTS.items():
            means[figure] = means[figure] / means[weight]
        # If one fold did not record which answers were optimal, the mean is not known either.
        all_recorded = groups["proven_rows"].count() == groups.size()
        for column in ("optimal", "unproven_rows"):
            means[column] = means[column].where(all_recorded)
        all_counted = groups["counted"].all()
        means["evaluations"] = means["evaluations"].where(all_counted)
        return means.drop(columns="proven_rows").reset_index()


def _keys(piece: Json, method: str) -> Json:
    setup = piece["setup"]
    return {
        "dataset": setup["data"],
        "base": setup["base"],
        "noise": float(setup["noise"]),
        "fold": setup["fold"],
        "method": method,
    }


def _figures(piece: Json, method: str) -> Json:
    """The work that a method did on the model's weights was not counted, so it has no count."""
    figures: Json = piece["methods"][method]
    if figures["read_weights"]:
        return figures | {"evaluations": [np.nan] * len(piece["timed"])}
    return figures


def _fold_line(piece: Json, method: str) -> Json:
    figures = _figures(piece, method)
    line = _keys(piece, method)
    for loss in LOSSES:
        line[loss] = figures[loss]
    for cost in COSTS:
        line[cost] = np.mean(figures[cost])
    line["optimal"], line["unproven_rows"] = _optimality(figures["optimal"])
    line["rows"] = piece["rows"]
    line["timed_rows"] = len(piece["timed"])
    line["out_of_budget"] = len(figures["out_of_budget"])
    line["protocol"] = piece["setup"]["protocol"]
    return line


def _row_lines(piece: Json, method: str) -> list[Json]:
    figures = _figures(piece, method)
    keys = _keys(piece, method)
    out_of_budget = set(figures["out_of_budget"])
    verdicts = figures["optimal"] or [None for _ in piece["timed"]]
    columns = piece["timed"], figures["nodes"], figures["evaluations"], figures["ms"], verdicts
    return [
        {
            **keys,
            "seed": piece["setup"]["seed"],
            "out_of_budget": row in out_of_budget,
            "row": row,
            "nodes": nodes,
            "evaluations": evaluations,
            "ms": ms,
            "optimal": optimal,
        }
        for row, nodes, evaluations, ms, optimal in zip(*columns, strict=True)
    ]


def _optimality(verdicts: list[bool | None] | None) -> tuple[float, float]:
    """The share of optimal answers among the rows with a proven optimum, and how many have none."""
    if verdicts is None:  # they were not recorded
        return np.nan, np.nan
    judged = [verdict for verdict in verdicts if verdict is not None]
    share = float(np.mean(judged)) if judged else np.nan
    return share, len(verdicts) - len(judged)
