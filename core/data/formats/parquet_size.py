"""How large a Parquet file is once unpacked. Its own figures count a repeated value only once."""

import io
from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from core.data.limits import LIMITS, within

_WHAT = "Decompressed, it"
_BYTES_OF = {"BOOLEAN": 1, "INT32": 4, "FLOAT": 4, "INT64": 8, "DOUBLE": 8, "INT96": 12}
_OFFSET_BYTES = 4
_ROWS_AT_ONCE = 65_536


def check_unpacked_size(content: bytes) -> None:
    """Refuses a file that is past a limit, before it is unpacked."""
    file = pq.ParquetFile(io.BytesIO(content))
    about = file.metadata
    within("rows", about.num_rows)
    within("columns", about.num_columns)
    within("cells", about.num_rows * about.num_columns)
    groups = [about.row_group(at) for at in range(about.num_row_groups)]
    within("bytes", sum(group.total_byte_size for group in groups), _WHAT)

    size = 0
    texts = {}
    for at, column in enumerate(file.schema):
        chunks = [group.column(at) for group in groups]
        each = _BYTES_OF.get(column.physical_type, column.length or _OFFSET_BYTES)
        size += each * sum(chunk.num_values for chunk in chunks)
        if column.physical_type == "BYTE_ARRAY":
            texts[column.path] = chunks
    within("bytes", size, _WHAT)
    for path, chunks in texts.items():
        for part in _text_sizes(content, path, chunks):
            size += part
            within("bytes", size, _WHAT)


def _text_sizes(content: bytes, path: str, chunks: list[Any]) -> Iterator[int]:
    """The bytes in a column's texts, a few rows at a time."""
    encodings = {encoding for chunk in chunks for encoding in chunk.encodings}
    if any(encoding.startswith("DELTA") and "ARRAY" in encoding for encoding in encodings):
        # These cannot be read without unpacking, but no text is longer than its chunk.
        longest = max(chunk.total_uncompressed_size for chunk in chunks)
        file = pq.ParquetFile(io.BytesIO(content))
        rows = max(8, LIMITS["bytes"] // longest)
    else:
        file = pq.ParquetFile(io.BytesIO(content), read_dictionary=[path])
        rows = _ROWS_AT_ONCE
    for group in range(len(chunks)):
        for batch in file.iter_batches(min(rows, _ROWS_AT_ONCE), [group], [path]):
            yield sum(map(_text_bytes, batch.columns))


def _text_bytes(cells: pa.Array) -> int:
    if isinstance(cells, pa.ExtensionArray):
        return _text_bytes(cells.storage)
    if isinstance(cells, pa.DictionaryArray):
        lengths = pc.binary_length(cells.dictionary).take(cells.indices)
        return int(pc.sum(lengths).as_py() or 0)
    if isinstance(cells, pa.StructArray):
        return sum(map(_text_bytes, cells.flatten()))
    if pa.types.is_nested(cells.type):
        return _text_bytes(cells.values)
    return int(cells.nbytes)
