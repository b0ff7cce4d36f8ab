"""Data sets from OpenML, through scikit-learn, which keeps each for later."""

import re
import warnings
from http.client import HTTPException
from urllib.error import HTTPError

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.datasets import fetch_openml

from core.data.binary_formats import read_frame
from core.data.limits import within
from core.data.table import Column, Table
from core.errors import InputError

PREFIX = "openml:"


def read_openml(source: str) -> Table:
    if not re.fullmatch(r"[0-9]{1,9}", number := source.removeprefix(PREFIX)):
        raise InputError("An OpenML data set is named by its number, as in openml:40589.")
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            # Its default parser fails on labels that are TRUE or FALSE, as emotions' are.
            found = fetch_openml(data_id=int(number), parser="liac-arff", n_retries=1)
    except HTTPError as error:
        raise InputError(f"OpenML answered {error.code}, {error.reason}.") from error
    except (OSError, HTTPException) as error:
        raise InputError(
            f"OpenML cannot be reached ({getattr(error, 'reason', error)}). "
            "If this machine is offline, download the ARFF file elsewhere and open that."
        ) from error
    except ValueError as error:
        raise InputError(
            f"OpenML has no data that can be used under that number: {error}"
        ) from error
    within("rows", found.data.shape[0])
    within("columns", found.data.shape[1])
    if sparse.issparse(found.data):
        targets = np.empty((found.data.shape[0], 0)) if found.target is None else found.target
        labels = read_frame(pd.DataFrame(targets, columns=found.target_names))
        cells = sparse.hstack([found.data, sparse.csc_array(labels.cells)], format="csc")
        table = Table([*map(Column, found.feature_names), *labels.columns], cells)
    else:
        table = read_frame(found.frame)
    positions = (table.find(name) for name in found.target_names)
    table.labels = [position for position in positions if position is not None] or None
    return table
