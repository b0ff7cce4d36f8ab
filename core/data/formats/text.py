"""From a file's bytes to its text."""

import bz2
import gzip
import io
import re
import zlib
from collections.abc import Iterator

from charset_normalizer import CharsetMatch, from_bytes

from core.data.limits import LIMITS, within
from core.errors import InputError

_ENCODINGS = ["utf_8", "cp1252", "utf_16_le", "utf_16_be", "utf_16", "utf_32"]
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
    found = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1e9, preemptive_behaviour=False)
    best = min(found, key=_preference, default=None)
    text = "\0" if best is None else str(best)
    if len(re.findall(r"[\x00-\x08\x0e-\x1a]", text[:4000])) > len(text[:4000]) / 20:
        raise InputError("It is neither text, nor an xlsx or a Parquet file.")
    if best and best.encoding == "cp1252":
        notes.append("It is not UTF-8, so it was read as Windows-1252.")
    if not re.search(r"\S", text):
        raise InputError("It is empty.")
    return text


def _preference(match: CharsetMatch) -> tuple[object, ...]:
    """The library ranks by language, which a table of numbers lacks. It then misreads UTF-8."""
    usual = [match.encoding != name for name in ("utf_8", "cp1252")]
    return not match.bom, "\0" in str(match), *usual, -str(match).count("\n")


def lines(text: str) -> Iterator[str]:
    """With their ends, of whichever system. `splitlines` would also break inside values."""
    return (found[0] for found in _LINE.finditer(text))
