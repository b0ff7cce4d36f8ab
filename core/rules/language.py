"""The small language of rules, such as `count >= 1` and `puppy -> dog`. It is parsed, never run."""

import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from core.errors import InputError
from core.rules.conditions import Condition, Logic, all_of, any_of, between, negated
from core.rules.vocabulary import Vocabulary

Rules = str | Iterable[str] | None
"""A semicolon or a new line parts two rules within one text."""

DEEPEST = 40  # brackets within brackets
EXAMPLES = "Rules look like count >= 1, a -> b, a excludes b, or not (a and b)."

_SIGNS = "<->|->|=>|[<>=!]=|[()<>=,;\n→↔≥≤≠]"
_QUOTED = "\"[^\"\n]*\"|“[^”\n]*”|`[^`\n]*`|'[^'\n]*'"
_TOKEN = re.compile(rf"(?P<sign>{_SIGNS})|(?P<quoted>{_QUOTED})|(?:(?!{_SIGNS})\S)+")
_KEYWORDS = ("and", "or", "not", "implies", "excludes")
_SAME = {"→": "->", "=>": "->", "implies": "->", "↔": "<->", "==": "="}
_SAME |= {"≥": ">=", "≤": "<=", "≠": "!="}
_TURNED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}


class Rule(NamedTuple):
    text: str
    condition: Condition


class _Token(NamedTuple):
    """`kind` is "word", "quoted", or the sign or keyword itself."""

    kind: str
    start: int
    end: int


def split(rules: Rules) -> list[str]:
    """Each rule's own text."""
    listed = isinstance(rules, Iterable) and not isinstance(rules, str)
    texts: list[Any] = [] if rules is None else list(rules) if listed else [rules]
    if not all(isinstance(text, str) for text in texts):
        raise InputError(f"rules is a list of texts, not {rules!r:.60}. {EXAMPLES}")
    found = []
    for text in texts:
        cuts = [token.start for token in _tokens(text) if token.kind in ";\n"]
        found += [text[a + 1 : b].strip() for a, b in zip([-1, *cuts], [*cuts, None], strict=True)]
    return list(dict.fromkeys(filter(None, found)))


def parse(text: str, vocabulary: Vocabulary, logic: Logic) -> Rule:
    try:
        return Rule(text, _Parser(text, vocabulary, logic).whole())
    except InputError as error:
        raise InputError(f"The rule “{text:.200}” cannot be used. {error}") from None


def _tokens(text: str) -> list[_Token]:
    def kind(found: re.Match[str]) -> str:
        word = found[0].lower()
        if found["sign"] or word in _KEYWORDS:
            return _SAME.get(word, word)
        return "quoted" if found["quoted"] else "word"

    return [_Token(kind(found), *found.span()) for found in _TOKEN.finditer(text)]


class _Parser:
    """A method for each level of the grammar, from the loosest binding to the tightest."""

    def __init__(self, text: str, vocabulary: Vocabulary, logic: Logic) -> None:
        self._text, self._words, self._logic = text, vocabulary, logic
        self._ahead = [_Token("end", len(text), len(text)), *reversed(_tokens(text))]
        self._depth = 0

    def whole(self) -> Condition:
        condition = self._implication()
        self._expect("end", "the end")
        return condition

    def _implication(self) -> Condition:
        left = self._either()
        if (sign := self._take("->", "<->", "excludes")) is None:
            return left
        terms = [left, self._either()]
        if self._take("->", "<->", "excludes"):
            raise InputError("It could be read in two ways. Add brackets, or make two rules of it.")
        if sign == "->":
            return any_of([negated(left), terms[1]])
        return negated(between(1, 1, terms) if sign == "<->" else all_of(terms))

    def _either(self) -> Condition:
        return any_of(self._list("or", lambda: all_of(self._list("and", self._term))))

    def _list(self, separator: str, item: Callable[[], Condition]) -> list[Condition]:
        items = [item()]
        while self._take(separator):
            items.append(item())
        return items

    def _term(self) -> Condition:
        if (depth := self._depth) > DEEPEST:
            raise InputError("It is nested too deeply.")
        self._depth += 1
        if self._take("not"):
            term = negated(self._term())
        elif self._take("("):
            term = self._implication()
            self._expect(")", "a closing bracket")
        else:
            term = self._label_or_count()
        self._depth = depth
        return term

    def _label_or_count(self) -> Condition:
        quoted, name = self._ahead[-1].kind == "quoted", self._name("a label")
        sign = self._ahead[-1].kind
        if not quoted and name.lower() == "count" and (sign == "(" or sign in _TURNED):
            if sign in ("=", "!=") and self._words.knows(name):
                raise InputError(f'For the label, write "{name}"; for the count, use <= and >=.')
            return self._count([])
        if not quoted and name.isdecimal() and sign in ("<", "<=", ">", ">="):  # 1 <= count
            self._take(sign)
            if self._name("count").lower() != "count":
                raise InputError(f"Only count can be compared with a number. {EXAMPLES}")
            return self._count([(_TURNED[sign], _number(name))])
        level = self._words.level(name)
        if (compared := self._take("=", "!=")) is None:
            return self._has(level, self._words.on(level))
        term = self._has(level, self._words.value(level, self._name("a value")))
        return term if compared == "=" else negated(term)

    def _count(self, limits: list[tuple[str, int]]) -> Condition:
        if self._take("("):
            terms = self._list(",", self._implication)
            self._expect(")", "a closing bracket")
        else:
            terms = [self._has(n, self._words.on(n)) for n in range(len(self._logic.arities))]
        if sign := self._take(*_TURNED):
            limits.append((sign, _number(self._name("a number"))))
        elif not limits:
            self._expect(">=", "a comparison such as >= 1")
        return all_of([_compared(terms, *limit) for limit in limits])

    def _has(self, level: int, value: int | None) -> Condition:
        return value is not None and self._logic.has(level, value)

    def _name(self, wanted: str) -> str:
        """Something in quotation marks, or a run of words."""
        first = last = self._ahead[-1]
        if self._take("quoted"):
            return self._text[first.start + 1 : first.end - 1]
        self._expect("word", wanted)
        while self._ahead[-1].kind == "word":
            last = self._ahead.pop()
        return " ".join(self._text[first.start : last.end].split())

    def _take(self, *kinds: str) -> str | None:
        return self._ahead.pop().kind if self._ahead[-1].kind in kinds else None

    def _expect(self, kind: str, wanted: str) -> None:
        if not self._take(kind):
            rest = self._text[self._ahead[-1].start :]
            found = f"it has “{rest:.40}”" if rest else "it ends"
            raise InputError(f"Where {wanted} should come, {found}. {EXAMPLES}")


def _number(text: str) -> int:
    if not (text.isdecimal() and len(text) < 10):
        raise InputError(f"A count is compared with a whole number, not with {text!r:.40}.")
    return int(text)


def _compared(terms: list[Condition], sign: str, number: int) -> Condition:
    low = 0 if "<" in sign else number + (sign == ">")
    high = len(terms) if ">" in sign else number - (sign == "<")
    within = between(low, high, terms)
    return negated(within) if sign == "!=" else within
