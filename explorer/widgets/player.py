"""The player on a page."""

import hashlib
import json
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from core.annotation.optimum import Optimum, find_optimum
from core.errors import InputError
from core.progress import silent
from core.searching.prefixes import unspell
from core.sources.problem import Problem
from explorer.exports.formats import Exportable
from explorer.player import assets
from explorer.searches import PageSearch
from explorer.view import View
from explorer.widgets import library, state, work
from explorer.widgets.affordable import check_methods
from explorer.widgets.cache import for_later, remembered
from explorer.widgets.export import export_dialog
from explorer.widgets.fits import fitted
from explorer.widgets.rules import fix_label, known_values
from explorer.widgets.text import or_stop
from explorer.widgets.workspace import catalogue, workspace


def player(page: str, view: View) -> PageSearch:
    """Fit, draw and play. If the search is refused, the page ends with the reason."""
    state.publish(view.to_query(workspace()))
    with or_stop():
        problem = fitted(view.setup, row=view.row)
        _fit_work(view, problem)
        # A step or a node that was asked for holds until another search is on screen.
        search = page, replace(view, costs=False, bits=False, why="")
        node = state.asked(search).get("node")
        focus = None if node is None else unspell(node)
        shown = PageSearch(page, view, problem, catalogue(), focus=focus)
        if page != "lab":
            check_methods(shown)
        else:
            audit = for_later((shown.tree_key, shown.method.name), shown.audited, "large")
            shown = replace(shown, audit=audit)
        key = page, view, focus, workspace().plugins.digest
        scene = remembered(key, lambda progress: json.dumps(shown.scene(progress=progress)))
    subject = Exportable(shown.scene, shown.trace, shown.scale)
    play_scene(search, key, scene, subject, file_stem(shown), shown)
    return shown


def _fit_work(view: View, problem: Problem) -> None:
    """Start the page again if the rules, the known labels or `why` must change to suit this fit."""
    kept, notices = view, []
    for field, setup in state.spelt_for().items():
        try:
            before = fitted(setup, silent, view.row)
        except InputError:  # no tree of that setup was ever on screen
            continue
        old, new = (each.tree(each.held_out[0]) for each in (before, problem))
        kept, lost = work.respelt(kept, field, old, new)
        notices += lost
    try:
        work.check(kept, problem)
    except InputError:
        sift = partial(work.usable, kept, problem)
        kept, lost = remembered(("usable", kept), sift, within=silent)
        notices += lost
    state.correct(kept, notices)


def optimum_of(shown: PageSearch) -> Optimum:
    tree = shown.tree
    return remembered(("optimum", shown.tree_key), lambda _: find_optimum(tree, tree.budget))


def file_stem(shown: PageSearch) -> str:
    """Different searches get different names: what the words leave out is told by a short code."""
    view = shown.view
    words = [library.title(view.data)[:40], shown.page * (shown.page != "explore")]
    words += [f"row {shown.row}" * view.setup.has_rows, shown.method.name[:40]]
    rest = replace(view, data=View.data, row=None, method=View.method)
    if rest != View() or max(len(view.data), len(view.method)) > 40 or "formula" in view.method:
        words.append(hashlib.sha256(repr(view).encode()).hexdigest()[:6])
    return re.sub(r"[^\w.]+", "-", " ".join(words)).strip("-")


def play_scene(
    search: object,
    key: object,
    scene: str,
    subject: Exportable,
    stem: str,
    shown: PageSearch | None,
) -> None:
    """`search` names what is searched, and `key` this very scene of it. A trace is not `shown`."""
    view = shown.view if shown else None

    def on_ask(message: Any) -> None:
        match message:
            case {"node": str(node), "step": int(step)}:
                state.ask(node=node, step=step)

    def on_switch(message: Any) -> None:
        match message:
            case {"name": "costs" | "bits" as name, "on": bool(on), "step": int(step)}:
                state.change(**{name: on})
                state.ask(step=step)

    def on_edit(message: Any) -> None:
        match message:
            case {"edit": str(edit)}:
                state.change(edit=edit)

    def on_fix(message: Any) -> None:
        match message:
            case {"label": str(label)} if shown and label in shown.tree.names:
                fix_label(state.current(), shown.tree, label)

    def on_why(message: Any) -> None:
        match message:
            case {"node": str(node), "step": int(step)}:
                state.change(why=node)
                st.session_state.pop("explore-part", None)  # the first part has the reasons
                state.ask(node=node, step=step)

    data = {"scene": scene, "calls": st.session_state.get("calls", 0), "linked": view is not None}
    data["addressed"] = st.query_params.get("step", "")
    listeners = {"ask": on_ask, "switch": on_switch, "edit": on_edit, "export": lambda _: None}
    listeners |= {"fix": on_fix, "why": on_why}
    if shown and not shown.tree.outline.ends_early:
        data |= {"known": known_values(shown.view, shown.tree), "explains": shown.page == "explore"}
    told = mount(key, data | state.asked(search), **listeners)
    match told.get("export"):
        case {"step": int(step), "hidden": list(keys)}:
            link = None
            if view is not None and not library.is_fleeting(view.data):
                query = urlencode(view.to_query(workspace()) | {"step": step}, safe=":,")
                link = f"{st.context.url}?{query}"
            export_dialog(replace(subject, step=step, hidden=frozenset(map(str, keys))), stem, link)


def mount(key: object, data: dict[str, Any], **listeners: Callable[[Any], None]) -> Any:
    """The component. Each listener hears the player's message of its name."""

    def hear(name: str) -> None:
        listeners[name](st.session_state.player.get(name))

    script, style = assets.script("streamlit"), assets.style("streamlit")
    callbacks: dict[str, Any] = {f"on_{name}_change": partial(hear, name) for name in listeners}
    return st.components.v2.component("player", js=script, css=style)(
        key="player", data={"id": repr(key), **data}, **callbacks
    )


def show_node(node: str) -> None:
    """Have the player draw and open a node, given as `spell` writes it."""
    state.ask(node=node)
    scroll_to_player()


def scroll_to_player() -> None:
    st.session_state.calls = st.session_state.get("calls", 0) + 1
