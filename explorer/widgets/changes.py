"""The visitor's view, and the ways in which the controls change it."""

from dataclasses import replace
from typing import Any

from core.catalogue import built_in_kind
from core.data.samples import SAMPLES
from core.errors import InputError
from core.searching.kinds import MethodKind
from core.sources.finding import kind_of
from core.sources.source import Source
from explorer.view import View
from explorer.widgets import library, suiting, work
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
        new = old.changed(**emptied, **values).checked(workspace())
        suiting.check_suits(new)
        if "data" not in values and "row" not in values:
            new = suiting.on_same_row(old, new)
    except InputError as error:
        refuse(values, error)
        return
    session().refusal = None
    set_view(new, chosen=True)
    for field in ("given", "why"):
        if field in values or not getattr(new, field):
            session().earlier_sources.pop(field, None)
        elif suiting.may_move_labels(old, new):
            session().earlier_sources.setdefault(field, old.source)
    if lost:
        notify(work.farewell(list(lost.values())))


def change_data(name: str, **others: Any) -> None:
    """Turn to another source, with the parameters that the visitor last gave to its kind."""
    last = _last_of_its_kind(name)
    source = last if last.name == name else last.renamed(name)
    change(data=name, source=source, row=library.first_row(name), **others)
    if session().refusal:
        return
    for parameter in source.parameters():
        value = getattr(last, parameter)
        if getattr(source, parameter) != value:
            title = library.title(last.name)
            notify(f"The {parameter} “{value!s:.80}” was for {title}, and is not used here.")
    row = suiting.showcase_row(current_view())
    if row is not None:
        change(row=row)
    elif name not in SAMPLES:
        session().awaits_row = current_view()


def _last_of_its_kind(name: str) -> Source:
    view = current_view()
    kind = kind_of(name)
    if type(view.source) is kind:
        return view.source
    return session().last_sources.get(kind, kind(name)).changed(seed=view.seed)


def set_view(view: View, *, chosen: bool) -> None:
    """Put a view that is already checked in the place of the present one."""
    visit = session()
    for name in (visit.view.versus, visit.view.method):
        if found := built_in_kind(name):
            kind, _ = found
            visit.last_methods[kind.key] = name
    visit.last_sources[type(visit.view.source)] = visit.view.source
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
