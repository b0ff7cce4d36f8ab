"""The attributes of an estimator that release 1.0.0 or 1.1.0 pickled, as today's."""

from typing import Any

from core.stored.links import kind, model_without_parents

State = dict[str, Any]


def upgraded(state: State) -> State:
    """Today's own attributes pass as they are."""
    state = dict(state)
    if "estimator" in state:  # an ensemble has a `chain` instead
        state.setdefault("n_jobs", None)
    if "_chain_labels" not in state:  # it is today's, or it was never fitted
        return state
    labels = state.pop("_chain_labels")
    state["_label_names"], _, values = labels.fields
    del state["classes_"]
    if "order_trials_" in state:
        trials = state.pop("order_trials_")
        state["_order_trials"] = [(trial.order, trial.score) for trial in trials]
    if cascade := state.pop("_cascade", None):
        state.update(label_coding(cascade.coding, values))
        state["_label_columns"] = _as_the_links_saw(state["_label_columns"], state, cascade)
        state["_n_link_features"] = cascade._n_features
        state["_readable"] = _readable(cascade)
        state["_categories"] = {}
    if alone := state.pop("_alone", None):
        levels = range(len(alone.links))
        state["_start_estimators"] = [model_without_parents(alone, level) for level in levels]
        state["_start_readable"] = _readable(alone)
    return state


def label_coding(coding: Any, values: list[list[Any]]) -> State:
    """How the earlier labels entered the links. `values` has each level's."""
    one_each = coding._parent.tolist() == list(range(len(values)))
    as_numbers = one_each and all(
        held[: len(own)] == list(own)
        for held, own in zip(coding._table.tolist(), values, strict=True)
    )
    return {"_label_columns": coding.names, "_labels_as_numbers": as_numbers}


def _as_the_links_saw(columns: list[str], state: State, cascade: Any) -> list[str]:
    """A label's column was renamed at each call if a feature had the same name."""
    named = [model for model in state["estimators_"] if hasattr(model, "feature_names_in_")]
    inputs = named[0].feature_names_in_ if named else state.get("feature_names_in_", [])
    features = set(inputs[: cascade._n_features])
    return [f"label {name}" if name in features else name for name in columns]


def _readable(cascade: Any) -> list[bool]:
    return [kind(link) != "ModelLink" for link in cascade.links]
