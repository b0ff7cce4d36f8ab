"""Every page with every sample, base model and method, and each control at its ends.

By default each of those comes up at least once. `make sweep` tries every combination.
"""

import os
from itertools import cycle, product

import pytest

from core.catalogue import KINDS
from core.data.samples import SAMPLES
from core.fitting.bases import BASES
from core.heuristics.gallery import GALLERY
from core.sources.finding import all_kinds
from core.sources.source import TableSource
from tests.explorer.test_pages import chart_counts, open_page, players, view_of

FULL = bool(os.environ.get("PCC_FULL_SWEEP"))
TREES = [name for kind in all_kinds() if issubclass(kind, TableSource) for name in kind.names]
LABELLED = [*SAMPLES, *TREES]  # tests/language has the others
DATA = [name for name in LABELLED if name not in TREES]
METHODS = [kind.default for kind in KINDS]
HEURISTICS = ["astar:h_nl:2", "astar:h_l:all", *(f"astar:formula:{m.formula}" for m in GALLERY)]
PLAYERS = {"explore": METHODS, "compare": METHODS, "lab": HEURISTICS}
PAGES = [*PLAYERS, "chains", "lessons", "experiments", "data", "trace"]


def cases():
    if FULL:
        fits = [*product(TREES, ["logistic"]), *product(DATA, BASES)]
        return [(page, *fit, PLAYERS[page]) for fit in fits for page in PLAYERS]
    fits = [*product(LABELLED, ["logistic"]), *product(["xor"], list(BASES)[1:])]
    return [
        (page, *fit, PLAYERS[page] if fit[0] == "greedy-trap" else [method])
        for page in PLAYERS
        for fit, method in zip(fits, cycle(PLAYERS[page]))
    ]


def check(app, page):
    """No traceback; and the page shows its subject, or says why not."""
    assert not app.exception
    if page in (*PLAYERS, "lessons"):
        assert players(app) or app.warning
    elif page == "trace":
        assert app.file_uploader
    elif any(button.label == "Use rain" for button in app.button):
        assert isinstance(view_of(app).source, TableSource)
    else:
        # An introduction does not count: every page has one, whatever goes wrong below it.
        tables = [part for part in (*app.get("html"), *app.markdown) if "<table" in part.proto.body]
        assert app.get("plotly_chart") or tables or app.warning


@pytest.mark.parametrize(("page", "data", "base", "methods"), cases(), ids=str)
def test_a_search_is_drawn(page, data, base, methods):
    for method in methods:
        app = open_page(page, data=data, base=base, method=method)
        check(app, page)
        if not players(app):
            assert "budget" in app.warning[0].value
            continue
        charts = chart_counts(app)
        if (page, base) == ("explore", "logistic"):
            assert charts == [view_of(app).data in SAMPLES, 2, 1]


@pytest.mark.parametrize("base", BASES if FULL else ["logistic"])
@pytest.mark.parametrize("data", LABELLED if FULL else ["paper-tree", "xor"])
@pytest.mark.parametrize("page", ["chains", "data"])
def test_a_data_set_is_described(page, data, base):
    app = open_page(page, data=data, base=base)
    check(app, page)
    if page == "chains" and (base == "logistic" or data == "xor"):
        for part in app.segmented_control[0].options:
            check(app.segmented_control[0].set_value(part).run(), page)
            assert base != "logistic" or not app.warning


def ends(app):
    """Each control's kind and label, with its lowest and with its highest value."""
    for box in app.number_input:
        yield from ((box.type, box.label, type(box.value)(end)) for end in (box.min, box.max))
    for box in [*app.selectbox, *app.segmented_control]:
        if box.label != "Data set":  # each of those comes up above
            yield from ((box.type, box.label, box.options[end]) for end in (0, -1))


def at_the_ends(page, only=None, **query):
    for kind, label, end in list(ends(open_page(page, **query))):
        if only in (None, label):
            app = open_page(page, **query)
            box = next(box for box in app.get(kind) if box.label == label)
            if kind == "selectbox":
                box.select_index(box.options.index(end))
            else:
                box.set_value(end)
            check(box.run(), page)


@pytest.mark.parametrize(
    ("page", "data"),
    list(product(PAGES, ["greedy-trap", *DATA]))
    if FULL
    else [(page, "xor" if page == "explore" else "greedy-trap") for page in PAGES],
)
def test_each_control_at_its_ends(page, data):
    check(open_page(page, data=data), page)
    at_the_ends(page, data=data)


@pytest.mark.parametrize("data", ["greedy-trap", *DATA] if FULL else ["greedy-trap"])
@pytest.mark.parametrize("kind", [k for k in KINDS if k.parameters], ids=lambda kind: kind.key)
def test_each_methods_parameters_at_their_ends(kind, data):
    for parameter in kind.parameters:
        at_the_ends("explore", parameter.label, data=data, method=kind.default)
