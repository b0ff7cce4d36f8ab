"""A data set with a new file's rows before its own, so that every page can show those."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from core.data.dataset import Dataset
from core.data.tables.table import Table
from core.predicting.new_rows import read_rows
from core.predicting.schema import Schema


def joined(name: str, table: Table, data: Dataset) -> Dataset:
    """The new rows keep their numbers and have no labels, so the split and the fit are `data`'s."""
    notes: list[str] = []
    X = read_rows(table, Schema.of(data), notes).X
    X = sparse.vstack([X, data.X], "csr") if sparse.issparse(X) else np.vstack([X, data.X])
    unknown = np.full((len(table), data.Y.shape[1]), np.nan)
    Y = np.vstack([unknown, data.Y if data.Y.dtype.kind in "biuf" else data.Y.astype(object)])
    period = data.period
    if period is not None:
        period = period._replace(held_out_from=period.held_out_from + len(table))
    return replace(
        data,
        name=name,
        X=X,
        Y=Y,
        notes=notes,
        identifiers=_identifiers(table, data),
        period=period,
        sample=None,
        encoding=table.encoding,
        header=table.header,
        table=None,
    )


def _identifiers(table: Table, data: Dataset) -> "pd.Series[str] | None":
    """What each row is called, if both files have the column that says so."""
    if data.identifiers is None:
        return None
    at = table.find(str(data.identifiers.name))
    if at is None:
        return None
    texts, codes = table.written(at)
    names = [*(texts[code] for code in codes), *map(str, data.identifiers)]
    return pd.Series(names, name=data.identifiers.name, dtype=object)
