"""From a file's bytes to its text."""

import bz2
import gzip
import io
import math
import re
import zlib
from collections.abc import Iterator

from charset_normalizer import CharsetMatch, from_bytes

from core.data.limits import LIMITS, within
from core.errors import InputError

_WESTERN = {"cp1252": "Windows-1252", "latin_1": "Latin-1"}
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "utf_16_le", "utf_16_be", *_WESTERN]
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
    matches = from_bytes(
        content, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    found = min(matches, key=_preference, default=None)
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


def _preference(match: CharsetMatch) -> tuple[object, ...]:
    """The library ranks by language, which a table of numbers lacks. It then misreads UTF-8."""
    text, usual = str(match), [match.encoding != name for name in ("utf_8", "cp1252")]
    return not match.bom, text.count("\0") > len(text) / 20, *usual, -text.count("\n"), -len(text)


def lines(text: str) -> Iterator[str]:
    """Each line with its ending. `splitlines` would also break at form feeds and the like."""
    return (found[0] for found in _LINE.finditer(text))
