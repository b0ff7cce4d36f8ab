"""The visitor's work on a view, and how much of it suits another tree.

That work is the changes to the row, the known labels, the rules, and the label set asked about.
"""

from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from typing import Any

from core.errors import InputError
from core.progress import Progress
from core.rules.language import split
from core.searching.prefixes import spell
from core.searching.tree import BaseTree
from core.sources.problem import Problem
from core.sources.questions import parse_given, spell_given
from explorer.scene.notation import listed, shortened
from explorer.searches import SingleSearch
from explorer.view import TRUTH, View

MOST_NOTICES = 4


def left_behind(view: View, changed: Container[str]) -> dict[str, str]:
    """The fields to clear when the `changed` ones are set, each with its name for a notice.

    Rules belong to their data set. The other fields belong to one row.
    """
    words = {}
    if "data" in changed or "row" in changed:
        words = {"edit": "the changes to the row", "given": "the known labels"}
        if view.why != TRUTH or "data" in changed:
            words["why"] = "the label set that was asked about"
    if "data" in changed:
        words["rules"] = f"the rules “{shortened(view.rules, 200)}”"
    return {field: words[field] for field in words if getattr(view, field) and field not in changed}


def farewell(things: list[str]) -> str:
    return f"Left behind: {listed(things, len(things))}. The browser’s Back button returns there."


def for_new_tree(view: View, field: str, old: BaseTree, new: BaseTree) -> tuple[View, list[str]]:
    """The view with its `given` or `why` rewritten for the `new` tree, and a notice of each loss.

    Both name labels and values by position, and another fit may have them in other positions.
    """
    if field == "given":
        known = {}
        notices = []
        for column, index in parse_given(view.given).items():
            try:
                level, value = _moved(old, column, index, new)
                known[new.order[level]] = value
            except InputError as error:
                notices.append(f"A known label was left out. {error}")
        return replace(view, given=spell_given(known)), notices
    if view.why == TRUTH:
        return view, []
    try:
        decisions = zip(old.order, old.node(view.why), strict=False)
        moved = dict(_moved(old, column, index, new) for column, index in decisions)
        if sorted(moved) != list(range(len(moved))):
            raise InputError("This chain decides other labels first.")
    except InputError as error:
        return replace(view, why=""), [f"The node that was asked about was left out. {error}"]
    return replace(view, why=spell(tuple(moved[level] for level in sorted(moved)))), []


def _moved(old: BaseTree, column: int, index: int, new: BaseTree) -> tuple[int, int]:
    """The level and the value's index that one decision has in the `new` tree."""
    values = dict(zip(old.order, old.values, strict=True)).get(column, ())
    if index >= len(values):
        raise InputError(f"There is no label {column} with a value {index}.")
    name, value = old.names[column], values[index]
    for level, own in enumerate(new.order):
        if new.names[own] == name and value in new.values[level]:
            return level, list(new.values[level]).index(value)
    raise InputError(f"This chain has no label {name!r:.60} with the value {value!s:.40}.")


def usable(view: View, problem: Problem, progress: Progress) -> tuple[View, list[str]]:
    """The view without the work that does not suit the problem, and notices of what was dropped."""
    kept = replace(view, rules="", given="", why="")
    notices = []
    check(kept, problem)  # a fault of the tree itself must not be blamed on the work
    parts = list(_parts(view))
    for done, part in enumerate(parts):
        progress(done / len(parts), "Checking the rules and the known labels")
        try:
            kept = check(part.added_to(kept), problem)
        except InputError as error:
            notices.append(f"{part.title} was left out. {error}")
    if len(notices) > MOST_NOTICES:
        shown = notices[: MOST_NOTICES - 1]
        notices = [*shown, f"So were {len(notices) - len(shown):,} more."]
    return kept, notices


@dataclass(frozen=True)
class _Part:
    """One rule, one known label, or the node that is asked about."""

    field: str
    text: str
    title: str
    separator: str = ""

    def added_to(self, view: View) -> View:
        before = getattr(view, self.field)
        text = before + self.separator + self.text if before else self.text
        changes: dict[str, Any] = {self.field: text}
        return replace(view, **changes)


def _parts(view: View) -> Iterator[_Part]:
    for rule in split(view.rules):
        yield _Part("rules", rule, f"“{shortened(rule, 200)}”", separator=";")
    for column, value in parse_given(view.given).items():
        known = spell_given({column: value})
        yield _Part("given", known, f"The known label given={known}", separator=",")
    if view.why:
        yield _Part("why", view.why, f"The node why={shortened(view.why, 60)}")


def check(view: View, problem: Problem) -> View:
    """Return the view, or raise if its rules, known labels or `why` do not suit the problem."""
    tree = SingleSearch(view, problem).tree
    if view.why != TRUTH:
        tree.node(view.why)
    return view
