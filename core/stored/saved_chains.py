"""Rows for a chain that release 1.1.0 saved. They must be read as its training file was.

A file of the command `fit` says so by the version 1 in its `schema_`. A chain that was saved from
Python says nothing, so there its features show how its training file was read.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from core.data.dataset import Dataset
from core.data.formats.choices import Reading
from core.data.tables.features import Feature
from core.data.tables.roles import feature_in_role
from core.data.tables.table import Column, Table
from core.stored.former_reading import former_encoding, former_roles, former_table

FeatureOf = Callable[[Column, Sequence[str]], Feature]
"""Gives a column's feature of today, given the names of the text columns."""


def upgraded_schema(schema: Any, chain: Any) -> Any:
    """The chain's `Schema`, with the step that makes new rows look as they did then."""
    if not _has_first_format(chain):
        return schema
    words = [*schema.column_names, *schema.labels]
    for feature in schema.features:
        words += feature.values or ()
    if hasattr(chain.preprocessor_, "vectorisers_"):
        words += map(str, chain.preprocessor_.get_feature_names_out())
    as_then = partial(former_table, names=schema.column_names, known_words=words)
    return replace(schema, as_in_training=as_then)


def upgraded_reading(reading: Reading, chain: Any) -> Reading:
    """That release never asked for an encoding, so its chains' new rows need none."""
    if not _has_first_format(chain):
        return reading
    return replace(reading, encoding_in_doubt=former_encoding)


def _has_first_format(chain: Any) -> bool:
    return bool(getattr(chain, "schema_", {}).get("version") == 1)


def former_label_names(data: Dataset, as_then: Table) -> list[str]:
    """The data set's labels under their names in `as_then`, which may be garbled."""
    assert data.table is not None
    columns = zip(data.table.columns, as_then.columns, strict=True)
    names = {today.name: then.name for today, then in columns}
    return [names.get(name, name) for name in data.label_names]


def former_features(
    table: Table, columns: list[Column], texts: Sequence[str], feature_of: FeatureOf
) -> list[Feature]:
    """The features that `load_dataset` made of these columns then."""
    changed = {
        table.columns[at].name: feature_in_role(table, at, role, [])
        for at, role in former_roles(table).items()
        if table.columns[at].name not in texts
    }
    features = []
    for column in columns:
        if column.name in changed:
            features.append(changed[column.name])
        elif column.name in texts or not column.aside:
            features.append(feature_of(column, texts))
    return features


def with_former_features(data: Dataset, chain: Any, feature_of: FeatureOf) -> Dataset:
    """The data set as it was read then, if this chain from Python was evidently fitted to that."""
    if data.table is None or not former_roles(data.table):
        return data
    columns = [column for column in data.table.columns if data.roles[column.name] != "label"]
    former = former_features(data.table, columns, data.text_names, feature_of)
    coded_names = [name for feature in former for name in feature.names]
    if hasattr(chain, "feature_names_in_"):
        then = {*coded_names, *(feature.name for feature in former)}
        today = {*data.feature_names, *(feature.name for feature in data.features)}
        was_fitted_to_them = bool((then - today) & set(chain.feature_names_in_))
    else:
        was_fitted_to_them = len(coded_names) == chain.n_features_in_ != data.X.shape[1]
    return data.with_features(data.table, former) if was_fitted_to_them else data
