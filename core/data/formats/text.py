"""From a file's bytes to its text."""

import bz2
import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator

from core.data.limits import LIMITS, within
from core.errors import InputError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def decompressed(content: bytes) -> bytes:
    within("bytes", len(content))
    if not re.match(rb"\x1f\x8b|BZh[1-9](1AY&SY|\x17rE8P)", content):
        return content
    opener = gzip.open if content[0] == 0x1F else bz2.open
    try:
        with opener(io.BytesIO(content)) as stream:
            content = b"".join(_blocks(stream))
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"It is compressed, and damaged or cut short: {error}.") from error
    return content


def _blocks(stream: io.BufferedIOBase) -> Iterator[bytes]:
    size = 0
    while block := stream.read(min(2**24, LIMITS["bytes"] + 1)):
        within("bytes", size := size + len(block), "Decompressed, it")
        yield block


def decoded(content: bytes, notes: list[str]) -> str:
    start = content[:4000]
    encoding = next((name for mark, name in _MARKS if content.startswith(mark)), None)
    if encoding is None and start.count(0) > len(start) / 3:
        encoding = "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"
    try:
        text = content.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding:
            raise InputError(
                f"It is not text: as {encoding}, byte {error.start:,} is wrong."
            ) from None
        text = content.decode("cp1252", errors="replace")
        notes.append("It is not UTF-8, so it was read as Windows-1252.")
    if len(re.findall(r"[\x00-\x08\x0e-\x1a]", text[:4000])) > len(text[:4000]) / 20:
        raise InputError("It is neither text, nor an xlsx or a Parquet file.")
    if not re.search(r"\S", text):
        raise InputError("It is empty.")
    return text


def lines(text: str) -> Iterator[str]:
    """With their ends, of whichever system. `splitlines` would also break inside values."""
    return (found[0] for found in _LINE.finditer(text))
