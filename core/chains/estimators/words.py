"""Columns of free text as TF-IDF features, beside any columns of numbers."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.feature_extraction.text import TfidfVectorizer

from core.errors import InputError
from core.saved_parts import SavedPart

MOST_WORDS = 20_000
MOST_DENSE_WORDS = 1_000
"""For a model that takes no sparse matrix."""

# Thai, Lao, Burmese, Khmer, kana and Chinese characters, which have no spaces between words.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003134f"
_EMOJI = "\u2600-\u27bf\U0001f300-\U0001faff"
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]{{2,}}")


@cache
def _word() -> re.Pattern[str]:
    # To `re`, the vowel signs of Hindi and the like are no letters, and would cut words apart.
    marks = "".join(c for c in map(chr, range(0x300, 0x3100)) if unicodedata.category(c)[0] == "M")
    letters = rf"[^\W_{_UNSPACED}]"
    return re.compile(rf"{letters}+(?:[{marks}]+{letters}*)*|[{_UNSPACED}][{marks}]*|[{_EMOJI}]")


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


class Tokeniser(SavedPart):
    """Gives a text's words. In a script without spaces, each character and each two neighbours."""

    saved_as = "tokeniser"

    def __call__(self, text: str) -> list[str]:
        text = _folded(text)
        found = _word().findall(text)
        for run in _UNSPACED_RUN.findall(text):
            characters = _word().findall(run)
            found += [first + second for first, second in pairwise(characters)]
        return found


tokenise = Tokeniser()


def word_places(text: str) -> Iterator[tuple[str, int, int]]:
    """Each word as `tokenise` spells it, with where it starts and ends in the text."""
    return ((_folded(found[0]), *found.span()) for found in _word().finditer(text))


def text_columns(X: Any) -> tuple[int, ...]:
    """The columns whose cells are marked as free text, as those of `load_dataset` are."""
    if not (isinstance(X, list | tuple | np.ndarray) and np.iterable(X) and len(X)):
        return ()
    first = X[0]
    if isinstance(first, np.ndarray) and first.dtype != object:
        return ()
    cells = first if isinstance(first, list | tuple | np.ndarray) else [first]
    return tuple(at for at, cell in enumerate(cells) if getattr(cell, "free_text", False))


def as_cells(X: Any, width: int | None = None) -> NDArray[Any]:
    """Rows with text in them, as a table. For a single column, a list of texts will do."""
    cells = np.asarray(X, dtype=object)
    if cells.ndim == 1 and width in (None, 1):
        return cells[:, None]
    if cells.ndim != 2:
        each = "a text" if width in (None, 1) else f"a list of {width} cells"
        raise InputError(f"X is a list of rows, each of which is {each}; not {X!r:.60}.")
    return cells


class Words(SavedPart, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A transformer that turns the texts in `columns` into TF-IDF features.

    The other columns come first in its output, after the transformer `numbers` if that is given.
    Each text's TF-IDF vector has the length `length`, or 0 if none of its words is known.
    """

    saved_as = "words"

    def __init__(
        self, columns: Sequence[int], numbers: Any = None, length: float = 1, dense: bool = False
    ) -> None:
        self.columns = columns
        self.numbers = numbers
        self.length = length
        self.dense = dense

    def fit(self, X: Any, y: Any = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        cells = as_cells(X)
        self.n_features_in_ = cells.shape[1]
        self.others_ = [at for at in range(cells.shape[1]) if at not in self.columns]
        numbers = self._numbers(cells)
        self.numbers_ = None
        if self.others_ and self.numbers is not None:
            self.numbers_ = clone(self.numbers)
            numbers = self.numbers_.fit_transform(numbers)
        most = MOST_DENSE_WORDS if self.dense else MOST_WORDS
        self.vectorisers_ = {}
        blocks = []
        for at in self.columns:
            texts = _texts(cells[:, at])
            if any(map(tokenise, texts)):
                vectoriser = TfidfVectorizer(
                    analyzer=tokenise, max_features=most, sublinear_tf=True
                )
                blocks.append(vectoriser.fit_transform(texts))
                self.vectorisers_[at] = vectoriser
        if not blocks and not self.others_:
            raise InputError("There is not one word in the texts of the training rows.")
        return self._joined(numbers, blocks)

    def transform(self, X: Any) -> Any:
        cells = as_cells(X, self.n_features_in_)
        if not len(cells):
            raise InputError("X has no rows.")
        numbers = self._numbers(cells)
        if self.numbers_ is not None:
            numbers = self.numbers_.transform(numbers)
        blocks = [each.transform(_texts(cells[:, at])) for at, each in self.vectorisers_.items()]
        return self._joined(numbers, blocks)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        """A word is in quotation marks, and names its column if there are several."""
        given = input_features
        if given is None:
            given = [f"x{at}" for at in range(self.n_features_in_)]
        names = [given[at] for at in self.others_]
        for at, vectoriser in self.vectorisers_.items():
            where = f" in {given[at]}" if len(self.columns) > 1 else ""
            names += [f"“{word}”{where}" for word in vectoriser.get_feature_names_out()]
        return np.array(names, object)

    def _numbers(self, cells: NDArray[Any]) -> Any:
        others = cells[:, self.others_]
        return np.where(pd.isna(others), np.nan, others).astype(np.float64)

    def _joined(self, numbers: Any, words: list[Any]) -> Any:
        blocks = [sparse.csr_array(numbers), *(self.length * block for block in words)]
        joined = sparse.csr_array(sparse.hstack(blocks, format="csr"))
        return joined.toarray() if self.dense else joined


def _texts(cells: NDArray[Any]) -> list[str]:
    missing = pd.isna(cells)
    return ["" if gap else str(cell) for cell, gap in zip(cells, missing, strict=True)]
