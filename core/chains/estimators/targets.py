"""Reading y, which scikit-learn calls the target, in any of the forms that a chain takes."""

from collections.abc import Set
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import is_list_like
from scipy import sparse
from sklearn.utils.multiclass import check_classification_targets

from core.chains.coding import Indices
from core.chains.estimators.frames import as_pandas
from core.errors import InputError

_LISTS_OF_TAGS = (
    "y holds a list of tags for each row, and a chain needs a column for each label. "
    "Convert it with sklearn.preprocessing.MultiLabelBinarizer().fit_transform(y)."
)


def plain_labels(Y: Any) -> Any:
    """Y, with a frame turned into pandas', and a column of 0/1 vectors into a table."""
    Y = as_pandas(Y)
    if not isinstance(Y, pd.DataFrame | pd.Series | np.ndarray) or Y.shape[1:] not in ((), (1,)):
        return Y
    cells = np.ravel(Y)
    if not len(cells) or not all(isinstance(cell, list | tuple | np.ndarray) for cell in cells):
        return Y
    if len(set(map(len, cells))) > 1:
        return Y
    table = pd.DataFrame(list(map(list, cells)))
    # Anything else could as well be tags, which happen to be equally many in each row.
    return table.to_numpy() if (table.isin([0, 1]) | table.isna()).all(axis=None) else Y


def label_table(Y: Any) -> pd.DataFrame:
    """Y in any of its forms, as a column for each label."""
    if Y is None:
        raise InputError("A chain requires y to be passed, but the target y is None.")
    Y = Y.toarray() if sparse.issparse(Y) else plain_labels(Y)
    if isinstance(Y, list | tuple):
        Y = list(Y)
        lengths = {len(row) for row in Y if is_list_like(row)}
        if len(lengths) > 1 or any(isinstance(row, Set) for row in Y):
            raise InputError(_LISTS_OF_TAGS)
    table = pd.DataFrame(Y if isinstance(Y, pd.DataFrame | pd.Series | list) else np.asarray(Y))
    objects = table.loc[:, [kind.kind == "O" for kind in table.dtypes]]
    if any(map(is_list_like, objects.to_numpy().flat)):
        raise InputError(_LISTS_OF_TAGS)
    return table


def label_indices(table: pd.DataFrame, n_rows: int) -> tuple[list[NDArray[Any]], Indices]:
    """Each label's values, and the table as indices into them."""
    if len(table) != n_rows or table.shape[1] == 0:
        raise InputError(f"X has {n_rows} rows, and Y has {len(table)} by {table.shape[1]} labels.")
    classes, indices = [], []
    for name, column in table.items():
        if missing := int(column.isna().sum()):
            raise InputError(
                f"Label {name!r} is missing (NaN) in {missing} rows; fit on the other rows."
            )
        try:
            values, index = np.unique(column.infer_objects().to_numpy(), return_inverse=True)
        except TypeError:
            raise InputError(f"Label {name!r} mixes numbers and text.") from None
        try:
            with np.errstate(invalid="ignore"):
                check_classification_targets(values[index])
        except ValueError as error:
            raise InputError(f"Label {name!r} does not hold classes. {error}") from None
        classes.append(values)
        indices.append(index.astype(np.min_scalar_type(len(values))))
    return classes, np.column_stack(indices)


def known_indices(name: object, given: "pd.Series[Any]", values: NDArray[Any]) -> Indices:
    """A label's column as indices into its values, with -1 for one that training did not have."""
    if missing := int(given.isna().sum()):
        raise InputError(f"Label {name!r} is missing (NaN) in {missing} rows.")
    cells, known = given.tolist(), values.tolist()
    if cells and isinstance(cells[0], str) != isinstance(known[0], str):
        raise InputError(f"Label {name!r} has {cells[0]!r}, and was fitted to {known!r:.60}.")
    places = {value: at for at, value in enumerate(known)}
    return np.array([places.get(cell, -1) for cell in cells], np.intp)
