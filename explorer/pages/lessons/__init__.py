"""Short lessons on the live tree, and exercises."""

from explorer.lessons.source import lesson_files
from explorer.pages.lessons import exercising, playing
from explorer.widgets import controls
from explorer.widgets.workspace import workspace


def show() -> None:
    toolbar = controls.toolbar()
    with toolbar:
        name = playing.picker()
    if name in lesson_files(workspace().lessons):
        playing.play(name, toolbar)
    else:
        exercising.exercise(name)
