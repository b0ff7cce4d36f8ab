"""A row's tree, as releases 1.0.0 and 1.1.0 pickled it.

It held the links' weights and what they made of the row, but not the chain. So it becomes the tree
of a chain that stands for that one row, and whose only feature is idle.
"""

from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

import core
from core.stored.estimators import label_coding
from core.stored.links import RowModel, is_linear, kind, logistic_model


def rebuilt_tree(state: dict[str, Any]) -> Any:
    if "outline" in state:
        cascade, row, outline = state["cascade"], state["row"], state["outline"]
        names = list(outline.names) if outline.named_labels else None
        order, values = list(outline.order), outline.values
    else:  # release 1.0.0
        cascade, row = state["_cascade"], state["_row"]
        names, order, values = state["_labels"].fields
    models = [_model(cascade, level, row) for level in range(len(order))]
    chain = core.ProbabilisticClassifierChain(LogisticRegression())
    chain.__dict__.update(
        label_coding(cascade.coding, values),
        estimators_=models,
        parents_={label: tuple(order[:level]) for level, label in enumerate(order)},
        preprocessor_=None,
        n_features_in_=1,
        _n_link_features=1,
        _keeps_frame=False,
        _readable=[True] * len(models),
        _label_names=names,
        _classes=[np.array(values[level], object) for level in np.argsort(order)],
        _order=np.array(order),
    )
    return chain.tree([0])


def _model(cascade: Any, level: int, row: Any) -> Any:
    link = cascade.links[level]
    if kind(link) == "ConstantLink":
        return None
    if is_linear(link, cascade):
        idle = np.zeros((1, link.label_weights.shape[1]))
        return logistic_model(np.vstack([idle, link.label_weights]), row.scores[0, link.columns])
    return RowModel(cascade, level, row)
