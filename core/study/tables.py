"""The paper's tables from a study's results, each with the published figures beside ours."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import wilcoxon

from core.study import published
from core.study.results import DEFAULT_DESIGN, LOSSES, Results

EXACT = "exact"


@dataclass(frozen=True)
class Figures:
    """`paper` has the shape of `ours`, with NaN where nothing was published."""

    ours: pd.DataFrame
    paper: pd.DataFrame

    @property
    def published(self) -> bool:
        return bool(self.paper.notna().any(axis=None))


def properties(results: Results) -> Figures:
    ours = pd.DataFrame.from_dict(results.about["datasets"], orient="index").drop(columns="digest")
    return _beside(ours, published.PROPERTIES, results)


def by_method(results: Results, base: str, measure: str, noise: float = 0) -> Figures:
    """A line per data set. Shares are in percent. Losses have one column for all exact methods."""
    means = results.means()
    lines = means[(means["base"] == base) & (means["noise"] == noise)]
    ours = lines.pivot(index="dataset", columns="method", values=measure)
    ours = ours.reindex(index=lines["dataset"].unique(), columns=lines["method"].unique())
    paper = published.FIGURES.get((base, measure)) if noise == 0 else None
    if measure in (*LOSSES, "optimal"):
        ours = 100 * ours
    if measure in LOSSES:
        # Exact methods differ only where a budget ran out. The one that ran out least is shown.
        cut = lines.groupby("method", sort=False)["out_of_budget"].sum()
        exact = [name for name in map(str, ours) if results.info(name).exact]
        if whole := [name for name in exact if ours[name].notna().all()]:
            ours.insert(0, EXACT, ours[cut[whole].idxmin()])
            ours = ours.drop(columns=exact)
        paper = None if paper is None else paper.rename(columns={"uniform-cost": EXACT})
    return _beside(ours, paper, results)


def p_values(losses: pd.DataFrame) -> "pd.Series[float]":
    """Wilcoxon's signed-rank test of the first column against each other, over the data sets.

    As in the paper, the differences are of percentages with two decimals, and zeros are dropped.
    The method is named because SciPy's own choice, where differences tie, varies with its version.
    """
    found = {}
    for method in losses.columns[1:]:
        differences = (losses[method].round(2) - losses.iloc[:, 0].round(2)).round(2).dropna()
        differing = differences[differences != 0]
        found[method] = wilcoxon(differing, method="exact").pvalue if len(differing) else 1.0
    return pd.Series(found, dtype=float)


def significance(results: Results, base: str, noise: float = 0) -> Figures | None:
    """None without an exact method, another method, and several data sets."""
    losses = by_method(results, base, "subset_loss", noise)
    if EXACT not in losses.ours or min(losses.ours.shape) < 2:
        return None
    ours = p_values(losses.ours).to_frame("p-value").T
    # The published values are of all twelve data sets, and say nothing of others.
    same = len(losses.ours) == losses.paper[EXACT].count() == len(published.PROPERTIES)
    paper = pd.DataFrame([published.P_VALUES[base] if same else {}], index=ours.index)
    return Figures(ours, paper.reindex_like(ours))


def _beside(ours: pd.DataFrame, paper: pd.DataFrame | None, results: Results) -> Figures:
    """A data set counts as the paper's if it has that one's name, features and labels."""
    if paper is None or results.design != DEFAULT_DESIGN:
        return Figures(ours, ours * np.nan)
    known, datasets = published.PROPERTIES, results.about["datasets"]
    same = [
        name
        for name in known.index.intersection(ours.index)
        if all(datasets[name][count] == known.loc[name, count] for count in ("features", "labels"))
    ]
    return Figures(ours, paper.loc[same].reindex_like(ours))
