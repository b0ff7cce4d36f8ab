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
    notes, count = list[str](), len(table)
    X = read_rows(table, Schema.of(data), notes).X
    X = sparse.vstack([X, data.X], "csr") if sparse.issparse(X) else np.vstack([X, data.X])
    unknown = np.full((count, data.Y.shape[1]), np.nan)
    Y = np.vstack([unknown, data.Y if data.Y.dtype.kind in "biuf" else data.Y.astype(object)])
    called = None
    if data.identifiers is not None and (at := table.find(str(data.identifiers.name))) is not None:
        texts, codes = table.written(at)
        names = [*(texts[code] for code in codes), *map(str, data.identifiers)]
        called = pd.Series(names, name=data.identifiers.name, dtype=object)
    period = data.period and data.period._replace(held_out_from=data.period.held_out_from + count)
    return replace(
        data,
        name=name,
        X=X,
        Y=Y,
        notes=notes,
        identifiers=called,
        period=period,
        sample=None,
        encoding=table.encoding,
        header=table.header,
        table=None,
    )
