"""What a view must have in common with its data set. Only the data itself can tell."""

from dataclasses import replace

from core.data.samples import SAMPLES
from core.errors import InputError
from core.progress import silent
from core.sources.edits import edited_cells, parse_edits
from core.sources.kinds.data_set import DataSource
from explorer.view import View
from explorer.widgets import library


def check_suits(view: View) -> None:
    """The changes to the row, and an order or a structure by columns, must suit the data."""
    source = view.source
    if not isinstance(source, DataSource):
        if view.edit:
            raise InputError("A single tree has no features to change.")
    elif view.edit or source.by_columns:
        data = library.dataset(source.name, silent)
        from core.chains.estimators.structures import check_columns

        design = source.design
        check_columns(design["order"], design["structure"], data.Y.shape[1], data.label_names)
        edited_cells(data, 0, parse_edits(view.edit))


def suitable_part(view: View) -> tuple[View, list[str]]:
    """A link's view without the values that `check_suits` refuses, and a notice for each."""
    wanted = view.values()
    usual = View.of(data=view.data).values()
    names = [name for name in ("order", "structure", "edit") if name in wanted]
    kept = view.changed(**{name: usual[name] for name in names})
    notices = []
    for name in names:
        try:
            candidate = kept.changed(**{name: wanted[name]})
            check_suits(candidate)
        except InputError as error:
            notices.append(f"The link’s {name} was ignored. {error}")
        else:
            kept = candidate
    return kept, notices


def on_same_row(old: View, new: View) -> View:
    """Another split has another first row, but the visitor's work stays on its own row."""
    has_work = old.edit or old.given or old.why or old.rules
    if old.row is not None or not has_work or not may_move_labels(old, new):
        return new
    row = _held_out_rows(old)[0]
    if row == _held_out_rows(new)[0]:
        return new
    return replace(new, row=row)


def may_move_labels(old: View, new: View) -> bool:
    """Whether the new view has another fit, whose labels may stand in other positions."""
    return new.source != old.source and isinstance(new.source, DataSource)


def showcase_row(view: View) -> int | None:
    """The row that a sample is best shown by, if it has one that the view holds out."""
    row = SAMPLES[view.data].row if view.data in SAMPLES else None
    if row is not None and row in _held_out_rows(view):
        return row
    return None


def _held_out_rows(view: View) -> list[int]:
    if not isinstance(view.source, DataSource):
        return [0]
    return view.source.held_out_rows(library.dataset(view.data, silent))
