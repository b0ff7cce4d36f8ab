"""Parquet, and any other table whose columns come with their types. Only text is read as text."""

import io
import json

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import types

from core.data.formats.parquet_size import check_unpacked_size
from core.data.tables.aside import DATE
from core.data.tables.cells import Given, distinct, typed_table
from core.data.tables.table import Column, Floats, Table, Texts, counted_row
from core.errors import InputError


def read_parquet(content: bytes) -> Table:
    try:
        check_unpacked_size(content)
        file = pq.ParquetFile(io.BytesIO(content))
        table = _index_first(file.read())
        table.validate(full=True)
    except InputError:
        raise
    except Exception as error:  # a damaged file can raise nearly anything
        raise InputError(f"It is a damaged Parquet file: {error}.") from error
    return read_arrow(table)


def _index_first(table: pa.Table) -> pa.Table:
    """pandas saves its index last, where labels are looked for. One without a name is left out."""
    about = table.schema.pandas_metadata or {}
    for index in reversed(about.get("index_columns", [])):
        if isinstance(index, str):
            name = index
            cells = table[index]
            table = table.drop_columns(index)
        else:  # a range, saved as its ends
            name = index["name"]
            cells = pa.chunked_array([index["start"] + index["step"] * np.arange(len(table))])
        if name and not str(name).startswith("__index_level_") and name not in table.column_names:
            table = table.add_column(0, str(name), cells)
    return table


def read_arrow(table: pa.Table) -> Table:
    columns = map(_by_type, table.schema, table.columns)
    found = typed_table(columns, counted_row)
    for column, cells in zip(found.columns, table.columns, strict=True):
        if _has_a_spreadsheet_type(cells.type):
            column.own = cells.combine_chunks()
    return found


def _has_a_spreadsheet_type(kind: pa.DataType) -> bool:
    return bool(_is_number(kind) or types.is_boolean(kind) or types.is_date(kind))


def _is_number(kind: pa.DataType) -> bool:
    return bool(types.is_integer(kind) or types.is_floating(kind) or types.is_decimal(kind))


def _by_type(field: pa.Field, cells: pa.ChunkedArray) -> Given:
    name = field.name
    kind = field.type
    if "pandas.period" in f"{kind}{field.metadata}":  # saved as a count, such as of months
        return Column(name, aside=DATE), np.full(len(cells), np.nan)
    if types.is_dictionary(kind):  # these are categories, even if they are written as numbers
        coded = cells.combine_chunks()
        return Column(name, list(map(str, coded.dictionary.to_pylist()))), _floats(coded.indices)
    if types.is_boolean(kind):
        return Column(name, ["False", "True"]), _floats(cells)
    if types.is_duration(kind):
        return Column(name), np.asarray(cells.to_numpy() / np.timedelta64(1, "s"))
    if _is_number(kind):
        numbers = _floats(cells)
        # An identifier may have more digits than a float keeps.
        long = not types.is_floating(kind) and (np.abs(numbers) >= 2**53).any()
        return Column(name, written=distinct(cells.cast(pa.string())) if long else None), numbers
    if types.is_nested(kind):  # as JSON, in which it can be chosen as the tags
        values = cells.to_pylist(maps_as_pydicts="lossy")
        texts = [None if v is None else json.dumps(v, default=str, skipkeys=True) for v in values]
        return _set_aside(name, "a list", pa.chunked_array([texts], pa.large_string()))
    try:
        texts = cells.cast(pa.large_string())
    except pa.ArrowException:
        return Column(name, aside=f"of the type {kind}"), np.full(len(cells), np.nan)
    return _set_aside(name, DATE, texts) if types.is_temporal(kind) else (name, texts)


def _floats(cells: Texts) -> Floats:
    return np.asarray(cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False))


def _set_aside(name: str, why: str, cells: Texts) -> tuple[Column, Floats]:
    texts, codes = distinct(cells)
    return Column(name, texts.to_pylist(), why), np.where(cells.is_null(), np.nan, codes)
