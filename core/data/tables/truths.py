"""Words that mean no or yes."""

import math
import re
import unicodedata

_PAIRS = (
    {"0": 0, "1": 1},
    {"-1": 0, "1": 1},
    {"false": 0, "f": 0, "true": 1, "t": 1},
    {"no": 0, "n": 0, "yes": 1, "y": 1},
)
# What forms write, and spreadsheets in other languages.
_OFF = """0 - no n false f off absent negative neg fail failed disabled ☐
    falsch faux falso onwaar falskt falsk usann usant epätosi fałsz nepravda hamis yanliş ложь
    nein non não nao nee nej nei nie ne nem ei hayır нет ні 否 假 いいえ 아니오 아니요"""  # noqa: RUF001
_ON = """1 + yes y true t on present positive pos pass passed enabled checked selected x ✓ ✔ ✅ ☑
    wahr vrai verdadero verdadeiro vero waar sant sand sann tosi prawda pravda igaz doğru истина
    ja j oui sí si sì sim tak ano igen kyllä evet да так 是 真 はい 예 네"""
_TRUTH_OF = {word.casefold(): on for on, words in enumerate((_OFF, _ON)) for word in words.split()}
_CROSSES = set("✗✘✕✖❌☒×")
_NEGATION = r"(not?|non|un|in|dis|nicht)[-_ ]?"


def number_text(number: float) -> str:
    return repr(float(number)).removesuffix(".0")


def plain_form(text: str) -> str:
    """For comparing and parsing, with wide digits, no-break spaces and the like made ordinary.

    Raised digits and fractions stay as they are, or 10² would be 102.
    """
    if unicodedata.is_normalized("NFKC", text):
        return text
    characters = (
        c if unicodedata.category(c) == "No" else unicodedata.normalize("NFKD", c) for c in text
    )
    return unicodedata.normalize("NFC", "".join(characters))


def canonical(text: str) -> str:
    """The same for 1, +1 and 1.0, and for any letter case."""
    text = plain_form(text)
    try:
        number = float(text.replace("−", "-"))
    except ValueError:
        return text.casefold()
    return number_text(number) if math.isfinite(number) else text.casefold()


def truth_values(texts: list[str]) -> list[int] | None:
    """0 or 1 for each text, if all are of one pair such as yes and no.

    Features are coded by this, so a new pair here would change what saved chains are given.
    """
    words = list(map(canonical, texts))
    truths = next((truths for truths in _PAIRS if set(words) <= set(truths)), None)
    return None if truths is None else [truths[word] for word in words]


def label_truths(texts: list[str]) -> list[int] | None:
    """`truth_values`, or else by any word for no and any for yes, or a word and its negation."""
    plain = truth_values(texts)
    if plain is not None:
        return plain
    words = [canonical(text).removesuffix("\ufe0f") for text in texts]  # an emoji's variant
    distinct = sorted(set(words), key=len)
    if len(distinct) > 2:
        return None
    shorter, longer = distinct[0], distinct[-1]
    if re.fullmatch(_NEGATION + re.escape(shorter), longer):
        truths = {shorter: 1, longer: 0}
    else:
        truths = {word: _TRUTH_OF[word] for word in distinct if word in _TRUTH_OF}
    # A cross means no beside a tick, and is itself the tick beside a blank.
    cross = 0 if 1 in truths.values() else 1
    truths.update({word: cross for word in distinct if word in _CROSSES})
    if len(set(truths.values())) < len(distinct):
        return None
    return [truths[word] for word in words]
