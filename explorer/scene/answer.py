"""The Answer tab: label by label, the answer, a better leaf if there is one, and the truth."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from core.annotation.annotate import Annotated
from core.search.prefixes import Prefix
from explorer.scene.types import AnswerTab

Picture = tuple[str, list[tuple[float, ...]]]


@dataclass(frozen=True)
class RowFacts:
    """What a tree does not tell of the row of data that it was made for."""

    training: bool = False
    truth: Sequence[Any] | None = None
    truth_title: str = "Truth"
    introduction: str = ""
    pictures: Callable[[list[tuple[str, Sequence[Any]]]], list[Picture]] | None = None
    """Draws the row and some titled label sets."""


NO_ROW = RowFacts()


def answer_tab(annotated: Annotated, row: RowFacts) -> AnswerTab:
    tree, best, result = annotated.tree, annotated.optimum, annotated.replays[0].result

    def labels(leaf: Prefix) -> list[Any]:
        return [*tree.labels(leaf), *["(none)"] * (tree.depth - len(leaf))]

    answer, summary = labels(result.prefix), "There are no true labels to compare it with."
    shown: list[tuple[str, Sequence[Any]]] = [("Answer", answer)]
    if row.truth is not None:
        shown.append((row.truth_title, row.truth))
        right = sum(a == b for a, b in zip(answer, row.truth, strict=True))
        summary = f"The answer has {right} of {len(answer)} labels right."
    pictures = row.pictures(shown) if row.pictures else []
    if best.reached_by(result) is False:
        shown.insert(1, ("Optimum" if best.proven else "Better", labels(best.prefix)))
    if any(list(values) != answer for _, values in shown):
        summary += " Values that differ from the answer are marked."
    columns = [
        (title, [(str(a), a != b) for a, b in zip(values, answer, strict=True)])
        for title, values in shown
    ]
    summary = row.introduction + summary
    return AnswerTab(summary=summary, names=list(tree.names), columns=columns, pictures=pictures)
