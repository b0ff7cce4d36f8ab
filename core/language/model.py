"""A causal model of `transformers`: loading it, and reading its tokens."""

import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch
import transformers
from transformers.convert_slow_tokenizer import bytes_to_unicode

from core.errors import InputError
from core.language.checking import check_network
from core.language.decoding import Decoding
from core.language.network import Network
from core.language.tree import TokenModel
from core.searching.prefixes import Prefix
from core.searching.tree import LogEdges

_BYTE_OF = {character: byte for byte, character in bytes_to_unicode().items()}


@dataclass(frozen=True)
class Loaded:
    name: str
    network: Any
    tokenizer: Any
    tokens: list[str]
    ends: frozenset[int]


class LanguageModel(TokenModel):
    """A loaded language model. Several may share its weights, but each has its own cache."""

    def __init__(self, loaded: Loaded) -> None:
        self.name = loaded.name
        self.tokens = loaded.tokens
        self.ends = loaded.ends
        self._loaded = loaded
        self._network = Network(loaded.network)
        self._lock = threading.Lock()

    def read(self, prompt: str, room: int) -> Prefix:
        tokenizer = self._loaded.tokenizer
        config = self._loaded.network.config.get_text_config()
        ids = tokenizer(prompt, verbose=False)["input_ids"] or [tokenizer.bos_token_id]
        if ids == [None]:
            raise InputError(f"{self.name} has no token to start from, so it needs a prompt.")
        if beyond := [token for token in ids if token >= len(self.tokens)]:
            raise InputError(
                f"The prompt has the token {tokenizer.decode(beyond[:1])!r:.40}, which the "
                f"tokenizer of {self.name} knows, but the model itself does not."
            )
        most = getattr(config, "max_position_embeddings", None)
        if most and len(ids) + room - 1 > most:
            raise InputError(
                f"{self.name} reads up to {most:,} tokens. The prompt has {len(ids):,}, and "
                f"{room:,} are to follow it."
            )
        return tuple(ids)

    def edges(self, texts: Sequence[Prefix], decoding: Decoding) -> list[LogEdges]:
        with self._lock:  # the app's visitors share one
            return list(map(decoding.edges, self._network.logits(texts)))

    def afresh(self) -> "LanguageModel":
        return LanguageModel(self._loaded)


def load(name: str) -> Loaded:
    """Load a model by name or folder. The last one is kept until a file in its folder changes."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        changed_at = max((path.stat().st_mtime_ns for path in folder.iterdir()), default=0)
        return _load(folder.resolve().name, str(folder.resolve()), changed_at)
    if not re.fullmatch(r"(\w[\w.-]*/)?\w[\w.-]*", name):
        raise InputError(f"There is no folder {name}, and that is no model’s name either.")
    return _load(name, name, changed_at=0)


@lru_cache(1)
def _load(name: str, source: str, changed_at: int) -> Loaded:
    """`changed_at` makes a folder that has changed miss the cache. It is 0 for a model's name."""
    try:
        config = transformers.AutoConfig.from_pretrained(source, trust_remote_code=False)
        _check_causal(name, config)
        tokenizer = transformers.AutoTokenizer.from_pretrained(source, trust_remote_code=False)
        # Half precision is slow on most processors, and right to only two or three digits.
        network, report = transformers.AutoModelForCausalLM.from_pretrained(
            source, dtype=torch.float32, trust_remote_code=False, output_loading_info=True
        )
    except InputError:
        raise
    except Exception as error:  # the hub, the weights and the tokenizer each raise their own
        hint = ""
        if not changed_at:
            hint = " A model that is named is downloaded once, which needs the network."
        why = " ".join(str(error).split())
        raise InputError(f"Cannot load the model {name}.{hint} The cause: {why:.300}") from error
    if missing := report["missing_keys"]:  # they would be drawn at random
        raise InputError(f"{name} lacks weights that a language model needs: {min(missing)}.")
    if len(tokenizer) <= len(set(tokenizer.all_special_ids)):
        raise InputError(f"{name} has no tokenizer. Save that in the model’s folder too.")
    ends = network.generation_config.eos_token_id
    if ends is None:
        ends = [tokenizer.eos_token_id]
    elif not isinstance(ends, list):
        ends = [ends]
    tokens = _token_texts(tokenizer, config.get_text_config().vocab_size)
    check_network(name, network, len(tokens))
    return Loaded(name, network, tokenizer, tokens, frozenset(ends))


def _check_causal(name: str, config: Any) -> None:
    both_ways = type(config) in transformers.MODEL_FOR_MASKED_LM_MAPPING
    if (
        type(config) not in transformers.MODEL_FOR_CAUSAL_LM_MAPPING
        or config.is_encoder_decoder
        or (both_ways and not getattr(config, "is_decoder", False))
    ):
        raise InputError(
            f"{name} is a model of the kind {config.model_type}, which does not continue a text "
            "from left to right. Name a causal model."
        )


def _token_texts(tokenizer: Any, count: int) -> list[str]:
    """Each token's text. One that is only part of a character is written as bytes: \\xe2\\x80."""
    # Each follows another token, as some tokenizers drop the space that a text begins with.
    lead = tokenizer("a", add_special_tokens=False)["input_ids"]
    pairs = [lead, *([*lead, token] for token in range(min(count, len(tokenizer))))]
    first, *decoded = tokenizer.batch_decode(pairs, clean_up_tokenization_spaces=False)
    texts = [text.removeprefix(first) for text in decoded]
    for token, text in enumerate(texts):
        if "\ufffd" not in text:
            continue
        spelt = tokenizer.convert_ids_to_tokens(token)
        if byte := re.fullmatch("<0x([0-9A-F]{2})>", spelt):
            texts[token] = f"\\x{byte[1].lower()}"
        elif set(spelt) <= _BYTE_OF.keys():
            as_bytes = bytes(_BYTE_OF[character] for character in spelt)
            texts[token] = as_bytes.decode(errors="backslashreplace")
    # A model may have more outputs than its tokenizer has tokens.
    return [*texts, *(f"<unused {token}>" for token in range(len(texts), count))]
