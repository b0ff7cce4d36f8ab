"""How a fitted chain answers many rows: exactly, by a chosen method, or for another loss."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.chains.batch.conditional import REFUSALS
from core.chains.batch.distribution import WeightedLeaves
from core.chains.batch.found import FoundLeaves
from core.chains.batch.many_leaves import decisions, log_joint, masked_decision, weighted_leaves
from core.chains.coding import Floats, Marks
from core.chains.estimators.constraints import IMPOSSIBLE, Constraints
from core.chains.masked_tree import masked
from core.chains.prepared import ChainRows
from core.inference import search
from core.progress import Progress
from core.searching.method import Method
from core.searching.tree import BaseTree


@dataclass(frozen=True, eq=False)
class Inference:
    """What a chain's `infer` returns.

    Attributes
    ----------
    labels : array of shape (n_rows, n_labels)
        What `predict` gives.
    probability, log_probability : array of shape (n_rows,)
        The probability of each row's whole label set, and its natural logarithm.
    proven_optimal : array of shape (n_rows,)
        Whether the search proved that no other label set is more probable.
    unanswered : dict
        The reason for each row that has no answer under the known labels and rules, by the row's
        position. Such a row's labels are NaN or None, and its probability is 0.
    """

    labels: NDArray[Any]
    probability: Floats
    log_probability: Floats
    proven_optimal: Marks
    unanswered: dict[int, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Outcome:
    """Each row's leaf, why some rows have no answer, and how many ran out of budget."""

    answers: FoundLeaves
    unanswered: dict[int, str]
    cut_short: int = 0


@dataclass(frozen=True)
class ConstrainedRows:
    """Some rows of a fitted chain, with the known labels and rules that their answers must meet."""

    rows: ChainRows
    constraints: Constraints

    def tree(self, row: int) -> BaseTree:
        """A row that nothing can fit gets its plain tree, and its answer is thrown away."""
        tree = self.rows.tree(row)
        masks = self.constraints.masks
        if masks is None or row in self.constraints.unfit:
            return tree
        return masked(tree, masks.row(row))

    def most_probable(self, max_nodes: int, progress: Progress) -> Outcome:
        """By an exact search of all rows at once."""
        found = self.rows.best_leaves(max_nodes, progress, self.constraints.masks)
        unanswered = self.constraints.unanswered(found.log_best, sure=found.proven)
        return Outcome(found, unanswered, int((~found.proven).sum()))

    def searched(self, method: Method, max_nodes: int, seed: int) -> Outcome:
        """By one search of each row's tree."""
        trees = map(self.tree, range(len(self.rows)))
        results = [search(tree, method, max_nodes=max_nodes, seed=seed) for tree in trees]
        found = FoundLeaves(
            np.array([result.prefix for result in results]),
            np.array([result.log_probability for result in results]),
            np.array([result.proven_optimal for result in results]),
        )
        found.log_best[list(self.constraints.unfit)] = -np.inf
        unanswered = self.constraints.unanswered(found.log_best, sure=found.proven)
        return Outcome(found, unanswered, sum(bool(result.exhausted_budget) for result in results))

    def best_for_loss(self, positive: list[int] | None, seed: int) -> Outcome:
        """For the Hamming loss; or for F1, given the index of each level's `positive` value."""
        compiled = self.rows.compiled
        masks = self.constraints.masks
        unanswered: dict[int, str] = {}
        if masks is None:
            blocks = self._weighted_leaves(seed, for_marginals=positive is None)
            best = decisions(blocks, compiled, positive)
        else:
            found = []
            for row, leaves in enumerate(self._weighted_leaves(seed)):
                found.append(masked_decision(leaves, compiled, positive, masks.row(row)))
                unanswered |= self._why_none(row, leaves)
            best = np.array(found)
        logs = log_joint(compiled, self.rows.blocks(), best)
        return Outcome(FoundLeaves(best, logs, np.zeros(len(best), bool)), unanswered)

    def marginals(self, seed: int) -> tuple[list[Floats], dict[int, str]]:
        """For each level, (rows, values) probabilities; and why some rows have only NaN."""
        blocks = []
        unanswered: dict[int, str] = {}
        found = self._weighted_leaves(seed, for_marginals=True)
        for row, leaves in enumerate(found):  # under masks, one row each
            blocks.append(leaves.marginals)
            unanswered |= self._why_none(row, leaves)
        return list(map(np.concatenate, zip(*blocks, strict=True))), unanswered

    def _why_none(self, row: int, leaves: WeightedLeaves) -> dict[int, str]:
        if leaves.log_mass > -np.inf:
            return {}
        return {row: self.constraints.unfit.get(row, leaves.refusal or IMPOSSIBLE)}

    def _weighted_leaves(
        self, seed: int, *, for_marginals: bool = False
    ) -> Iterator[WeightedLeaves]:
        masks = self.constraints.masks
        done = 0
        for block in self.rows.blocks():
            own = masks and masks.only(slice(done, done + len(block.scores)))
            yield from weighted_leaves(
                self.rows.compiled, block, seed, own, for_marginals=for_marginals
            )
            done += len(block.scores)


def warn_of_unanswered(reasons: dict[int, str], count: int, stacklevel: int) -> None:
    """`reasons` has the rows without an answer, of `count` rows in all."""
    refused = {row: why for row, why in reasons.items() if why in REFUSALS}
    unfit = {row: why for row, why in reasons.items() if row not in refused}
    for opening, whys in (("Nothing fits", unfit), ("There is no estimate for", refused)):
        if not whys:
            continue
        rows = ", ".join(map(str, list(whys)[:10]))
        if len(whys) > 10:
            rows += ", …"
        first = min(whys)
        message = f"{opening} {len(whys)} of {count} rows ({rows}). Row {first}: {whys[first]}"
        warnings.warn(message, stacklevel=stacklevel)
