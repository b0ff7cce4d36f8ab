"""The one way to a small tree on which a heuristic fails, and to that tree's pytest file."""

from dataclasses import dataclass

import streamlit as st

from core.auditing.audit import Audit
from core.auditing.counterexamples import shrink, small_counterexample
from core.auditing.regression import pytest_file
from core.errors import InputError
from core.progress import Progress
from core.searching.heuristic import Heuristic
from core.searching.prefixes import spell
from core.searching.tree_text import MOST_CHARACTERS, SmallTree, spell_tree
from core.sources.source import TableSource
from explorer.searches import PageSearch
from explorer.view import View
from explorer.widgets.cache import remembered
from explorer.widgets.changes import current_view
from explorer.widgets.notices import notify
from explorer.widgets.session import session
from explorer.widgets.tree_editor import open_tree
from explorer.widgets.workspace import workspace


@dataclass
class _Played:
    """The last counter-example that the visitor opened, and the method that it was made for."""

    tree: SmallTree | None = None
    method: str = ""


def play_for_node(shown: PageSearch, audit: Audit, node: str) -> None:
    """Open a small tree that shows this node's flaw. `node` comes from the browser."""
    report = audit.report
    flaws = (*report.violations, *report.unjustified)
    check = next((check for check in flaws if spell(check.prefix) == node), None)
    if check is None:
        return
    seed = shown.view.seed

    def find(progress: Progress) -> SmallTree:
        # Only `shrink` keeps a changed answer, and only it copes without a confirmed h < J.
        if check is report.culprit or check.counterexample is None:
            return shrink(audit.tree, audit.heuristic, report, seed, progress)
        return small_counterexample(check, audit.heuristic, seed, progress)

    key = "counterexample", shown.tree_key, audit.heuristic.name, node
    play(remembered(key, find))


def play(tree: SmallTree) -> None:
    """Put the tree in the lab, with the same heuristic, and start the page again."""
    if len(spell_tree(tree)) > MOST_CHARACTERS:
        raise InputError("The smallest failing tree that was found is too large for a link.")
    if is_on_screen(tree):
        notify("No smaller tree was found on which it fails.")
    else:
        played = session().own(_Played)
        played.tree = tree
        played.method = current_view().method
        open_tree(tree)
    st.rerun()


def say_what_is_played(view: View) -> None:
    played = session().own(_Played)
    if played.tree is not None and played.method == view.method and is_on_screen(played.tree):
        st.caption(
            "This is a new, small tree, built to make the heuristic fail, so the flaw may lie at "
            "another node than before. Your browser’s Back button returns to the last tree."
        )


def is_on_screen(tree: SmallTree) -> bool:
    written = _written_tree(current_view())
    return written is not None and spell_tree(written) == spell_tree(tree)


def pytest_file_of(view: View, heuristic: Heuristic) -> str | None:
    """The pytest file of the tree on screen, if that is small enough to be written out."""
    tree = _written_tree(view)
    if tree is None:
        return None
    return pytest_file(tree, heuristic, workspace().plugins.function_files)


def _written_tree(view: View) -> SmallTree | None:
    """None also under rules or known labels, which make another tree of it."""
    if isinstance(view.source, TableSource) and not (view.rules or view.given):
        return view.source.table()
    return None
