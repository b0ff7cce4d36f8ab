"""All that one browser tab keeps between runs of a page. No other file uses `st.session_state`."""

from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from core.sources.source import Source
from explorer.host.workspace import Workspace
from explorer.navigation import Position
from explorer.view import View

T = TypeVar("T")

_STATE = st.session_state  # noqa: TID251
_KEY = "session"


@dataclass(frozen=True)
class Refusal:
    """A change of the view that was not made."""

    values: dict[str, Any]
    reason: str


@dataclass
class OpenAt:
    """Where a link or a click has asked the player to open."""

    step: int | None = None
    node: str | None = None
    search: object = None
    """The search that this holds for. None stands for the next one to come on screen."""


@dataclass
class Session:
    """The state that several files share. For state that only one file needs, see `own`."""

    workspace: Workspace = field(default_factory=Workspace)
    pages: dict[str, st.Page] = field(default_factory=dict)
    """The menu's pages by path, such as `/` or `/lab`."""
    position: Position = field(default_factory=Position)
    view: View = field(default_factory=View)
    awaits_row: View | None = None
    """The view that the picker of data sets has led to. Its row is found once it is fitted."""
    lesson: str | None = None
    """The open lesson or exercise. With None, the Lessons page reads it from the address."""
    open_at: OpenAt = field(default_factory=OpenAt)
    refusal: Refusal | None = None
    earlier_sources: dict[str, Source] = field(default_factory=dict)
    """The view's `given` and `why` name labels by position, and a new fit may move the labels.
    Until that fit is made, this maps each of the two fields to the source it was written for."""
    last_methods: dict[str, str] = field(default_factory=dict)
    """For each kind of method, its full name as the visitor last had it."""
    last_sources: dict[type[Source], Source] = field(default_factory=dict)
    """The same for each kind of source, so that an edited tree outlasts a look at a data set."""
    _own: dict[type, Any] = field(default_factory=dict)

    def own(self, kind: type[T]) -> T:
        """This session's one instance of a dataclass, which starts with its defaults."""
        if kind not in self._own:
            self._own[kind] = kind()
        instance: T = self._own[kind]
        return instance


def has_begun() -> bool:
    return _KEY in _STATE


def begin(workspace: Workspace) -> None:
    _STATE[_KEY] = Session(workspace)


def session() -> Session:
    """Call it again after slow work, rather than keeping its result.

    A run of the page that a newer run has overtaken ends here, and so writes nothing stale.
    """
    current: Session = _STATE[_KEY]
    return current


def widget_value(key: str, default: Any = None) -> Any:
    """What the widget with this key holds. Streamlit forgets it when the widget leaves the page."""
    return _STATE.get(key, default)


def set_widget_value(key: str, value: object) -> None:
    """Call it before the widget is drawn, or in a callback."""
    _STATE[key] = value
