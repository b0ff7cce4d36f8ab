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
from core.sources.fitted import FittedProblem, log_probabilities
from explorer.scene.notation import Labels, shortened
from explorer.scene.numbers import probability, told_apart
from explorer.scene.types import Passage, Reading, Stretch

MOST_MARKED = 8
NAME_LENGTH = 36
LEAST_EFFECT = math.log(1.05)
LEAST_SHARE = 0.1  # of the strongest word's effect
MOST_CHARACTERS = 2_000_000
"""In all the copies of the row that are tried."""


class _Word(NamedTuple):
    column: int
    term: str


Places = dict[_Word, list[tuple[int, int]]]
"""For each word, its start and end wherever it occurs."""


def reading(problem: FittedProblem, cells: Any, answer: Prefix | None = None) -> Reading:
    """`cells` is the row with any changes. By default the answer is its most probable one."""
    data = problem.data
    alone = problem.with_rows(cells[None])
    tree = alone.tree(0)
    which = "the answer"
    if answer is None:
        best = alone.rows.best_leaves(tree.budget.nodes)
        answer = tuple(best.best[0].tolist())
        if best.proven[0]:
            which = "the likeliest answer"
    places, complete = _words_to_try(cells, data.text_columns)
    whole, marked = _marked_words(problem, cells, places, answer)
    if marked:
        strongest = next(iter(marked))
        start, end = places[strongest][0]
        written = shortened(cells[strongest.column][start:end], 30)
        now, then = told_apart(whole, marked[strongest])
        effect = f"Its probability is {now}, and without “{written}” would be {then}."
    else:
        effect = f"Its probability is {probability(whole)}."
    if not complete:
        effect += f" Of so long a text, only the first {len(places):,} different words were tried."
    texts = [position for position, feature in enumerate(data.features) if feature.text]
    passages: list[Passage] = [
        {
            "position": position,
            "name": data.features[position].name,
            "stretches": _stretches(cells[column], column, places, marked, whole),
            "cut": len(cells[column]) > LONGEST_TEXT,
        }
        for position, column in zip(texts, data.text_columns, strict=True)
    ]
    labels = replace(Labels.of(tree), by_label=True)
    return {
        "passages": passages,
        "answer": f"{which} ({labels.text(answer, NAME_LENGTH)})",
        "effect": effect,
        "longest": LONGEST_TEXT,
    }


def _marked_words(
    problem: FittedProblem, cells: Any, places: Places, answer: Prefix
) -> tuple[float, dict[_Word, float]]:
    """The answer's log probability, and what it is without each of the words that matter most."""
    # The row itself, and then a copy without each word.
    copies = np.tile(cells, (1 + len(places), 1))
    for copy, (word, spans) in zip(copies[1:], places.items(), strict=True):
        copy[word.column] = _without(copy[word.column], spans)
    rows = problem.with_rows(copies).rows
    whole, *logs = log_probabilities(rows, answer).tolist()
    own_effects = _own_effects(rows, answer)[1:].tolist()
    log_without = {
        word: log
        for word, log, own_effect in zip(places, logs, own_effects, strict=True)
        if _is_mostly_own(log - whole, own_effect)
    }
    return whole, _strongest(log_without, whole)


def _words_to_try(cells: Any, columns: tuple[int, ...]) -> tuple[Places, bool]:
    """As many words of the shown text as can be tried, and whether those are all of the row's."""
    places: Places = {}
    for column in columns:
        for term, start, end in word_places(cells[column]):
            places.setdefault(_Word(column, term), []).append((start, end))
    shown = [word for word, spans in places.items() if spans[0][1] <= LONGEST_TEXT]
    size = sum(len(cells[column]) for column in columns) + len(cells)
    tried = shown[: max(1, MOST_CHARACTERS // size)]
    return {word: places[word] for word in tried}, len(tried) == len(places)


def _without(text: str, spans: list[tuple[int, int]]) -> str:
    kept = []
    done = 0
    for start, end in spans:
        kept.append(text[done:start])
        done = end
    return " ".join([*kept, text[done:]])


def _own_effects(rows: ChainRows, answer: Prefix) -> Floats:
    """For each copy of the first row, how much its missing word alone changes the log probability.

    Deleting a word also makes the other words weigh more, so that any rare name would seem to speak
    against the answer. Here the word's own inputs are set to 0, and all others keep the weight that
    they have in the first row. The effect is NaN if the word has no inputs of its own, as under an
    embedding.
    """
    if isinstance(rows.features, pd.DataFrame):
        return np.full(len(rows), np.nan)
    inputs = sparse.csr_array(rows.features)
    first_row_repeated = inputs[np.zeros(len(rows), int)]
    kept = first_row_repeated.multiply(inputs != 0).tocsr()
    features = kept if sparse.issparse(rows.features) else kept.toarray()
    logs = log_probabilities(replace(rows, features=features), answer)
    counts = (kept != 0).sum(1)
    with np.errstate(invalid="ignore"):  # an answer may be impossible either way
        return np.where(counts < counts[0], logs - logs[0], np.nan)


def _is_mostly_own(effect: float, own_effect: float) -> bool:
    """Whether at least half of the effect of deleting a word is its own, as far as is known."""
    if math.isnan(own_effect):
        return True
    return own_effect * effect > 0 and abs(own_effect) >= abs(effect) / 2


def _strongest(logs: dict[_Word, float], whole: float) -> dict[_Word, float]:
    """Those of the log probabilities that differ most from the whole text's, in that order."""
    sizes = {word: abs(log - whole) for word, log in logs.items() if log != whole}
    largest = max(filter(math.isfinite, sizes.values()), default=0)
    least = max(LEAST_EFFECT, LEAST_SHARE * largest)
    ranked = sorted(sizes, key=lambda word: -sizes[word])[:MOST_MARKED]
    return {word: logs[word] for word in ranked if sizes[word] >= least}


def _stretches(
    text: str, column: int, places: Places, marked: dict[_Word, float], whole: float
) -> list[Stretch]:
    """The shown part of a text, cut into marked words and what lies between them."""
    spans = [
        (start, end, log)
        for word, log in marked.items()
        if word.column == column
        for start, end in places[word]
        if end <= LONGEST_TEXT
    ]
    stretches: list[Stretch] = []
    done = 0
    for start, end, log in sorted(spans):
        now, then = told_apart(whole, log)
        why = f"Without this word, the probability would be {then}, not {now}."
        stretches += [
            {"text": text[done:start]},
            {"text": text[start:end], "side": "for" if log < whole else "against", "why": why},
        ]
        done = end
    return [*stretches, {"text": text[done:LONGEST_TEXT]}]
