"""Running a heuristic once more at a node, to see what it does there."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from core.auditing.afresh import afresh
from core.auditing.stepping.explanation import Explanation
from core.auditing.stepping.listings import listings
from core.auditing.stepping.recorder import FIRST_STEPS, MOST_FOLLOWED, Recorder
from core.auditing.stepping.steps import Listing, Step
from core.auditing.stepping.terms import RecordedFormula
from core.auditing.stepping.values import Values, short_float
from core.errors import InputError
from core.searching.budget import OutOfBudget
from core.searching.cache import CachedTree
from core.searching.heuristic import Heuristic, UserHeuristic, checked_log
from core.searching.prefixes import Prefix
from core.searching.reads import Reads
from core.searching.tree import BaseTree

PRIVATE = "Only this host’s owner sees a plug-in’s code and variables. These are its reads."
_NOT_FOLLOWED = "It has no Python source of yours to follow. These are its reads."
_SAME_WITHIN = 1e-9


@dataclass
class _Run:
    log_h: float | None = None
    steps: list[Step] = field(default_factory=list)
    listings: list[Listing] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Explainer:
    """Explains a heuristic at any node of a tree. Without `shows_source`, a function's code and
    variables are never looked at, and only its reads are given.
    """

    def __init__(
        self, heuristic: Heuristic, tree: BaseTree, max_evaluations: int, *, shows_source: bool
    ) -> None:
        self._title = heuristic.formula or heuristic.title
        self._fresh_copy = afresh(heuristic, tree)
        self._tree = tree
        self._max_evaluations = max_evaluations
        self._shows_source = shows_source

    def explain(
        self, prefix: Prefix, audited_log_h: float | None = None, watched: Sequence[Prefix] = ()
    ) -> Explanation:
        heuristic = self._fresh_copy()
        tree = CachedTree(self._tree, self._max_evaluations)
        tree.reads = Reads()
        if heuristic.formula is not None:
            run = _formula_run(heuristic.formula, tree, prefix)
        elif isinstance(heuristic, UserHeuristic) and self._shows_source:
            run = _function_run(heuristic, tree, prefix, watched)
        else:
            run = _unseen_run(heuristic, tree, prefix)
        # What no step has claimed, which is everything if no line was followed.
        run.steps += _read_steps(tree.reads)
        h = None if run.log_h is None else tree.number(run.log_h)
        if h is not None and audited_log_h is not None:
            audited = tree.number(audited_log_h)
            if not math.isclose(h, audited, rel_tol=_SAME_WITHIN):
                run.notes.append(
                    f"It gave {short_float(audited)} in the audit and {short_float(h)} now, so it "
                    "depends on chance or on its earlier calls."
                )
        steps = tuple(replace(step, costs=True) if tree.in_costs else step for step in run.steps)
        return Explanation(self._title, prefix, h, steps, tuple(run.listings), tuple(run.notes))


@contextmanager
def _within_budget(run: _Run) -> Iterator[None]:
    try:
        yield
    except OutOfBudget:
        run.notes.append("It was stopped, as it had used up the budget of evaluations.")


def _formula_run(text: str, tree: CachedTree, prefix: Prefix) -> _Run:
    formula = RecordedFormula(text)
    run = _Run(steps=formula.steps)
    with _within_budget(run):
        try:
            run.log_h = formula.log_h(tree, prefix)
        except InputError as error:
            run.notes.append(str(error))
    run.listings.append(formula.listing)
    return run


def _unseen_run(heuristic: Heuristic, tree: CachedTree, prefix: Prefix) -> _Run:
    run = _Run(notes=[PRIVATE if isinstance(heuristic, UserHeuristic) else _NOT_FOLLOWED])
    with _within_budget(run):
        try:
            run.log_h = heuristic.log_h(tree, prefix)
        except InputError:  # its message may quote the source
            run.notes.append("It fails at this node.")
    return run


def _function_run(
    heuristic: UserHeuristic, tree: CachedTree, prefix: Prefix, watched: Sequence[Prefix]
) -> _Run:
    code = heuristic.code()
    recorder = Recorder(tree, code.co_filename if code else "", watched)
    run = _Run()
    with _within_budget(run):
        try:
            value = recorder.run(heuristic.function, prefix)
        except (Exception, SystemExit) as error:
            run.notes.append(f"It raises {Values().text(error)}.")
        else:
            run.log_h = checked_log(value, costs=tree.in_costs)
            if run.log_h is None:
                run.notes.append(f"It returns {Values().text(value)}, not a number from 0 up.")
    run.listings, missing = listings(recorder.ran, whole=recorder.whole)
    run.steps = _with_code(recorder.steps, run.listings)
    if not recorder.ran:
        run.notes.append(_NOT_FOLLOWED)
    for file in missing:
        run.notes.append(
            f"The source of {Path(file).name} was not found, or has changed since it was loaded."
        )
    if not recorder.whole:
        run.notes.append(
            f"After {MOST_FOLLOWED:,} steps, only its reads and its last returns were noted, so "
            "any of its lines may have run."
        )
    return run


def _with_code(steps: Sequence[Step], found: Sequence[Listing]) -> list[Step]:
    code = {(it.file, line): text.strip() for it in found for line, text in it.lines.items()}
    return [replace(step, code=code.get((step.file, step.line or 0), "")) for step in steps]


def _read_steps(reads: Reads) -> Iterator[Step]:
    """A step for each of the first nodes that were read, and one for all else."""
    edges = iter(reads.edges.items())
    for prefix, below in islice(edges, FIRST_STEPS):
        yield Step("read", Reads({prefix: below}))
    rest = replace(reads, edges=dict(edges))
    if rest.edges or rest.caps or rest.weights:
        yield Step("read", rest)
