"""From a study's cell or point to the very search that it counted."""

import hashlib
import html
from collections.abc import Iterable

import streamlit as st

from core.errors import InputError
from core.progress import silent
from core.study.examples import Example, example
from core.study.folder import Folder
from core.study.pieces import digest
from core.study.results import Results
from explorer.host.studies.request import Request
from explorer.searches import ComparedSearches, SingleSearch
from explorer.widgets import library
from explorer.widgets.changes import change
from explorer.widgets.session import session
from explorer.widgets.text import message
from explorer.widgets.workspace import workspace

# A link would load the page anew, and so end the visit with its uploads.
_CLICKS = """export default ({ setTriggerValue }) => {
  const clicked = ({ target }) => {
    const cell = target.closest("table.figures button[data-cell]");
    if (cell) setTriggerValue("cell", cell.dataset.cell);
  };
  document.addEventListener("click", clicked);
  return () => document.removeEventListener("click", clicked);
};"""
_LOOK = """table.figures button[data-cell] {
  padding: 0; border: 0; background: none; font: inherit; cursor: pointer;
  color: color-mix(in srgb, #0a7cff 64%, currentcolor);
}
table.figures button[data-cell]:hover { text-decoration: underline; }"""


class Cells:
    """The cells of the tables on screen, each of which opens a row that shows what it says."""

    def __init__(self, results: Results, base: str, noise: float) -> None:
        self._results = results
        self._base = base
        self._noise = noise
        self._places: dict[str, tuple[str, str, str]] = {}
        with st.container(key="unseen-cells"):
            clicks = st.components.v2.component(
                "cells", js=_CLICKS, css=_LOOK, isolate_styles=False
            )
            self._clicked = clicks(key="study-cell", on_cell_change=lambda: None).cell

    def button(self, text: str, dataset: str, method: str, measure: str) -> str:
        """A cell's HTML."""
        key = hashlib.sha256(repr((dataset, method, measure)).encode()).hexdigest()[:12]
        self._places[key] = dataset, method, measure
        return f'<button type="button" data-cell="{key}">{html.escape(text)}</button>'

    def follow(self) -> None:
        """Call it once all cells are drawn."""
        if place := self._places.get(str(self._clicked)):
            try:
                open_search(self._results, example(self._results, self._base, self._noise, *place))
            except InputError as error:  # the cell may be far below any place for a warning
                st.toast(message(str(error)), icon=":material/warning:", duration="long")


def open_search(results: Results, found: Example) -> None:
    """Goes to Compare if there is a method to compare with, and else to Explore."""
    line = found.line
    values = {name: line[name] for name in ("base", "noise", "seed", "fold", "row", "method")}
    values.update(results.design)
    values["protocol"] = results.about["protocol"]
    values["data"] = data_in_picker(results.folder, line["dataset"])
    methods = [line["method"]]
    if found.versus:
        values["versus"] = found.versus
        methods.append(found.versus)
    check_plugins([line["base"]], methods)
    change(**values)
    kind = ComparedSearches if found.versus else SingleSearch
    st.switch_page(session().pages[kind.path])


def check_plugins(bases: Iterable[str], methods: Iterable[str]) -> None:
    """Refuses a study's own base model or method, if this app was started without it."""
    for name in bases:
        if name not in workspace().bases:
            raise _lacks_plugin(name)
    for name in methods:
        try:
            workspace().catalogue.method(name)
        except InputError as error:
            raise _lacks_plugin(name) from error


def _lacks_plugin(name: str) -> InputError:
    return InputError(f"The study uses {name}, from a plug-in that the app was not started with.")


def data_in_picker(folder: Folder, name: str) -> str:
    """The name in the picker of the study's data set `name`, which must be just as it was."""
    studied_digest = folder.about()["datasets"][name]["digest"]
    titles = library.titles()
    requested = _requested_name(folder, name)
    # The same data may be back under a longer title, such as "birds (2)".
    candidates = [
        own for own, title in titles.items() if title.startswith(name) and own != requested
    ]
    if requested in titles:
        candidates.insert(0, requested)
    if requested is None:
        why = f"This study’s data set {name} is not here. Add it on the Data page."
    else:
        why = f"The data set {name} is no longer here. To use it again, add it on the Data page."
    for candidate in candidates:
        try:
            data = library.dataset(candidate, silent)
        except InputError as error:
            if candidate == requested:
                why = str(error)
            continue
        if digest(data) == studied_digest:
            return candidate
        if candidate in (requested, name) or titles[candidate] == name:
            why = f"The data set {name} has changed since the study began."
    raise InputError(why)


def _requested_name(folder: Folder, name: str) -> str | None:
    """What the picker called the data set when the study began. None unless the app began it."""
    try:
        request = Request.of(folder)
    except InputError:
        return None
    return dict(zip(folder.about()["datasets"], request.data, strict=False)).get(name)
