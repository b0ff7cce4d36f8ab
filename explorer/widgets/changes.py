"""The visitor's view, and the ways in which the controls change it."""

from dataclasses import replace
from typing import Any

from core.catalogue import built_in_kind
from core.errors import InputError
from core.searching.kinds import MethodKind
from explorer.view import View
from explorer.widgets import library, sources, work
from explorer.widgets.notices import notify
from explorer.widgets.session import Refusal, session
from explorer.widgets.workspace import workspace


def current_view() -> View:
    return session().view


def change(**values: Any) -> None:
    """Change the view, or say why not and leave it as it is.

    To name `data` or `row` is to open it anew. Any other change keeps all of the visitor's work.
    """
    old = current_view()
    lost = work.left_behind(old, values)
    emptied: dict[str, Any] = dict.fromkeys(lost, "")
    try:
        new = replace(old, **emptied, **values).checked(workspace())
        sources.check_suits(new)
        if "data" not in values and "row" not in values:
            new = sources.on_same_row(old, new)
    except InputError as error:
        refuse(values, error)
        return
    session().refusal = None
    set_view(new, chosen=True)
    for field in ("given", "why"):
        if field in values or not getattr(new, field):
            session().spelt_for.pop(field, None)
        elif sources.may_move_labels(old, new):
            session().spelt_for.setdefault(field, old.setup)
    if lost:
        notify(work.farewell(list(lost.values())))


def change_data(name: str, **others: Any) -> None:
    """Turn to another source, without the settings that suit only the present one."""
    old = current_view()
    values, notices = sources.resets_for(name, old)
    values.update(others)
    change(data=name, row=library.first_row(name), **values)
    if session().refusal:
        return
    if name != old.data:
        notify(*notices)
    row = sources.showcase_row(name, current_view())
    if row is not None:
        change(row=row)


def set_view(view: View, *, chosen: bool) -> None:
    """Put a view that is already checked in the place of the present one."""
    visit = session()
    for name in (visit.view.versus, visit.view.method):
        if found := built_in_kind(name):
            kind, _ = found
            visit.last_methods[kind.key] = name
    if view != visit.view:
        visit.position = replace(visit.position, view_is_unpublished=True)
    visit.position = replace(visit.position, view_is_chosen=chosen)
    visit.view = view


def last_of(kind: MethodKind) -> str:
    """The method as the visitor last had it, so that a typed formula outlasts trying another."""
    return session().last_methods.get(kind.key, kind.default)


def refuse(values: dict[str, Any], error: InputError) -> None:
    session().refusal = Refusal(values, f"{error} The page still shows what it showed before.")


def refused(field: str) -> Any:
    """What the last change asked of `field`, if it was refused: typed text must not be lost."""
    refusal = session().refusal
    return refusal.values.get(field) if refusal else None
