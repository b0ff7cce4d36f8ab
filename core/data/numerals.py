"""Numbers as people write them: 1,234.5 or 1.234,5, with a sign and perhaps a unit."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.data.table import Floats

_UNIT = r"[%$€£¥]| [a-zA-Zµμ°/]{1,6}$"


def _pattern(decimal: str, thousands: str) -> str:
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+|\d+)"
    return rf"[-+]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"


@dataclass(frozen=True)
class Readings:
    """Each text's value with a decimal point, and with a decimal comma; NaN where it has none."""

    point: Floats
    comma: Floats

    @classmethod
    def of(cls, texts: "pd.Series[str]") -> "Readings":
        if texts.str.fullmatch(r"-?\d+").all():
            whole: Floats = np.asarray(texts.astype(np.float64), dtype=np.float64)
            return cls(whole, whole)
        texts = texts.str.replace("−", "-")
        # A unit goes only if all have the same one: 5% beside 0.05 would be misread.
        found = re.search(_UNIT, texts.iloc[0])
        if not found or not texts.str.contains(unit := found[0], regex=False).all():
            return cls(_values(texts, ".", ","), _values(texts, ",", "."))
        # A spreadsheet holds 5% as 0.05.
        texts, size = texts.str.replace(unit, "").str.strip(), 100 if unit == "%" else 1
        return cls(_values(texts, ".", ",") / size, _values(texts, ",", ".") / size)

    @property
    def numeric(self) -> "np.typing.NDArray[np.bool_]":
        return ~(np.isnan(self.point) & np.isnan(self.comma))

    @property
    def marks(self) -> set[str]:
        """The decimal marks that some text here proves to be in use."""
        no_point, no_comma = np.isnan(self.point), np.isnan(self.comma)
        proofs = {".": no_comma & ~no_point, ",": no_point & ~no_comma}
        return {mark for mark, proof in proofs.items() if proof.any()}


def _values(texts: "pd.Series[str]", decimal: str, thousands: str) -> Floats:
    fits = texts.str.fullmatch(_pattern(decimal, thousands)).to_numpy(dtype=bool)
    plain = texts[fits].str.replace(f"[{thousands} '’]", "", regex=True).str.replace(decimal, ".")
    values = np.full(len(texts), np.nan)
    values[fits] = plain.astype(np.float64)
    return values
