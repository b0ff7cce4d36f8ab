"""A row's texts, with the words marked that speak for and against an answer."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from core.chains.coding import Floats
from core.chains.estimators.words import word_places
from core.chains.prepared import ChainRows
from core.searching.prefixes import Prefix
from core.sources.edits import LONGEST_TEXT
from core.sources.problem import FittedProblem, log_probabilities
from explorer.scene.notation import Labels, shortened
from explorer.scene.numbers import probability, told_apart
from explorer.scene.types import Passage, Reading, Stretch

MOST_MARKED, NAME_LENGTH = 8, 36
LEAST_EFFECT = math.log(1.05)
LEAST_SHARE = 0.1  # of the strongest word's effect
MOST_CHARACTERS = 2_000_000
"""In all the copies of the row that are tried."""


class _Word(NamedTuple):
    column: int
    term: str


Places = dict[_Word, list[tuple[int, int]]]


def reading(problem: FittedProblem, cells: Any, answer: Prefix | None = None) -> Reading:
    """`cells` is the row with any changes. By default the answer is its most probable one."""
    data, alone = problem.data, problem.with_rows(cells[None])
    tree, which = alone.tree(0), "the answer"
    if answer is None:
        best = alone.rows.best_leaves(tree.budget.nodes)
        answer = tuple(best.best[0].tolist())
        which = "the likeliest answer" if best.proven[0] else which
    places, complete = _words_to_try(cells, data.text_columns)
    rows = np.tile(cells, (1 + len(places), 1))
    for row, (word, spans) in zip(rows[1:], places.items(), strict=True):
        row[word.column] = _without(row[word.column], spans)
    made_up = problem.with_rows(rows).rows
    whole, *logs = log_probabilities(made_up, answer).tolist()
    tried = zip(places, logs, _own_effects(made_up, answer)[1:].tolist(), strict=True)
    marked = _strongest({w: log for w, log, own in tried if _bears_out(own, log - whole)}, whole)
    effect = f"Its probability is {probability(whole)}."
    for word in list(marked)[:1]:
        (start, end), (now, then) = places[word][0], told_apart(whole, marked[word])
        written = shortened(cells[word.column][start:end], 30)
        effect = f"Its probability is {now}, and without “{written}” would be {then}."
    if not complete:
        effect += f" Of so long a text, only the first {len(places):,} different words were tried."
    texts = [at for at, feature in enumerate(data.features) if feature.text]
    passages: list[Passage] = [
        {
            "position": position,
            "name": data.features[position].name,
            "stretches": _stretches(cells[column], column, places, marked, whole),
            "cut": len(cells[column]) > LONGEST_TEXT,
        }
        for position, column in zip(texts, data.text_columns, strict=True)
    ]
    return {
        "passages": passages,
        "answer": f"{which} ({replace(Labels.of(tree), by_label=True).text(answer, NAME_LENGTH)})",
        "effect": effect,
        "longest": LONGEST_TEXT,
    }


def _words_to_try(cells: Any, columns: tuple[int, ...]) -> tuple[Places, bool]:
    """Those that are shown, each with all its places; and whether they are all of the row's."""
    places: Places = {}
    for column in columns:
        for term, start, end in word_places(cells[column]):
            places.setdefault(_Word(column, term), []).append((start, end))
    shown = [word for word, spans in places.items() if spans[0][1] <= LONGEST_TEXT]
    size = sum(len(cells[column]) for column in columns) + len(cells)
    tried = shown[: max(1, MOST_CHARACTERS // size)]
    return {word: places[word] for word in tried}, len(tried) == len(places)


def _without(text: str, spans: list[tuple[int, int]]) -> str:
    starts, ends = zip(*spans, strict=True)
    return " ".join(text[a:b] for a, b in zip((0, *ends), (*starts, None), strict=True))


def _own_effects(rows: ChainRows, answer: Prefix) -> Floats:
    """The change in log probability if the first row only loses the inputs that each other lacks.

    Deleting a word also makes the rest weigh more, so that any rare name would seem to speak
    against the answer. NaN where no input is lost, as under an embedding.
    """
    if isinstance(rows.features, pd.DataFrame):
        return np.full(len(rows), np.nan)
    inputs = sparse.csr_array(rows.features)
    kept = inputs[np.zeros(len(rows), int)].multiply(inputs != 0).tocsr()
    features = kept if sparse.issparse(rows.features) else kept.toarray()
    logs, counts = log_probabilities(replace(rows, features=features), answer), (kept != 0).sum(1)
    with np.errstate(invalid="ignore"):  # an answer may be impossible either way
        return np.where(counts < counts[0], logs - logs[0], np.nan)


def _bears_out(own: float, effect: float) -> bool:
    return math.isnan(own) or (own * effect > 0 and abs(own) >= abs(effect) / 2)


def _strongest(logs: dict[_Word, float], whole: float) -> dict[_Word, float]:
    """Those of the log probabilities that differ most from the whole text's, in that order."""
    sizes = {word: abs(log - whole) for word, log in logs.items() if log != whole}
    least = max(LEAST_EFFECT, LEAST_SHARE * max(filter(math.isfinite, sizes.values()), default=0))
    ranked = sorted(sizes, key=lambda word: -sizes[word])[:MOST_MARKED]
    return {word: logs[word] for word in ranked if sizes[word] >= least}


def _stretches(
    text: str, column: int, places: Places, marked: dict[_Word, float], whole: float
) -> list[Stretch]:
    spans = [(*span, marked[w]) for w in marked if w.column == column for span in places[w]]
    stretches: list[Stretch] = []
    done = 0
    for start, end, log in sorted(span for span in spans if span[1] <= LONGEST_TEXT):
        now, then = told_apart(whole, log)
        why = f"Without this word, the probability would be {then}, not {now}."
        stretches += [
            {"text": text[done:start]},
            {"text": text[start:end], "side": "for" if log < whole else "against", "why": why},
        ]
        done = end
    return [*stretches, {"text": text[done:LONGEST_TEXT]}]
