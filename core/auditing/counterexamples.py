"""Small trees on which a heuristic fails: drawn at random, or cut from a larger failure."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

from core.auditing.cutting import (
    Levels,
    Padding,
    TableCutter,
    cut_linear,
    levels_in_a_row,
    levels_with_gaps,
    levels_with_one_read,
)
from core.auditing.decoy import misleading_trees
from core.auditing.failures import Failures
from core.auditing.random_trees import random_linear_trees, random_tables
from core.auditing.report import Check, Report, least_justified, worst
from core.auditing.rounding import Fails, rounded, rounded_table
from core.errors import InputError
from core.progress import Progress, silent
from core.searching.cache import CachedTree
from core.searching.heuristic import Heuristic
from core.searching.own_trees import TableTree
from core.searching.tree import BaseTree
from core.searching.tree_text import SmallTree

MOST_LABELS = 5
READABLE_LABELS = 3
SIZES = range(1, MOST_LABELS + 1)
TRIES = 300  # for each size, and each way of making a tree
QUICK_TRIES = 30
VIOLATIONS_TRIED = 12


@dataclass
class Trial:
    """The outcome of trying random trees.

    A tree is `skipped` if the heuristic raised an error on it, and `error` is the first such
    message.
    """

    failing: SmallTree | None = None
    checked: int = 0
    skipped: int = 0
    error: str | None = None


def try_random_trees(
    heuristic: Heuristic,
    count: int,
    seed: int,
    progress: Progress = silent,
    *,
    by_reads: bool = True,
) -> Trial:
    """Audit up to `count` random trees, small ones first, until one gives a tree with a violation.

    With `by_reads`, that may be the worst case of a node at which h was only lucky. Once the
    heuristic has looked at `tree.linear`, every other tree is a `LinearTree`, or each one if it
    cannot do without.
    """
    trial = Trial()
    if count == 0:
        return trial
    try:
        failures = Failures(heuristic, next(random_linear_trees(seed, MOST_LABELS)))
    except InputError as error:
        return Trial(skipped=count, error=str(error))
    tables = [random_tables(seed, size) for size in SIZES]
    linear_trees = [random_linear_trees(seed, size) for size in SIZES]
    needs_weights = does_without_weights = False
    while (done := trial.checked + trial.skipped) < count:
        progress(done / count, f"Trying {count:,} random trees")
        is_linear = needs_weights or (does_without_weights and done % 2 == 1)
        size = done * MOST_LABELS // count
        tree = next(linear_trees[size]) if is_linear else next(tables[size])
        view = CachedTree(tree)
        try:
            report = failures.audit(view)
        except InputError as error:
            if view.asked_for_weights and not is_linear and not does_without_weights:
                needs_weights = True
            else:
                trial.skipped += 1
                trial.error = trial.error or str(error)
            continue
        if view.asked_for_weights and not is_linear:
            does_without_weights = True
        trial.checked += 1
        if report.violations:
            return replace(trial, failing=tree)
        if by_reads and (worst_case := failures.worst_case(report)):
            return replace(trial, failing=worst_case)
    return trial


def shrink(
    tree: BaseTree, heuristic: Heuristic, report: Report, seed: int = 0, progress: Progress = silent
) -> SmallTree:
    """A tree with few labels and round numbers that has a violation too.

    If the failure changed the answer, so does the small one, as long as three labels can show it.
    If the heuristic read the weights, it is a `LinearTree`.
    """
    if not report.violations and (lucky := least_justified(report.unjustified)):
        return small_counterexample(lucky, heuristic, seed, progress)
    failures = Failures(heuristic, tree)
    deepest = report.violations[::-1][:VIOLATIONS_TRIED]
    promising = [report.culprit, worst(report.violations), *deepest]
    violations = list(dict.fromkeys(check for check in promising if check is not None))

    # Each goal is a way to fail, and a number of labels.
    goals: list[tuple[Fails, int]] = []
    if report.changed_answer:
        goals += [(failures.misleads, 2), (failures.misleads, 3)]
    goals += [(failures.violates, size) for size in SIZES]

    # Each round is a kind of tree, by whether it is linear, and a padding.
    if any(check.read_weights for check in violations):
        rounds = [(True, padding) for padding in Padding]
    else:
        rounds = [(False, padding) for padding in Padding]
        if any(check.asked_bound for check in violations):  # h_box is 1 throughout a table
            rounds.insert(1, (True, Padding.NONE))

    for round_number, (linear, padding) in enumerate(rounds):
        for done, (fails, size) in enumerate(goals):
            share = (round_number + done / len(goals)) / len(rounds)
            progress(share, f"Trying trees of {size} labels")
            cuts = _cuts(tree, violations, size, padding, linear)
            drawn = (random_linear_trees if linear else random_tables)(seed, size)
            tries: Iterator[SmallTree] = chain(islice(cuts, TRIES), islice(drawn, TRIES))
            if padding is not Padding.NONE:  # these are as deep as the real tree, and slow to audit
                tries = islice(cuts, QUICK_TRIES)
            if small := next(filter(fails, tries), None):
                return rounded(small, fails)
    raise _none_found(heuristic)


def _cuts(
    tree: BaseTree, violations: Sequence[Check], size: int, padding: Padding, linear: bool
) -> Iterator[SmallTree]:
    """Trees that keep `size` labels near a violation, the others fixed as in its leaf."""
    for level_sets in (levels_in_a_row, levels_with_gaps):
        for violation in violations:
            cutter = TableCutter(tree, violation, violation.leaf)
            for kept in level_sets(len(violation.prefix), size, tree.depth):
                if not linear:
                    yield from cutter.cuts(kept, padding)
                elif tree.linear is not None:
                    yield cut_linear(tree.linear, violation.leaf, kept, padding)


def small_counterexample(
    check: Check, heuristic: Heuristic, seed: int = 0, progress: Progress = silent
) -> TableTree:
    """A readable table with a violation, for a check in which h is below what its reads justify.

    It keeps the edges that were read, to two decimals or more, if three levels of them show the
    flaw. Where a decoy can make A* give a wrong answer too, it gets one.
    """
    lazy = check.counterexample
    if lazy is None:
        raise InputError(f"No tree is known on which {heuristic.title} fails at this node.")
    failures = Failures(heuristic, lazy)
    sources = _sources_of_tables(lazy, check, seed)
    for done, source in enumerate(sources):
        for table in source:
            progress(done / len(sources), "Looking for a small tree on which it fails")
            report = failures.report(table)
            if report is None:
                continue
            if failing := table if report.violations else failures.worst_case(report):
                return _made_readable(failing, failures)
    raise _none_found(heuristic)


def _sources_of_tables(lazy: BaseTree, check: Check, seed: int) -> list[Iterable[TableTree]]:
    """Those that stay closest to the real tree come first, unless they are large or slow."""
    cutter = TableCutter(lazy, check, check.overlooked)
    # The flaw may show at the node itself, or where the overlooked path leaves what was read.
    levels = len(check.prefix), max(len(check.prefix), len(check.overlooked) - 1)
    with_one_read = list(levels_with_one_read(check, lazy.depth))

    def in_a_row(sizes: range) -> list[Levels]:
        each = (levels_in_a_row(level, size, lazy.depth) for size in sizes for level in levels)
        return list(dict.fromkeys(chain.from_iterable(each)))

    def cuts(level_sets: list[Levels], padding: Padding = Padding.NONE) -> Iterator[TableTree]:
        return chain.from_iterable(cutter.cuts(kept, padding) for kept in level_sets)

    def drawn(sizes: range, tries: int) -> Iterator[TableTree]:
        return chain.from_iterable(islice(random_tables(seed, size), tries) for size in sizes)

    small, large = SIZES[:READABLE_LABELS], SIZES[READABLE_LABELS:]
    return [
        cuts(in_a_row(small)),
        cuts(with_one_read[:QUICK_TRIES]),
        drawn(small, QUICK_TRIES),
        cuts(in_a_row(large)),
        cuts(with_one_read[QUICK_TRIES:]),
        cuts(in_a_row(SIZES), Padding.ABOVE),
        cuts(in_a_row(SIZES), Padding.ALL),
        drawn(SIZES, TRIES),
    ]


def _made_readable(tree: TableTree, failures: Failures) -> TableTree:
    """With round edges, and with a wrong answer of A* if that can be had."""
    if failures.misleads(tree):
        return rounded_table(tree, failures.misleads, fewest_decimals=2)
    tree = rounded_table(tree, failures.violates, fewest_decimals=2)
    return next(misleading_trees(tree, failures, MOST_LABELS), tree)


def _none_found(heuristic: Heuristic) -> InputError:
    return InputError(
        f"No tree with up to {MOST_LABELS} open labels was found on which {heuristic.title} fails. "
        "It may depend on something that only this tree has."
    )
