"""Two methods on one row, and all methods on many."""

from explorer.searches import ComparedSearches
from explorer.widgets import controls
from explorer.widgets.affordable import check_methods
from explorer.widgets.player import play, prepare_search
from explorer.widgets.progress_chart import ProgressChart
from explorer.widgets.rules import rules_control
from explorer.widgets.settings import settings_menu


def show() -> None:
    with controls.toolbar():
        view = controls.data_controls()
        controls.method_controls(view, "versus", "Left method")
        controls.method_controls(view, "method", "Right method")
        rules_control(view, known_labels=True)
        settings_menu(view)

    shown = prepare_search(ComparedSearches)
    check_methods(shown, "versus", "method")
    chart = ProgressChart(shown, [shown.view.versus, shown.view.method])
    play(shown, chart=chart.name)
    with chart.drawn():
        # Imported only now, so that the trees do not wait for pandas and Plotly to load.
        from explorer.pages.compare.parts import show_parts

        show_parts(shown)
