"""Where the visitor is in the open lesson or exercise."""

from dataclasses import dataclass

from explorer.widgets.session import session

LAST_SLIDE = -1


@dataclass
class Place:
    slide: int | None = None
    exercise_key: str | None = None
    """The player starts an exercise afresh under each new key. None until it has started."""


def open_lesson(name: str, slide: int | None = None) -> None:
    session().lesson = name
    place = session().own(Place)
    place.slide = slide
    place.exercise_key = None
