"""A kind of model needs one file, as this one is, and one line in `KINDS`."""

import math
from dataclasses import dataclass

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier

from core import ProbabilisticClassifierChain as Chain
from core import h_box
from core.chains.models import recognition
from core.chains.models.base import KnownModel, ScoredLink, ScoreRanges
from core.chains.models.heads import Shares


@dataclass
class Prior(KnownModel):
    shares: np.ndarray

    @classmethod
    def read(cls, model):
        return cls(model.class_prior_) if type(model) is DummyClassifier else None

    def behind(self, scaler):
        return self

    def link(self, inputs, first_column):
        return PriorLink(self.shares, first_column)


class PriorLink(ScoredLink):
    head = Shares

    def __init__(self, shares, first_column):
        self.shares = shares
        self.widths = (len(shares),)
        self.columns = slice(first_column, first_column)

    def scores(self, rows, which, prefixes):
        return np.tile(self.shares, (len(which), 1))

    @classmethod
    def ranges(cls, links, levels, slots):
        return PriorRanges(np.array([link.shares for link in links]))


@dataclass
class PriorRanges(ScoreRanges):
    shares: np.ndarray

    def of_row(self, row):
        return lambda prefix, links: (self.shares[links].ravel(), self.shares[links].ravel())


def test_a_new_kind_gives_edges_and_a_bound(monkeypatch):
    X = np.zeros((4, 1))
    Y = [[0, 1, 0], [0, 1, 1], [0, 1, 2], [1, 0, 2]]
    assert h_box(Chain(DummyClassifier()).fit(X, Y).tree(X[0]), ()) == 1

    monkeypatch.setattr(recognition, "KINDS", (*recognition.KINDS, Prior))
    chain = Chain(DummyClassifier()).fit(X, Y)
    monkeypatch.setattr(DummyClassifier, "predict_proba", None)
    tree = chain.tree(X[0])
    assert tree.probabilities((1, 0)) == pytest.approx([0.25, 0.25, 0.5])
    assert h_box(tree, ()) == pytest.approx(math.prod([0.75, 0.75, 0.5]))
    assert h_box(tree, (1,)) == pytest.approx(math.prod([0.75, 0.5]))
    assert chain.predict(X[:1]).tolist() == [[0, 1, 2]]
