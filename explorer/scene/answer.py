"""The Answer tab: each label's value in the answer, in a rival leaf, and in the truth."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from core.annotation.annotate import Annotated
from core.searching.prefixes import Prefix
from explorer.scene.notation import Labels, counted, visible
from explorer.scene.row import RowFacts
from explorer.scene.types import AnswerTab

MOST_IN_ORDER = 20
"""A table of more labels than this begins with those that matter."""


def answer_tab(annotated: Annotated, row: RowFacts, labels: Labels) -> AnswerTab:
    tree = annotated.tree
    best = annotated.optimum
    result = annotated.replays[0].result
    leaves = {"Answer": result.prefix}
    if best.reached_by(result) is False:
        leaves["Optimum" if best.proven else "Better"] = best.prefix
    elif greedy := row.beaten_by(result):
        leaves["Greedy"] = greedy.prefix
    levels = max(map(len, leaves.values())) if labels.graph else tree.depth
    shown: dict[str, Sequence[Any]] = {}
    for title, leaf in leaves.items():
        undecided = levels - len(leaf)  # a path may end early
        shown[title] = [*tree.labels(leaf), *["(none)"] * undecided]
    answer = shown["Answer"]
    summary = "" if labels.running or labels.graph else row.why_no_truth
    if row.truth is not None:
        shown[row.truth_title] = row.truth
        right = sum(a == b for a, b in zip(answer, row.truth, strict=True))
        summary = f"The answer has {right} of {len(answer)} labels right."
        if right < len(answer):
            summary += " What is most probable need not come true."
        leaf_of_truth = as_leaf(row.truth, tree.order, tree.values) if labels.sketch else None
        if leaf_of_truth:
            leaves[row.truth_title] = leaf_of_truth
    if any(list(values) != answer for values in shown.values()):
        summary += " In the table, red marks what differs from the answer."
    listed = list(range(len(answer)))
    folded = None
    if len(answer) > MOST_IN_ORDER and not (labels.running or labels.graph):
        [(off, _)] = Counter(values[0] for values in tree.values).most_common(1)
        differing, on, others = _by_interest(list(shown.values()), off)
        listed = differing + on
        if others:
            which = counted(len(others), "other label" if listed else "label")
            folded = f"{which}: {off}{' in every column' if len(shown) > 1 else ''}", others
    return {
        "summary": summary.strip(),
        "heading": labels.nouns[0].capitalize(),
        "names": list(tree.names[:levels]),
        "listed": listed,
        "folded": folded,
        "columns": [(title, _column(values, answer, labels)) for title, values in shown.items()],
        "pictures": [(title, labels.marks(p)) for title, p in leaves.items() if labels.sketch],
    }


def _by_interest(
    columns: list[Sequence[Any]], off: object
) -> tuple[list[int], list[int], list[int]]:
    """The labels on which the columns differ, the others that are on, and those that are `off`."""
    differing, on, others = [], [], []
    for label, (first, *rest) in enumerate(zip(*columns, strict=True)):
        if any(value != first for value in rest):
            differing.append(label)
        elif first != off:
            on.append(label)
        else:
            others.append(label)
    return differing, on, others


def _column(values: Sequence[Any], answer: Sequence[Any], labels: Labels) -> list[tuple[str, bool]]:
    """Each value as text, with whether it differs from the answer's."""
    return [
        (visible(str(value)) if labels.running else str(value), value != answered)
        for value, answered in zip(values, answer, strict=True)
    ]


def as_leaf(
    label_set: Sequence[Any], order: Sequence[int], values: Sequence[Sequence[Any]]
) -> Prefix | None:
    """The leaf of a label set, or None if one of its values did not occur in training."""
    try:
        return tuple(each.index(label_set[at]) for at, each in zip(order, values, strict=True))
    except ValueError:
        return None
