"""Pick a row and a method, and watch the search."""

from core.catalogue import DEPTH
from core.searching.kinds import HEURISTIC
from core.sources.kinds.language_model import TextSource
from core.sources.kinds.typed_graph import GraphSource
from explorer.searches import SingleSearch
from explorer.widgets import controls
from explorer.widgets.affordable import check_methods
from explorer.widgets.changes import change
from explorer.widgets.parameters import parameters_in
from explorer.widgets.player import play, prepare_search
from explorer.widgets.progress_chart import ProgressChart
from explorer.widgets.rules import rules_control
from explorer.widgets.settings import settings_menu

WHY = "Why, and why not"


def show() -> None:
    with controls.toolbar():
        view = controls.data_controls()
        parameters = controls.method_controls(view, "method", "Method")
        own_depth = DEPTH in parameters or HEURISTIC in parameters
        too_wide = isinstance(view.source, TextSource) and view.d > 1
        rules_control(view, known_labels=True)
        has_bounds = not (too_wide or isinstance(view.source, GraphSource))
        settings_menu(view, depth=has_bounds and not own_depth)
        if not parameters_in(view.source, ""):  # the links fit only if the source has no controls
            controls.example_links()

    shown = prepare_search(SingleSearch)
    check_methods(shown, "method")
    chart = ProgressChart(shown, [shown.view.method])
    play(shown, on_why=_explain, chart=chart.name)
    with chart.drawn():
        # Imported only now, so that the tree does not wait for pandas and Plotly to load.
        from explorer.pages.explore.parts import show_parts

        show_parts(shown, WHY)


def _explain(node: str) -> None:
    change(why=node)
    controls.turn_to_part("explore", WHY)
