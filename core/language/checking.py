"""Trying a model on a few texts, to see that its tree would hold its own probabilities."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax

from core.errors import InputError
from core.language.network import Network, plain_logits

TEXTS = 2
TOKENS = 6  # in each
TOLERANCE = 2e-3  # of a logarithm; single precision is off by less than a tenth of this


def check_network(name: str, model: Any, vocabulary: int) -> None:
    """Refuse a model that looks ahead, or that gives other numbers on its cache than without it."""
    texts, other_ends = _random_texts(model.config.get_text_config(), vocabulary)
    try:
        plain = plain_logits(model, texts)
        with_other_ends = plain_logits(model, other_ends)
        cached = _cached(model, texts)
    except Exception as error:  # each kind of model raises errors of its own
        why = " ".join(str(error).split())
        raise InputError(
            f"{name} cannot be run one token at a time. The cause: {why:.300}"
        ) from error
    if not _alike(plain[:, :-1], with_other_ends[:, :-1]):
        raise InputError(
            f"{name} lets later tokens change what it says of earlier ones, so it does not "
            "continue a text from left to right. Name a causal model."
        )
    if not _alike(plain[:, -cached.shape[1] :], cached):
        raise InputError(
            f"{name} gives other probabilities when it continues from its key-value cache than "
            "when it reads the whole text, so its tree would be wrong. Name another model."
        )


def _random_texts(config: Any, vocabulary: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """A few rows of tokens, and the same rows with another last token."""
    longest = getattr(config, "max_position_embeddings", None) or 0
    length = longest if 0 < longest < TOKENS else TOKENS
    # Some models skip the padding token when they count positions.
    padding = getattr(config, "pad_token_id", None)
    tokens = [token for token in range(vocabulary) if token != padding]
    places = np.random.default_rng(0).integers(len(tokens), size=(TEXTS, length))
    texts = np.take(tokens, places)
    return texts, np.column_stack([texts[:, :-1], np.take(tokens, places[:, -1] - 1)])


def _cached(model: Any, texts: NDArray[Any]) -> NDArray[Any]:
    """The logits of the later positions, token by token, as a search gets them."""
    network = Network(model)
    length = texts.shape[1]
    found = []
    for end in range(length // 2, length + 1):
        # Every other batch is in reverse order, which tries the reordering of the cache too.
        direction = -1 if end % 2 else 1
        batch = [tuple(text) for text in texts[::direction, :end].tolist()]
        found.append(network.logits(batch)[::direction])
    return np.stack(found, axis=1)


def _alike(first: NDArray[Any], second: NDArray[Any]) -> bool:
    """Whether two arrays of logits give the same probabilities."""
    logs = [log_softmax(each.astype(np.float64), axis=-1) for each in (first, second)]
    return bool(np.allclose(logs[0], logs[1], rtol=0, atol=TOLERANCE))
