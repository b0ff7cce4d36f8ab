"""Beam search through a `LanguageTree` against `generate`, and how often the optimum is missed.

It needs the extra `[language]`. Name models as arguments, or it takes the usual two.
"""

import statistics
import sys
from functools import partial

from benchmarks.prediction import race
from core import LanguageTree, search
from core.annotation.optimum import Optimum
from core.language.model import load
from core.language.tree import DEFAULT_MODEL

MODELS = "distilbert/distilgpt2", DEFAULT_MODEL
METHODS = "greedy", "beam:2", "beam:3", "beam:5"
TOKENS, MOST_NODES = 4, 5_000
PROMPTS = (
    "I went to the shop and bought",
    "Once upon a time",
    "The best thing about summer is",
    "She opened the door and",
    "The capital of Australia is",
    "My favourite food is",
    "Thank you for",
    "The weather tomorrow will be",
    "He could not believe",
    "Scientists have discovered",
    "To make a cup of tea,",
    "The meeting has been",
    "In the middle of the night,",
    "The dog ran into",
    "I am sorry to",
    "The main problem with",
    "After the game, the coach",
    "When I was a child, I",
    "Please do not hesitate",
    "The train to London",
)


def speed(model: str, width: int, tokens: int) -> None:
    loaded = load(model)
    given = loaded.tokenizer(PROMPTS[0], return_tensors="pt")
    options = {"num_beams": width, "max_new_tokens": tokens, "length_penalty": 0.0}
    ours, theirs = race(
        lambda: search(LanguageTree(model, PROMPTS[0], tokens), f"beam:{width}"),
        partial(loaded.network.generate, **given, **options, do_sample=False, pad_token_id=0),
    )
    print(
        f"beam:{width}, {tokens:2} tokens: {ours:5.0f} ms over {theirs:5.0f} = "
        f"{ours / theirs:.2f} (target 1.5)"
    )


def misses(model: str) -> None:
    missed, nodes = dict.fromkeys(METHODS, 0), []
    for prompt in PROMPTS:
        tree = LanguageTree(model, prompt, TOKENS)
        best = search(tree, "uniform-cost", max_nodes=MOST_NODES)
        if not best.proven_optimal:
            raise SystemExit(f"{MOST_NODES:,} nodes did not settle {prompt!r}.")
        lost = [name for name in METHODS if not Optimum.of(best).reached_by(search(tree, name))]
        missed |= {name: missed[name] + 1 for name in lost}
        nodes.append(best.nodes)
        print(
            f"{prompt}|{''.join(best.labels)!r}: {best.nodes} nodes; missed by {lost}", flush=True
        )
    print(f"Of {len(PROMPTS)} prompts, the optimum is missed on:", missed)
    print(f"Nodes for the proof: median {statistics.median(nodes):g}, at most {max(nodes)}")
    print(f"Within the app's budget: {sum(n <= LanguageTree.budget.nodes for n in nodes)}")


def main() -> None:
    for model in sys.argv[1:] or MODELS:
        print(model)
        for width, tokens in ((3, 4), (5, 4), (3, 20), (10, 20)):
            speed(model, width, tokens)
        misses(model)


if __name__ == "__main__":
    main()
