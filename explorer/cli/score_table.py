"""The scores that fit and predict print."""

import math

from core.predicting.scores import Judged
from explorer.scene.notation import counted

_HEAD = ("all labels right", "Hamming accuracy", "F1", "expected all right")


def score_table(found: dict[str, Judged]) -> list[str]:
    """A line for each way of answering. The sentence below them is about the first."""
    lines = [_line("", list(_HEAD))]
    for method, judged in found.items():
        shares = [*judged.scores, judged.expected]
        cells = ["n/a" if math.isnan(share) else f"{share:.1f}%" for share in shares]
        lines.append(_line(method, cells))
    first = next(iter(found.values()))
    lines += [
        "",
        f"By its own probabilities, the chain expected all labels right in {first.expected:.1f}% "
        f"of these rows. It got {first.scores.exact:.1f}%.",
    ]
    for method, judged in found.items():
        if judged.unanswered:
            lines.append(
                f"{method.capitalize()} found nothing that meets the rules for "
                f"{counted(judged.unanswered, 'row')}, whose labels all count as wrong."
            )
    return lines


def _line(method: str, cells: list[str]) -> str:
    widths = [max(len(title), len("100.0%")) + 3 for title in _HEAD]
    return method.ljust(16) + "".join(map(str.rjust, cells, widths))
