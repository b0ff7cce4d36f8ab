"""From a file's bytes to its text."""

import bz2
import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from itertools import islice

import chardet

from core.data.formats.choices import PROPOSED, Reading
from core.data.limits import LIMITS, within
from core.errors import InputError, UndecidedError

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-8-sig": "UTF-8, with a mark",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16, little-endian",
    "utf-16-be": "UTF-16, big-endian",
    "utf-32": "UTF-32",
    "cp1252": "Windows-1252 (Western)",
    "cp1250": "Windows-1250 (Central European)",
    "cp1251": "Windows-1251 (Cyrillic)",
    "gb18030": "GBK (Simplified Chinese)",
    "big5hkscs": "Big5 (Traditional Chinese)",
    "cp932": "Shift-JIS (Japanese)",
    "cp949": "EUC-KR (Korean)",
}
"""The usual ones, by Python's name."""
ENCODING_OPTION = "(--encoding NAME; in Python, encoding=)"

UNMARKED_UTF_16 = ("utf-16-le", "utf-16-be")
"""These are read only if the user chooses them."""

_UNICODE = [name for name in ENCODINGS if name.startswith("utf")]
# With the others among them, chardet reads a quarter of short Western files wrongly.
_PROPOSED = [*_UNICODE, "cp1252", "cp1251", "gb18030", "cp932"]
# Each Western file that chardet misread in our trials was below this.
_LEAST_CONFIDENCE = 0.02
# Python lists these among its encodings. They can take very long, or give what is no text.
_NOT_FOR_FILES = ("idna", "punycode", "raw-unicode-escape", "unicode-escape", "utf-7")
_LINES_SHOWN = 1_000
_NO_TEXT = "It is neither text in UTF-8, nor an xlsx or a Parquet file."
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def decompressed(content: bytes) -> bytes:
    within("bytes", len(content))
    if not re.match(rb"\x1f\x8b|BZh[1-9](1AY&SY|\x17rE8P)", content):
        return content
    opener = bz2.open if content.startswith(b"BZh") else gzip.open
    try:
        with opener(io.BytesIO(content)) as stream:
            content = b"".join(_blocks(stream))
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"It is compressed, and damaged or cut short: {error}.") from error
    return content


def _blocks(stream: io.BufferedIOBase) -> Iterator[bytes]:
    size = 0
    while block := stream.read(min(2**24, LIMITS["bytes"] + 1)):
        size += len(block)
        within("bytes", size, "Decompressed, it")
        yield block


def proposed_encoding(content: bytes, reading: Reading = PROPOSED) -> str:
    try:
        return _detected_encoding(content, reading.expected_encoding)
    except UndecidedError:
        if reading.encoding_in_doubt is None:
            raise
        return reading.encoding_in_doubt(content)


def _detected_encoding(content: bytes, expected: str | None) -> str:
    """chardet's proposal. If an encoding is expected, it only tells Unicode from that."""
    found = chardet.detect(
        _sample(content),
        include_encodings=_UNICODE if expected else _PROPOSED,
        no_match_encoding=None if expected else "cp1252",
        compat_names=False,
    )
    encoding = found["encoding"] or expected
    if encoding is None:
        raise InputError(_NO_TEXT)
    if expected and encoding == codecs.lookup(expected).name:
        return encoding
    if encoding in UNMARKED_UTF_16:
        raise UndecidedError(
            "It seems to be UTF-16 without a byte-order mark. Save it as UTF-8, or choose the "
            f"encoding {encoding} {ENCODING_OPTION}."
        )
    if encoding not in ("cp1252", expected) and found["confidence"] < _LEAST_CONFIDENCE:
        raise UndecidedError(
            "It is not UTF-8, and has too few letters to tell its encoding. Save it as UTF-8, or "
            f"choose the encoding, such as cp1252 or {encoding} {ENCODING_OPTION}."
        )
    return encoding


def _sample(content: bytes) -> bytes:
    """Each word that is not ASCII, once. Among numbers and repeats, chardet overlooks them."""
    not_ascii = (line for line in io.BytesIO(content) if not line.isascii())
    start = b"".join(islice(not_ascii, _LINES_SHOWN))
    words = dict.fromkeys(re.split(rb"[\t\r\n!-@]", start))
    sample = b"".join(word + b"\n" for word in words if not word.isascii())
    # NUL bytes suggest UTF-16 or UTF-32, whose characters must not be cut apart.
    return content if b"\0" in content[:8] + sample else sample


def is_unicode(encoding: str | None) -> bool:
    """None stands for a workbook or the like, whose text is always Unicode."""
    return encoding is None or encoding.lower().startswith("utf")


def is_self_evident(encoding: str | None) -> bool:
    """Whether a file in this encoding shows it, so that nobody needs to remember or choose it."""
    if encoding is not None and codecs.lookup(encoding).name in UNMARKED_UTF_16:
        return False
    return is_unicode(encoding)


def decoded(content: bytes, encoding: str) -> str:
    try:
        if codecs.lookup(encoding).name in _NOT_FOR_FILES:
            raise LookupError(encoding)
        text = content.decode(encoding).removeprefix("\ufeff")
    except (LookupError, ValueError) as error:
        raise _undecodable(content, encoding, error) from None
    start = text[:4000]
    control_characters = re.findall(r"[\x01-\x08\x0e-\x1a]", start)
    if len(control_characters) > len(start) / 20:
        raise InputError(_NO_TEXT)
    if not re.search(r"[^\s\0]", text):
        raise InputError("It is empty.")
    return text


def _undecodable(content: bytes, encoding: str, error: Exception) -> InputError:
    if not isinstance(error, UnicodeDecodeError):
        return InputError(
            f"There is no encoding {encoding!r:.40} for files. Give one such as cp1252."
        )
    line = content.count(b"\n", 0, error.start) + 1
    return UndecidedError(
        f"Line {line:,} is not in the encoding {encoding}. Save the file as UTF-8, or choose its "
        f"encoding {ENCODING_OPTION}."
    )


def lines(text: str) -> Iterator[str]:
    """Each line with its ending. `splitlines` would also break at form feeds and the like."""
    return (found[0] for found in _LINE.finditer(text))
