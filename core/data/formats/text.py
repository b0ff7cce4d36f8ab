"""From a file's bytes to its text."""

import bz2
import gzip
import io
import math
import re
import zlib
from collections.abc import Iterator

from charset_normalizer import from_bytes

from core.data.limits import LIMITS, within
from core.errors import InputError

_WESTERN = {"cp1252": "Windows-1252", "latin_1": "Latin-1"}
_ENCODINGS = ["utf_8", "utf_16", "utf_32", *_WESTERN]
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
    # Given a sample of one byte, the library takes the first encoding that fits. With a longer
    # sample it ranks them by language, and then misreads tables of numbers and names.
    found = from_bytes(
        content, steps=1, chunk_size=1, threshold=math.inf, cp_isolation=_ENCODINGS
    ).best()
    whole = str(found)
    text = whole.replace("\0", "")
    if len(re.findall(r"[\x01-\x08\x0e-\x1a]", text[:4000])) > len(text[:4000]) / 20:
        raise InputError("It is neither text in UTF-8, nor an xlsx or a Parquet file.")
    if not re.search(r"\S", text):
        raise InputError("It is empty.")
    if found and found.encoding in _WESTERN:
        notes.append(f"It is not UTF-8, so it was read as {_WESTERN[found.encoding]}.")
    if len(text) < len(whole):
        notes.append("Its NUL bytes were left out. If any text looks wrong, save it as UTF-8.")
    return text


def lines(text: str) -> Iterator[str]:
    """Each line with its ending. `splitlines` would also break at form feeds and the like."""
    return (found[0] for found in _LINE.finditer(text))
