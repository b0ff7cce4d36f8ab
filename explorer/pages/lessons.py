"""Short lessons on the live tree."""

from explorer.widgets import controls, lessons


def show() -> None:
    toolbar = controls.toolbar()
    with toolbar:
        name = lessons.picker()
    lessons.play(name, toolbar)
