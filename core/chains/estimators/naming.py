"""Readable names for the columns that a fitted preprocessor makes."""

from typing import Any

from sklearn.compose import ColumnTransformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import Pipeline


def output_names(step: Any, given: list[str]) -> list[str]:
    """scikit-learn's names, without the steps' prefixes, and with words in quotation marks."""
    if isinstance(step, Pipeline):
        for _, each in step.steps:
            if each not in (None, "passthrough"):
                given = output_names(each, given)
        return given
    if isinstance(step, CountVectorizer):
        return [f"“{word}”" for word in step.get_feature_names_out()]
    names = list(map(str, step.get_feature_names_out(getattr(step, "feature_names_in_", given))))
    if not isinstance(step, ColumnTransformer):
        return names
    for title, part, _ in step.transformers_:
        place = step.output_indices_[title]
        first = part[0] if isinstance(part, Pipeline) else part
        if isinstance(first, CountVectorizer):
            names[place] = output_names(part, [])
        else:
            names[place] = [name.removeprefix(f"{title}__") for name in names[place]]
    return names
