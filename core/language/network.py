"""Running the network: in batches, on the key-value cache, and within a bound on the memory."""

import inspect
from collections import OrderedDict, defaultdict, deque
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import Cache

from core.language.decoding import top_tokens
from core.searching.prefixes import Prefix

LOGITS_BYTES = 128 * 2**20
CACHE_BYTES = 256 * 2**20
BATCH_ROWS = 32
BATCH_TOKENS = 4_096
PINNED_TOKENS = 16
PINNED_TEXTS = 100_000

Logits = NDArray[np.float32]


@dataclass(eq=False)
class _Pass:
    """The key-value cache that one batch has left. `keyword` is the model's name for it."""

    rows: dict[Prefix, int]
    keyword: str
    cache: Any
    size: int


class Network:
    """Gives the next token's logits for many texts, reusing the work done for their beginnings."""

    def __init__(self, model: Any) -> None:
        self._model = model
        arguments = inspect.signature(model.forward).parameters
        self._options = {"logits_to_keep": 1} if "logits_to_keep" in arguments else {}
        # Some models take each new token for the first unless they are given its position. Models
        # like RoBERTa number the positions in a way of their own, and must not be given them.
        numbers_positions = any(
            hasattr(part, "create_position_ids_from_input_ids") for part in model.modules()
        )
        self._takes_positions = "position_ids" in arguments and not numbers_positions
        self._logits: OrderedDict[Prefix, Logits] = OrderedDict()
        self._pinned: OrderedDict[Prefix, tuple[NDArray[np.intp], Logits]] = OrderedDict()
        self._passes: deque[_Pass] = deque()
        self._pass_of: WeakValueDictionary[Prefix, _Pass] = WeakValueDictionary()

    def logits(self, texts: Sequence[Prefix]) -> list[Logits]:
        """The logits of the token after each of these token sequences, which have one length."""
        # Texts whose beginnings went through the model together can share that pass's cache.
        by_pass: dict[_Pass | None, list[Prefix]] = defaultdict(list)
        for text in dict.fromkeys(texts):
            if text not in self._logits:
                by_pass[self._pass_of.get(text[:-1])].append(text)
        for before, group in by_pass.items():
            rows = max(1, min(BATCH_ROWS, BATCH_TOKENS // len(group[0])))
            for start in range(0, len(group), rows):
                self._run(group[start : start + rows], before)
        found = [self._logits[text] for text in texts]
        for text in texts:
            self._logits.move_to_end(text)
        while found and len(self._logits) * found[0].nbytes > LOGITS_BYTES:
            self._logits.popitem(last=False)
        return found

    def _run(self, texts: list[Prefix], before: _Pass | None) -> None:
        """Run one batch. With the cache of a pass `before`, only each text's last token is read."""
        with torch.inference_mode():
            ids = torch.tensor(texts)
            given = {}
            if before is not None:
                cache = deepcopy(before.cache)  # a pass changes the cache that it is given
                cache.reorder_cache(torch.tensor([before.rows[text[:-1]] for text in texts]))
                ids = ids[:, -1:]
                given[before.keyword] = cache
            if self._takes_positions:
                positions = torch.arange(len(texts[0]))[-ids.shape[1] :]
                given["position_ids"] = positions.repeat(len(texts), 1)
            output = self._model(ids, use_cache=True, **given, **self._options)
        for text, logits in zip(texts, output.logits[:, -1].numpy(), strict=True):
            self._logits[text] = self._pin(text, logits.copy())
        for keyword, cache in output.items():
            if isinstance(cache, Cache):
                rows = {text: row for row, text in enumerate(texts)}
                size = sum(_bytes_in(vars(layer)) for layer in cache.layers)
                self._keep(_Pass(rows, keyword, cache, size))

    def _pin(self, text: Prefix, logits: Logits) -> Logits:
        """Give the likeliest tokens the same logits as when this text was first read.

        Their last digits depend on the batch, and a node's edges must not change during a search.
        """
        if text not in self._pinned:
            top = top_tokens(logits, PINNED_TOKENS)
            self._pinned[text] = top, logits[top]
        top, first = self._pinned[text]
        logits[top] = first
        if len(self._pinned) > PINNED_TEXTS:
            self._pinned.popitem(last=False)
        return logits

    def _keep(self, done: _Pass) -> None:
        """Keep a pass, and drop the oldest. What continues those is read again from its start."""
        self._passes.append(done)
        self._pass_of.update(dict.fromkeys(done.rows, done))
        while sum(each.size for each in self._passes) > CACHE_BYTES:
            self._passes.popleft()


def plain_logits(model: Any, texts: NDArray[Any]) -> Logits:
    """(texts, positions, vocabulary) logits, from one pass without a cache."""
    with torch.inference_mode():
        return np.asarray(model(torch.tensor(texts), use_cache=False).logits.numpy())


def _bytes_in(part: object) -> int:
    """The size of all the tensors in nested dicts and lists."""
    if isinstance(part, dict):
        return sum(map(_bytes_in, part.values()))
    if isinstance(part, list):
        return sum(map(_bytes_in, part))
    return int(part.nbytes) if isinstance(part, torch.Tensor) else 0
