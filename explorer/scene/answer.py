"""The Answer tab: each label's value in the answer, in a rival leaf, and in the truth."""

from collections.abc import Sequence
from typing import Any

from core.annotation.annotate import Annotated
from core.searching.prefixes import Prefix
from explorer.scene.notation import Labels, visible
from explorer.scene.row import RowFacts
from explorer.scene.types import AnswerTab


def answer_tab(annotated: Annotated, row: RowFacts, labels: Labels) -> AnswerTab:
    tree, best, result = annotated.tree, annotated.optimum, annotated.replays[0].result
    leaves = {"Answer": result.prefix}
    if best.reached_by(result) is False:
        leaves["Optimum" if best.proven else "Better"] = best.prefix
    elif greedy := row.beaten_by(result):
        leaves["Greedy"] = greedy.prefix
    shown: dict[str, Sequence[Any]] = {
        title: [*tree.labels(leaf), *["(none)"] * (tree.depth - len(leaf))]
        for title, leaf in leaves.items()
    }
    answer, summary = shown["Answer"], "" if labels.running else row.why_no_truth
    if row.truth is not None:
        shown[row.truth_title] = row.truth
        right = sum(a == b for a, b in zip(answer, row.truth, strict=True))
        summary = f"The answer has {right} of {len(answer)} labels right."
        summary += " What is most probable need not come true." * (right < len(answer))
        if labels.sketch and (leaf := as_leaf(row.truth, tree.order, tree.values)):
            leaves[row.truth_title] = leaf
    if any(list(values) != answer for values in shown.values()):
        summary += " In the table, red marks what differs from the answer."
    return {
        "summary": summary.strip(),
        "heading": labels.nouns[0].capitalize(),
        "names": list(tree.names),
        "columns": [
            (
                title,
                [
                    (visible(str(a)) if labels.running else str(a), a != b)
                    for a, b in zip(values, answer, strict=True)
                ],
            )
            for title, values in shown.items()
        ],
        "pictures": [(title, labels.marks(p)) for title, p in leaves.items() if labels.sketch],
    }


def as_leaf(
    label_set: Sequence[Any], order: Sequence[int], values: Sequence[Sequence[Any]]
) -> Prefix | None:
    """The leaf of a label set, or None if one of its values did not occur in training."""
    try:
        return tuple(each.index(label_set[at]) for at, each in zip(order, values, strict=True))
    except ValueError:
        return None
