"""Part of a model's tree, kept in a file, so that it can be searched without the model.

It holds the likeliest tokens of some nodes. Whatever needs more is refused, never estimated.
"""

import gzip
import json
import math
from collections.abc import Collection, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from core.language.decoding import Decoding
from core.language.tree import TokenModel
from core.searching.edges import WideEdges
from core.searching.excerpt import NotRecordedError, SomeValues
from core.searching.prefixes import Prefix, spell
from core.searching.tree import LogEdges

FILE = "next-words.json.gz"
# The recording has enough nodes for these.
WIDEST_BEAM = 10
LARGEST_TOP_K = 5
BEST_LEAVES = 5


def _not_recorded() -> NotRecordedError:
    return NotRecordedError(
        "That needs more of the model than was recorded. Greedy search, uniform-cost search, A* "
        f"with h_nl(1) and beams up to {WIDEST_BEAM} work as they are. For Monte Carlo, a "
        f"temperature, a top-p or a heuristic that reads more, set top-k to {LARGEST_TOP_K} or "
        "less, and use the first prompt. For the rest, start PCC Explorer with "
        "--model."
    )


class _SomeEdges(WideEdges):
    def __init__(self, count: int, known: dict[int, float]) -> None:
        """`known` has the likeliest tokens, in order."""
        self._count = count
        self._known = known

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, token: Any) -> Any:
        if token not in self._known:
            raise _not_recorded()
        return self._known[token]

    def likeliest(self, count: int, without: Collection[int]) -> list[int]:
        left = [token for token in self._known if token not in without]
        if not left:
            raise _not_recorded()
        return left[:count]

    def mass(self, without: Collection[int]) -> float:
        return 1 - math.fsum(math.exp(self[token]) for token in without)


class Recording(TokenModel):
    """A recorded model. `python -m benchmarks.recording` writes the one that ships."""

    def __init__(self, document: dict[str, Any]) -> None:
        names = {int(token): text for token, text in document["tokens"].items()}
        self.name = document["model"]
        self.ends = document["ends"]
        self.tokens = SomeValues(document["vocabulary"], names)
        self._trees = document["trees"]
        self.prompts: dict[str, int] = {tree["prompt"]: tree["tokens"] for tree in self._trees}
        """Each with the number of tokens that were recorded after it."""
        self.example = next(iter(self.prompts))

    def read(self, prompt: str, room: int) -> Prefix:
        """The prompt's place in the file stands for its tokens."""
        if prompt not in self.prompts:
            recorded = " and ".join(f"“{each}”" for each in self.prompts)
            raise NotRecordedError(
                f"The recorded prompts are {recorded}. "
                "For one of your own, start PCC Explorer with --model."
            )
        return (list(self.prompts).index(prompt),)

    def edges(self, texts: Sequence[Prefix], decoding: Decoding) -> list[LogEdges]:
        return [self._edges(text, decoding) for text in texts]

    def _edges(self, text: Prefix, decoding: Decoding) -> LogEdges:
        prompt, *prefix = text
        known = dict(self._trees[prompt]["nodes"].get(spell(prefix), ()))
        if known and not decoding.texts:
            return _SomeEdges(len(self.tokens), known)
        # Decoding needs every token, unless top-k keeps only recorded ones.
        if decoding.top_k is None or decoding.top_k >= len(known):
            raise _not_recorded()
        logits = np.full(len(self.tokens), -math.inf)  # top-k cuts all of these in any case
        logits[list(known)] = list(known.values())
        return decoding.edges(logits)


@cache
def shipped() -> Recording:
    packed = (files("sample_data") / FILE).read_bytes()
    return Recording(json.loads(gzip.decompress(packed)))
