"""The tree of a prompt's continuations: each level decides one token."""

import os
from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from copy import copy
from importlib import import_module

from core.errors import InputError, check_count
from core.language.decoding import Decoding
from core.searching.budget import Budget
from core.searching.prefixes import Prefix
from core.searching.tree import WIDE, BaseTree, LogEdges, Outline

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-135M"
INSTALL = 'To install it, run pip install ".[language]" in PCC Explorer’s folder.'


class TokenModel(ABC):
    """Whatever knows the next token's probabilities: a model, or a recording of one."""

    name: str
    tokens: Sequence[str]
    """Each token's text."""
    ends: Collection[int]
    """The tokens that end a text."""
    example = "Thank you for"
    """A prompt to begin with."""

    @abstractmethod
    def read(self, prompt: str, room: int) -> Prefix:
        """The prompt's tokens, if `room` more can follow them."""

    @abstractmethod
    def edges(self, texts: Sequence[Prefix], decoding: Decoding) -> list[LogEdges]:
        """The log edges after each of these token sequences, which have one length."""

    def afresh(self) -> "TokenModel":
        """The same model with nothing remembered, so that a search can be timed."""
        return self


def load_model(name: str | os.PathLike[str]) -> TokenModel:
    """Load a model by its name on the Hugging Face Hub, or from a folder."""
    if not (isinstance(name, str | os.PathLike) and os.fspath(name)):
        raise InputError(
            f"A model is a name such as {DEFAULT_MODEL} or a folder, not {name!r:.60}."
        )
    try:
        module = import_module("core.language.model")
    except ImportError as error:
        raise InputError(
            f"A language model needs the extra [language], which is missing ({error}). {INSTALL}"
        ) from error
    model: TokenModel = module.LanguageModel(module.load(os.fspath(name)))
    return model


class LanguageTree(BaseTree):
    """Every way in which a language model can continue a prompt. It needs the extra `[language]`.

    A node has an edge for each token of the vocabulary, so a proven answer is the model's most
    probable continuation. A path ends at the end-of-text token, or after `tokens` tokens. In a
    search's result, `labels` has the tokens' texts and `prefix` their ids.

    Parameters
    ----------
    model : str or path
        A causal model of `transformers`: its name on the Hugging Face Hub, or its folder.
    prompt : str
        The text to continue, exactly as the model is to read it.
    tokens : int
        How many tokens a continuation has at most.
    temperature : float
        Below 1 it sharpens each node's probabilities, and above 1 it flattens them.
    top_k : int, optional
        Keeps only so many of the likeliest tokens of each node.
    top_p : float
        Keeps only the fewest tokens of each node that hold this much of its probability.

    Examples
    --------
    >>> from core import search
    >>> tree = LanguageTree("distilbert/distilgpt2", "I went to the shop and bought", tokens=4)
    >>> search(tree, "beam:3").labels
    (' a', ' pair', ' of', ' jeans')
    """

    budget = Budget(400, 400)  # an evaluation takes up to a tenth of a second on a laptop

    def __init__(
        self,
        model: str | os.PathLike[str] | TokenModel,
        prompt: str,
        tokens: int = 4,
        *,
        temperature: float = 1.0,
        top_k: int | None = None,
        top_p: float = 1.0,
    ) -> None:
        if not isinstance(prompt, str):
            raise InputError(f"The prompt is a text, not {prompt!r:.60}.")
        depth = check_count("tokens", tokens, 1)
        self.decoding = Decoding(temperature, top_k, top_p)
        self.token_model = model if isinstance(model, TokenModel) else load_model(model)
        self._prompt = self.token_model.read(prompt, depth)
        super().__init__(
            Outline(
                [self.token_model.tokens] * depth,
                [f"token {level + 1}" for level in range(depth)],
                ends_early=True,
                named_values=True,
                conditions=self.decoding.texts,
                seldom_ends=True,
                running_text=True,
                opening=prompt,
            )
        )

    def log_edges(self, prefixes: Sequence[Prefix]) -> list[LogEdges]:
        texts = [self._prompt + prefix for prefix in prefixes]
        found = self.token_model.edges(texts, self.decoding)
        return [edges if len(edges) > WIDE else tuple(edges) for edges in found]

    def own_edges(self, prefix: Prefix) -> LogEdges:
        """The model's own edges below a node, before temperature, top-k and top-p."""
        return self.token_model.edges([self._prompt + prefix], Decoding())[0]

    def ends_at(self, prefix: Prefix) -> bool:
        return bool(prefix) and prefix[-1] in self.token_model.ends

    def has_node(self, prefix: Prefix) -> bool:
        known = max(prefix, default=0) < len(self.token_model.tokens)
        return known and not any(token in self.token_model.ends for token in prefix[:-1])

    def afresh(self) -> "LanguageTree":
        tree = copy(self)
        tree.token_model = self.token_model.afresh()
        return tree
