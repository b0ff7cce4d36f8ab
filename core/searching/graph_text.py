"""Reading a graph that someone has typed. `docs/reference/graphs.md` gives the format."""

import difflib
import re
import unicodedata
from collections import Counter
from collections.abc import Container, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

from core.errors import InputError
from core.searching.graph import MOST_PLACES, MOST_WAYS
from core.searching.graph_spelling import (
    may_mean_thousands,
    name_in,
    near_misses,
    number_in,
    plainly,
)
from core.searching.graph_tree import GraphTree, log_of_edge, log_of_estimate

LONGEST_LINE = 1_000

# A word processor turns -- into a dash, and -> into one of several arrows.
_ONE_WAY = r"[-–—=]+>|[→⟶⇒➔➝\uf0e0]"
_BOTH_WAYS = r"<[-–—=]+>|[↔⟷⇔]|--+|[–—]+| - "
_ARROW = re.compile(f"(?P<one>{_ONE_WAY})|{_BOTH_WAYS}")
_SETTING = re.compile(r"(start|goal|question|number)s? ?[:=](?!>) ?(.*)", re.IGNORECASE)
_ESTIMATE = re.compile(r"h ?\((.+)\) ?[:=]? ?(.*)", re.IGNORECASE)
_FORMS = "“start: S”, “goal: G”, “S -> A: 2”, “A -- B: 4” or “h(A) = 6”"


class TypedGraph(NamedTuple):
    tree: GraphTree
    question: str


class _Entry(NamedTuple):
    text: str
    line: int


@lru_cache(maxsize=16)
def parse_graph(text: str) -> TypedGraph:
    """An error names its line. A place that has no h gets the estimate that says nothing."""
    typed = _Typed()
    for number, line in enumerate(re.split(r"\r\n?|\n", text), start=1):
        with _at(number):
            typed.add(_tidy(line), number)
    return typed.graph()


@contextmanager
def _at(line: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"Line {line:,}: {error}") from None


def _tidy(line: str) -> str:
    """Without its comment or a list's bullet, and without differences that nobody can see."""
    if len(line) > LONGEST_LINE:
        raise InputError(f"A line has up to {LONGEST_LINE:,} characters.")
    line = re.sub(r"^\s*#.*|\s#(?![0-9]).*|[\u200b\ufeff]", "", unicodedata.normalize("NFC", line))
    line = re.sub(r"^([-–*•] |[0-9]{1,4}[.)] )(?=\w)", "", " ".join(line.split()))
    return re.sub("(?<=[:=] )[–—](?=[0-9])", "-", line).rstrip(";")


class _Typed:
    """What the lines say, each with its line. They may come in any order."""

    def __init__(self) -> None:
        self._settings: dict[str, _Entry] = {}
        self._goals: list[_Entry] = []
        self._edges: list[tuple[str, str, _Entry]] = []
        self._estimates: list[tuple[str, _Entry]] = []
        self._first_lines: dict[str, int] = {}
        """Each place that an edge has."""
        self._without_colon: int | None = None
        """The first edge whose number follows its place after only a space."""

    def add(self, line: str, number: int) -> None:
        if setting := _SETTING.fullmatch(line):
            self._add_setting(setting[1].lower(), _Entry(setting[2], number))
        elif arrow := _ARROW.search(line):
            self._add_edge(line, arrow, number)
        elif estimate := _ESTIMATE.fullmatch(line):
            self._estimates.append((name_in(estimate[1]), _Entry(estimate[2], number)))
        elif line:
            raise InputError(f"{line!r:.60} is not understood. A line looks like {_FORMS}.")

    def _add_setting(self, key: str, entry: _Entry) -> None:
        if key == "goal":
            self._goals += [
                _Entry(name_in(name), entry.line) for name in re.split("[,;]", entry.text)
            ]
        elif key in self._settings:
            raise InputError(f"Line {self._settings[key].line:,} has said that already.")
        elif key == "number" and entry.text.lower() not in ("costs", "probabilities"):
            raise InputError(f"The numbers are costs or probabilities, not {entry.text!r:.40}.")
        else:
            self._settings[key] = entry

    def _add_edge(self, line: str, arrow: re.Match[str], number: int) -> None:
        rest = line[arrow.end() :].strip()
        if _ARROW.search(rest):
            raise InputError("A line holds one edge, as in “S -> A: 2”.")
        parts = re.fullmatch(r"(.*?) ?[:=] ?(.*)", rest)
        if parts is None:
            parts = re.fullmatch(r"(.*?),? \(?([-−+.]?[0-9][^ ()]*)\)?", rest)
            self._without_colon = self._without_colon or number
        if parts is None:
            raise InputError("An edge ends with its number alone, as in “S -> A: 2”.")
        begin, end = name_in(line[: arrow.start()]), name_in(parts[1])
        self._edges.append((begin, end, _Entry(parts[2], number)))
        if not arrow["one"]:
            self._edges.append((end, begin, _Entry(parts[2], number)))
        for place in (begin, end):
            self._first_lines.setdefault(place, number)
        if len(self._first_lines) > MOST_PLACES:
            raise InputError(f"A graph has up to {MOST_PLACES:,} places.")

    def graph(self) -> TypedGraph:
        if not (self._edges and self._goals and "start" in self._settings):
            lacking = "edge" if not self._edges else "start" if self._goals else "goal"
            raise InputError(f"It has no {lacking}. Its lines look like {_FORMS}.")
        self._check_spellings()
        numbers = self._settings.get("number")
        costs = numbers is None or numbers.text.lower() == "costs"
        self._check_numbers(costs)
        edges = self._checked_edges(costs)
        goals = list(dict.fromkeys(map(self._place, self._goals)))
        h = self._checked_estimates(goals, costs)
        typed_start = self._settings["start"]
        start = self._place(typed_start)
        self._check_slips({start, *goals, *h})
        with _at(typed_start.line):
            tree = GraphTree(edges, start=start, goals=goals, h=h, probabilities=not costs)
        best = "cheapest" if costs else "most probable"
        question = f"What is the {best} way from {start} to {'a goal' if goals[1:] else goals[0]}?"
        asked = self._settings.get("question")
        return TypedGraph(tree, asked.text if asked and asked.text else question)

    def _checked_edges(self, costs: bool) -> dict[str, dict[str, float]]:
        edges: dict[str, dict[str, float]] = {place: {} for place in self._first_lines}
        lines: dict[tuple[str, str], int] = {}
        for begin, end, (text, line) in self._edges:
            with _at(line):
                number = number_in(text)
                log_of_edge(number, f"The edge from {begin} to {end}", costs=costs)
                first = lines.setdefault((begin, end), line)
                if edges[begin].setdefault(end, number) != number:
                    raise InputError(f"Line {first:,} gives the way from {begin} to {end} too.")
                if len(edges[begin]) > MOST_WAYS:
                    raise InputError(f"Up to {MOST_WAYS} edges may leave one place.")
        return edges

    def _checked_estimates(self, goals: list[str], costs: bool) -> dict[str, float]:
        h: dict[str, float] = {}
        lines: dict[str, int] = {}
        for name, (text, line) in self._estimates:
            place = self._place(_Entry(name, line))
            with _at(line):
                number = number_in(text)
                log_of_estimate(number, place, costs=costs, is_goal=place in goals)
                first = lines.setdefault(place, line)
                if h.setdefault(place, number) != number:
                    raise InputError(f"Line {first:,} gives h({place}) too.")
        return h

    def _place(self, entry: _Entry) -> str:
        with _at(entry.line):
            name = name_in(entry.text)
            if name not in self._first_lines:
                by_folded = {plainly(place): place for place in self._first_lines}
                close = difflib.get_close_matches(plainly(name), by_folded, n=1)
                hint = f" Did you mean {by_folded[close[0]]!r}?" if close else ""
                raise InputError(f"No edge has the place {name!r}.{hint}")
        return name

    def _check_spellings(self) -> None:
        """Refuses what could be read in two ways."""
        named = [*self._first_lines, *(goal.text for goal in self._goals)]
        numbered = [name for name in named if re.search(r" [0-9.,]+$", name)]
        if numbered and self._without_colon:
            raise InputError(
                f"Line {self._without_colon:,}: Since the name {numbered[0]!r} ends in a number, "
                "each edge needs a colon before its own, as in “S -> A: 2”."
            )
        spellings: dict[str, str] = {}
        for place, line in self._first_lines.items():
            other = spellings.setdefault(plainly(place), place)
            if other != place and len(place) > 1:  # but g and G may well be two places
                raise InputError(
                    f"Line {line:,}: {place!r} looks like another spelling of {other!r} in line "
                    f"{self._first_lines[other]:,}. Spell them alike, or make them differ more."
                )

    def _check_numbers(self, costs: bool) -> None:
        entries = [entry for _, _, entry in self._edges] + [entry for _, entry in self._estimates]
        doubtful = may_mean_thousands(entry.text for entry in entries)
        for text, line in entries if costs else ():
            if text == doubtful:
                raise InputError(
                    f"Line {line:,}: The point in {text!r} may be a decimal sign or not. Leave it "
                    f"out, or write {text}0."
                )
            if text.endswith("%"):
                raise InputError(
                    f"Line {line:,}: {text!r:.40} is no cost. For probabilities, add the line "
                    "“numbers: probabilities”."
                )

    def _check_slips(self, named: Container[str]) -> None:
        """A mistyped name makes a new place, which has one edge and is `named` nowhere else."""
        ends = {(place, entry.line) for *places, entry in self._edges for place in places}
        lines = Counter(place for place, _ in ends)
        for place, other in near_misses(self._first_lines):
            if lines[place] == 1 and place not in named:
                raise InputError(
                    f"Line {self._first_lines[place]:,}: Is {place!r} a slip for {other!r}? If it "
                    "is a place of its own, give it an h."
                )
