"""From a study's cell or point to the very search that it counted."""

import hashlib
import html
from collections.abc import Iterable
from contextlib import suppress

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
        self._results, self._base, self._noise = results, base, noise
        self._places: dict[str, tuple[str, str, str]] = {}
        with st.container(key="unseen-cells"):
            clicks = st.components.v2.component(
                "cells", js=_CLICKS, css=_LOOK, isolate_styles=False
            )
            self._clicked = clicks(key="study-cell", on_cell_change=lambda: None).cell

    def button(self, text: str, dataset: str, method: str, measure: str) -> str:
        """As HTML."""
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
    """On the Compare page if there is a method to compare with, and else on Explore."""
    line = found.line
    values = {name: line[name] for name in ("base", "noise", "seed", "fold", "row", "method")}
    values |= results.design | {"protocol": results.about["protocol"]}
    values |= {"data": data_in_picker(results.folder, line["dataset"])}
    values |= {"versus": found.versus} if found.versus else {}
    check_plugins([line["base"]], filter(None, [line["method"], found.versus]))
    change(**values)
    kind = ComparedSearches if found.versus else SingleSearch
    st.switch_page(session().pages[kind.path])


def check_plugins(bases: Iterable[str], methods: Iterable[str]) -> None:
    """Refuses a study's own base model or method, if this app was started without it."""
    for check, names in ((workspace().base, bases), (workspace().catalogue.method, methods)):
        for name in names:
            try:
                check(name)
            except InputError as error:
                raise InputError(
                    f"The study uses {name}, from a plug-in that the app was not started with."
                ) from error


def data_in_picker(folder: Folder, name: str) -> str:
    """The name in the picker of the study's data set `name`, which must be just as it was."""
    datasets, titles = folder.about()["datasets"], library.titles()
    asked: dict[str, str] = {}
    with suppress(InputError):  # only a study that the app made has a request
        asked = dict(zip(datasets, Request.of(folder).data, strict=False))
    alike = [own for own, title in titles.items() if title.startswith(name)]
    why = f"The data set {name} is no longer here. To use it again, add it on the Data page."
    if not asked:
        why = f"This study’s data set {name} is not here. Add it on the Data page."
    for own in dict.fromkeys([*filter(titles.__contains__, [asked.get(name, "")]), *alike]):
        try:
            if digest(library.dataset(own, silent)) == datasets[name]["digest"]:
                return own
            if own in (asked.get(name), name) or titles[own] == name:
                why = f"The data set {name} has changed since the study began."
        except InputError as error:
            why = str(error) if own == asked.get(name) else why
    raise InputError(why)
