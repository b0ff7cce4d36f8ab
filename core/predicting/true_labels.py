"""The labels that a file of new rows has, as the truth to score a chain's answers by."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.chains.estimators.chain import ProbabilisticClassifierChain
from core.data.tables.table import Table
from core.data.tables.tags import unknown_tags
from core.predicting.new_rows import label_values, read_given, value_of
from core.predicting.schema import Schema


def true_labels(
    table: Table, schema: Schema, chain: ProbabilisticClassifierChain, notes: list[str]
) -> NDArray[Any]:
    """Shaped like the chain's Y, with None where a label is unknown.

    They are read as a training file's are: a tag that a row does not list is off.
    """
    known = schema.as_in_training(table)
    tags = None if schema.tags is None else known.find(schema.tags)
    if tags is None and not table.omits_zeros:
        labels = label_values(chain, schema).items()
        return np.column_stack([_column(known, name, words, notes) for name, words in labels])
    truth = np.where(read_given(table, schema, chain, notes) == 1, 1, 0).astype(object)
    if tags is not None:
        texts, codes = table.written(tags)
        truth[unknown_tags(texts)[codes]] = None
        if empty := int((np.array(texts, object) == "")[codes].sum()):
            notes.append(
                f"In the scores, the {empty:,} empty cell(s) of {schema.tags!r:.60} count as rows "
                "that have no tags. Write ? where the tags are not known."
            )
    return truth


def _column(table: Table, name: str, words: dict[Any, Any], notes: list[str]) -> NDArray[Any]:
    """A value that training did not have stays as its text, which no answer equals."""
    truth = np.full(len(table), None)
    at = table.find(name)
    if at is None:
        return truth
    texts, codes = table.written(at)
    new = []
    for code in np.unique(codes[~np.isnan(table.numbers(at))]):
        text = texts[code]
        value = value_of(text, words)
        truth[codes == code] = text if value is None else value
        if value is None:
            new.append(text)
    if new:
        notes.append(
            f"The label {name!r:.60} has {len(new):,} value(s) that training did not, such as "
            f"{new[0]!r:.40}. The answers for those rows count as wrong."
        )
    for value, word in words.items():
        if word == "":  # in training, a blank meant no
            truth[np.array([not text for text in texts])[codes]] = value
    return truth
