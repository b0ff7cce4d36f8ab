"""The last step of a link: from its scores to its edges, and from score ranges to edge bounds."""

from abc import ABC, abstractmethod

import numpy as np
from scipy.special import log_softmax

from core.chains.coding import Floats

_SIGNS = np.array([-1.0, 1.0])


class Head(ABC):
    """Arrays have a line for each prefix or link, and a column for each score or value."""

    @staticmethod
    @abstractmethod
    def logs(scores: Floats) -> Floats:
        """The logarithms of the values' probabilities."""

    @staticmethod
    @abstractmethod
    def highest(low: Floats, high: Floats) -> Floats:
        """The most that those can be. With `low` and `high` swapped, it gives the least."""

    @classmethod
    def log_box(cls, low: Floats, high: Floats, width: int) -> float:
        """The sum of each link's highest edge, from the links' `width` scores end to end."""
        highest = cls.highest(low.reshape(-1, width), high.reshape(-1, width))
        return float(highest.max(axis=1).sum())


class Sigmoid(Head):
    """A single score: the log odds of the second of two values."""

    @staticmethod
    def logs(scores: Floats) -> Floats:
        logs: Floats = np.minimum(scores * _SIGNS, 0)
        logs -= np.log1p(np.exp(-np.abs(scores)))
        return logs

    @staticmethod
    def highest(low: Floats, high: Floats) -> Floats:
        logs: Floats = -np.logaddexp(0, np.hstack([low, -high]))
        return logs

    @classmethod
    def log_box(cls, low: Floats, high: Floats, width: int) -> float:
        return -float(np.add.reduce(np.logaddexp(0.0, np.minimum(low, -high))))


class Softmax(Head):
    """A score for each value."""

    @staticmethod
    def logs(scores: Floats) -> Floats:
        logs: Floats = log_softmax(scores, axis=1)
        return logs

    @staticmethod
    def highest(low: Floats, high: Floats) -> Floats:
        # A value does best with its own score high and the others low. The others are summed
        # from both sides: taking one away from the total could cancel all the digits.
        before = np.full(low.shape, -np.inf)
        after = np.full(low.shape, -np.inf)
        before[:, 1:] = np.logaddexp.accumulate(low[:, :-1], axis=1)
        after[:, -2::-1] = np.logaddexp.accumulate(low[:, :0:-1], axis=1)
        logs: Floats = -np.logaddexp(0, np.logaddexp(before, after) - high)
        return logs


class Shares(Head):
    """The scores are the probabilities themselves, as a forest's are."""

    @staticmethod
    def logs(scores: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(np.minimum(scores, 1))

    @staticmethod
    def highest(low: Floats, high: Floats) -> Floats:
        return Shares.logs(high)


def odds_head(width: int) -> type[Head]:
    """The head of a model that has so many scores, which are log odds."""
    return Sigmoid if width == 1 else Softmax
