"""Numbers as people write them: 1,234.5 or 1.234,5, with a sign and perhaps a unit."""

import re
from contextlib import suppress
from dataclasses import dataclass
from unicodedata import normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from core.data.tables.table import Floats, Texts
from core.data.tables.truths import plain_form

_LETTER = r"[^\W\d_²³¹¼-¾\u2070-\u209f\u2150-\u218f\u2460-\u24ff]"  # `re` counts ² and ½ as letters
# A sign of money or per cent, or else a word after the number: kg, °C, km/h, m².
UNIT = re.compile(rf"[%$€£¥₹]|(?<=\d) ?(?![eE]\d)(?:°|{_LETTER})(?:[/°]|{_LETTER}){{0,11}}[23²³]?$")
_ACCOUNTANTS_MINUS = r"^\((\d[\d.,]+)\)$|^(\d[\d.,]+)-$"


def _pattern(decimal: str, thousands: str) -> str:
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+|\d+)"
    return rf"^[-+]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?$"


def singular(unit: str) -> str:
    """The same for day and days, but not for m and ms."""
    return re.sub(r"(?<=..)s$", "", unit.strip())


def same_unit(one: str, other: str) -> bool:
    return singular(normalize("NFKC", one)) == singular(normalize("NFKC", other))


def matches(texts: Texts, pattern: str) -> NDArray[np.bool_]:
    return np.asarray(pc.match_substring_regex(texts, pattern))


@dataclass(frozen=True)
class Readings:
    """Each text's value with a decimal point, and with a decimal comma; NaN where it has none."""

    point: Floats
    comma: Floats
    unit: str = ""

    @classmethod
    def of(cls, texts: Texts) -> "Readings":
        # Most columns are plain numbers, which pyarrow parses quickly.
        with suppress(pa.ArrowInvalid):
            point = np.asarray(texts.cast("float64"))
            if np.isfinite(point).all():
                return cls(point, _plain_with_decimal_comma(texts, point))
        if not pc.all(pc.string_is_ascii(texts)).as_py():
            texts = pa.array([plain_form(text).replace("−", "-") for text in texts.to_pylist()])
        if not matches(texts, _ACCOUNTANTS_MINUS).all():
            texts = pc.replace_substring_regex(texts, _ACCOUNTANTS_MINUS, r"-\1\2")
        texts, unit = _without_unit(texts)
        size = 100 if unit == "%" else 1  # a spreadsheet holds 5% as 0.05
        return cls(_values(texts, ".", ",") / size, _values(texts, ",", ".") / size, unit)

    @property
    def numeric(self) -> NDArray[np.bool_]:
        return ~(np.isnan(self.point) & np.isnan(self.comma))

    @property
    def marks(self) -> set[str]:
        """The decimal marks that some text here proves to be in use."""
        no_point = np.isnan(self.point)
        no_comma = np.isnan(self.comma)
        proofs = {".": no_comma & ~no_point, ",": no_point & ~no_comma}
        return {mark for mark, proof in proofs.items() if proof.any()}


def _plain_with_decimal_comma(texts: Texts, point: Floats) -> Floats:
    """Where the comma is the decimal mark, 12 is still 12, 1.234 is 1234, and 1.5 is no number."""
    dot = np.asarray(pc.find_substring(texts, "."))
    comma = np.where(dot < 0, point, np.nan)
    three_decimals = (dot > 0) & (dot == np.asarray(pc.binary_length(texts)) - 4)
    if three_decimals.any():
        comma[three_decimals] = _values(texts.filter(three_decimals), ",", ".")
    return comma


def _without_unit(texts: Texts) -> tuple[Texts, str]:
    """A unit is removed only if all cells have it, since 5% beside 0.05 would be misread."""
    found = UNIT.search(texts[0].as_py())
    if not found:
        return texts, ""
    word = singular(found[0])
    if word in "%$€£¥₹":
        pattern = f"[{word}]"
    elif len(word) > 1:
        pattern = f"{word}s?$"
    else:
        pattern = f"{word}$"
    bare = pc.utf8_trim_whitespace(pc.replace_substring_regex(texts, pattern, ""))
    if matches(texts, pattern).all() and matches(bare, r"\d\.?$").all():
        return bare, found[0]
    return texts, ""


def _values(texts: Texts, decimal: str, thousands: str) -> Floats:
    fits = matches(texts, _pattern(decimal, thousands))
    plain = pc.replace_substring_regex(texts.filter(fits), f"[{thousands} '’]", "")
    values = np.full(len(texts), np.nan)
    values[fits] = pc.replace_substring(plain, decimal, ".").cast("float64")
    return values
