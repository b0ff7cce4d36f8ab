"""The parts of a fitted chain that are our own code, such as its reader of texts.

A pickle names each by a word that never changes, and `core.restore` finds its class. So the classes
can move without breaking anyone's files. Their attributes are pickled, and must stay plain data.
"""

from importlib import import_module
from typing import Any, ClassVar

from core.errors import InputError

_CLASSES = {
    "calibration folds": "core.fitting.bases:CalibrationFolds",
    "heuristic": "core.searching.heuristic:UserHeuristic",
    "minus Brier loss": "core.fitting.protocols:MinusBrierLoss",
    "shuffled halves": "core.fitting.protocols:ShuffledHalves",
    "tokeniser": "core.chains.estimators.words:Tokeniser",
    "words": "core.chains.estimators.words:Words",
}


class SavedPart:
    """The base of such a part. Each subclass has a line of its own in the table above."""

    saved_as: ClassVar[str]

    def __reduce__(self) -> tuple[Any, ...]:
        return restore, (self.saved_as,), vars(self)


def restore(part: str) -> Any:
    """Make an empty part of a chain, for `pickle` to fill. Programs have no need to call this.

    A saved chain calls it for each part that is neither scikit-learn's nor plain data.

    Parameters
    ----------
    part : str
        The name under which the part was saved.

    Examples
    --------
    >>> import pickle
    >>> from core import AStar, h_box
    >>> saved = pickle.dumps(AStar(h_box))
    >>> b"restore" in saved, pickle.loads(saved).title
    (True, 'A* with h_box')
    """
    if part not in _CLASSES:
        raise InputError(f"This chain has a part {part!r:.40}. A newer release may open it.")
    module, name = _CLASSES[part].split(":")
    kind = getattr(import_module(module), name)
    return kind.__new__(kind)
