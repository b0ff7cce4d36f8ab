"""Small trees on which a heuristic fails: drawn at random, or cut from a larger failure."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice, product

from core.auditing.audit import Audit
from core.auditing.report import Check, Report, worst
from core.errors import InputError
from core.progress import Progress, silent
from core.searching.budget import Budget
from core.searching.heuristic import Heuristic
from core.searching.own_trees import TableTree
from core.searching.prefixes import Prefix
from core.searching.tree import BaseTree

Table = dict[Prefix, tuple[float, ...]]
Fails = Callable[[Table], bool]

MOST_LABELS = 5
MOST_LEAVES = 64
TRIES = 300  # for each size, and each way of making a tree
VIOLATIONS_TRIED = 12


def random_tables(seed: int, depth: int) -> Iterator[Table]:
    """An endless supply of trees. Half have edges near 0 and 1, where bounds fail most easily."""
    chance = random.Random(f"{seed} {depth}")
    nodes = [node for level in range(depth) for node in product((0, 1), repeat=level)]
    while True:
        shape = chance.choice((0.4, 1.0))
        ones = [round(chance.betavariate(shape, shape), 2) for _ in nodes]
        yield {node: (1 - one, one) for node, one in zip(nodes, ones, strict=True)}


@dataclass
class Trial:
    """The outcome of trying random trees.

    A tree is `skipped` if the heuristic raised an error on it, and `error` is the first such
    message.
    """

    failing: TableTree | None = None
    checked: int = 0
    skipped: int = 0
    error: str | None = None


def try_random_trees(
    heuristic: Heuristic, count: int, seed: int, progress: Progress = silent
) -> Trial:
    """Audit up to `count` random trees, small ones first, and stop at the first violation."""
    trial = Trial()
    tables_by_size = [random_tables(seed, depth) for depth in range(1, MOST_LABELS + 1)]
    for done in range(count):
        progress(done / count, f"Trying {count:,} random trees")
        tree = TableTree(next(tables_by_size[done * MOST_LABELS // count]))
        try:
            report = Audit(tree, heuristic, Budget()).report
        except InputError as error:
            trial.skipped += 1
            trial.error = trial.error or str(error)
            continue
        trial.checked += 1
        if report.violations:
            return replace(trial, failing=tree)
    return trial


def shrink(
    tree: BaseTree, heuristic: Heuristic, report: Report, seed: int = 0, progress: Progress = silent
) -> TableTree:
    """A tree with few labels and round numbers that has a violation too.

    If the failure changed the answer, so does the small one, as long as three labels can show it.
    """

    def violates(table: Table) -> bool:
        found = _report(table, heuristic)
        return found is not None and bool(found.violations)

    def misleads(table: Table) -> bool:
        found = _report(table, heuristic)
        return found is not None and bool(found.changed_answer)

    deepest = report.violations[::-1][:VIOLATIONS_TRIED]
    promising = [report.culprit, worst(report.violations), *deepest]
    violations = list(dict.fromkeys(check for check in promising if check is not None))

    # Each goal is a way to fail, and a number of labels.
    goals: list[tuple[Fails, int]] = []
    if report.changed_answer:
        goals += [(misleads, 2), (misleads, 3)]
    goals += [(violates, size) for size in range(1, MOST_LABELS + 1)]

    # A heuristic that goes by a node's level may fail only at the tree's full depth. So the second
    # round pads each small tree: the labels that were cut out stay, with a single value.
    for round_number, padded in enumerate((False, True)):
        for done, (fails, size) in enumerate(goals):
            progress((round_number + done / len(goals)) / 2, f"Trying trees of {size} labels")
            sources = []
            if not tree.outline.ends_early:
                sources.append(_cuts(tree, violations, size, padded))
            if not padded:
                sources.append(random_tables(seed, size))
            for source in sources:
                if table := next(filter(fails, islice(source, TRIES)), None):
                    return TableTree(_rounded(table, fails))
    raise InputError(
        f"No tree with up to {MOST_LABELS} open labels was found on which {heuristic.title} fails. "
        "It may depend on something that only this tree has."
    )


def _report(table: Table, heuristic: Heuristic) -> Report | None:
    """None if the heuristic has no value here: it may be written for one kind of tree."""
    try:
        return Audit(TableTree(table), heuristic, Budget()).report
    except InputError:
        return None


def _cuts(tree: BaseTree, violations: Sequence[Check], size: int, padded: bool) -> Iterator[Table]:
    """Trees that keep `size` labels near a violation, the others fixed as in its leaf."""
    # The kept labels lie within `span` levels in a row. Those that lie closest together come first.
    for span in range(size, size + 3):
        for violation in violations:
            level = len(violation.prefix)
            near = range(max(0, level - span + 1), min(tree.depth, level + span))
            for kept in combinations(near, size):
                fills_span = kept[-1] - kept[0] + 1 == span
                reaches_violation = kept[-1] >= level
                leaves = math.prod(tree.arities[label] for label in kept)
                if fills_span and reaches_violation and leaves <= MOST_LEAVES:
                    yield _cut(tree, violation.leaf, kept, padded)


def _cut(tree: BaseTree, leaf: Prefix, kept: Sequence[int], padded: bool) -> Table:
    """The tree of the `kept` levels. Each other level takes the value that it has in `leaf`."""
    table: Table = {}
    nodes: list[tuple[Prefix, Prefix]] = [((), ())]  # each in the new tree, and in the old
    for level in range(tree.depth if padded else kept[-1] + 1):
        below = []
        for new, old in nodes:
            if level in kept:
                table[new] = tuple(tree.probabilities(old))
                below += [((*new, value), (*old, value)) for value in range(len(table[new]))]
                continue
            # Where branches differ in their number of values, this one may lack the leaf's.
            value = leaf[level] if tree.has_node((*old, leaf[level])) else 0
            if padded:
                table[new] = (1.0,)
                below.append(((*new, 0), (*old, value)))
            else:
                below.append((new, (*old, value)))
        nodes = below
    return table


def _rounded(table: Table, fails: Fails) -> Table:
    """The same table, with each node's edges rounded as far as the failure allows."""
    for node, edges in list(table.items()):
        for decimals in (1, 2, 3, 6):
            rounded = _rounded_edges(edges, decimals)
            simpler = {**table, node: rounded}
            if min(rounded) >= 0 and fails(simpler):
                table = simpler
                break
    return table


def _rounded_edges(edges: tuple[float, ...], decimals: int) -> tuple[float, ...]:
    """They sum to 1 again. None becomes 0, as a branch that is impossible explains little."""
    smallest = 10**-decimals
    rounded = [max(round(edge, decimals), smallest) if edge > 0 else edge for edge in edges]
    largest = edges.index(max(edges))
    rounded[largest] = round(rounded[largest] + 1 - sum(rounded), decimals)
    return tuple(rounded)
