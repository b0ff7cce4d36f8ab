"""Short lessons on the live tree."""

from explorer.pages.lessons import playing
from explorer.widgets import controls


def show() -> None:
    toolbar = controls.toolbar()
    with toolbar:
        name = playing.picker()
    playing.play(name, toolbar)
