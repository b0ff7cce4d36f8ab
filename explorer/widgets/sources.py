"""What the view's source of trees allows, and what must change with it."""

from dataclasses import replace
from typing import Any

from core.chains.estimators.structures import check_columns
from core.data.samples import NEXT_WORDS, SAMPLES, TEXT_SOURCES
from core.errors import InputError
from core.fitting.protocols import under_protocol
from core.predicting.saved_chain import SAVED_BASE
from core.progress import silent
from core.sources.edits import edited_cells, parse_edits
from core.sources.problem import PROMPTING, held_out_rows
from explorer.view import TEXT_METHODS, View
from explorer.widgets import library
from explorer.widgets.workspace import workspace

_MUST_SUIT = ("protocol", "fold", "order", "structure", "edit")


def check_suits(view: View) -> None:
    """The protocol must suit the model, and what was typed must suit the data."""
    if view.base != SAVED_BASE:
        under_protocol(view.base, workspace().base(view.base), view.protocol, two_valued=True)
    if view.edit and not view.setup.has_rows:
        raise InputError("A single tree has no features to change.")
    if view.setup.has_rows and (view.edit or _typed_fields(view)):
        data = library.dataset(view.data, silent)
        design = view.setup.design
        check_columns(design["order"], design["structure"], data.Y.shape[1], data.label_names)
        edited_cells(data, 0, parse_edits(view.edit))


def suitable_part(view: View) -> tuple[View, list[str]]:
    """A link's view without the values that `check_suits` refuses, and a notice for each."""
    defaults: dict[str, Any] = {field: getattr(View, field) for field in _MUST_SUIT}
    kept = replace(view, **defaults)
    notices = []
    for field in _MUST_SUIT:
        try:
            candidate = replace(kept, **{field: getattr(view, field)})
            check_suits(candidate)
        except InputError as error:
            notices.append(f"The link’s {field} was ignored. {error}")
        else:
            kept = candidate
    return kept, notices


def on_same_row(old: View, new: View) -> View:
    """Another split has another first row, but the visitor's work stays on its own row."""
    has_work = old.edit or old.given or old.why or old.rules
    if old.row is not None or not has_work or not may_move_labels(old, new):
        return new
    data = library.dataset(old.data, silent)
    row = held_out_rows(old.setup, data)[0]
    if row == held_out_rows(new.setup, data)[0]:
        return new
    return replace(new, row=row)


def may_move_labels(old: View, new: View) -> bool:
    """Whether the new view has another fit, whose labels may stand in other positions."""
    return new.setup != old.setup and new.setup.has_rows


def resets_for(name: str, view: View) -> tuple[dict[str, Any], list[str]]:
    """The values that `view` takes when it turns to the source `name`, and a notice of each loss.

    An order or a structure that was typed suits only the labels that it was typed for.
    """
    fields = _typed_fields(view)
    if name == NEXT_WORDS:
        fields += PROMPTING
    resets = {field: getattr(View, field) for field in fields}
    if name in TEXT_SOURCES and not view.setup.is_text:
        resets.update(TEXT_METHODS)
    notices = [
        f"The {field} “{getattr(view, field):.80}” was for {library.title(view.data)}, "
        "and is not used here."
        for field in ("order", "structure", "prompt")
        if field in resets and getattr(view, field)
    ]
    return resets, notices


def showcase_row(name: str, view: View) -> int | None:
    """The row that the sample `name` is best shown by, if it has one that `view` holds out."""
    row = SAMPLES[name].row if name in SAMPLES else None
    if row is not None and row in held_out_rows(view.setup, library.dataset(name, silent)):
        return row
    return None


def _typed_fields(view: View) -> list[str]:
    return [field for field in ("order", "structure") if getattr(view, field)[:1].isdigit()]
