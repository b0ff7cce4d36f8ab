"""Records the language model's trees that ship as the sample `next-words`."""

import gzip
import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from core import LanguageTree, search
from core.chains.batch.distribution import most_probable
from core.language.recording import BEST_LEAVES, FILE, LARGEST_TOP_K, WIDEST_BEAM
from core.searching.edges import likeliest
from core.searching.prefixes import Prefix, spell
from core.searching.tree import LogEdges

MODEL = "distilbert/distilgpt2"
PROMPTS = {"I went to the shop and bought": 4, "and they lived happily ever": 6}
MOST_NODES = 5_000


class Watched(LanguageTree):
    """It notes the nodes that are evaluated."""

    def __init__(self, prompt: str, tokens: int) -> None:
        super().__init__(MODEL, prompt, tokens)
        self.read = set[Prefix]()

    def log_edges(self, prefixes: Sequence[Prefix]) -> list[LogEdges]:
        self.read.update(prefixes)
        return super().log_edges(prefixes)


def nodes_of(tree: Watched, *, sampled: bool) -> dict[str, list[tuple[int, float]]]:
    for method in ("greedy", *(f"beam:{width + 1}" for width in range(WIDEST_BEAM))):
        search(tree, method)
    floor = most_probable(tree, BEST_LEAVES, MOST_NODES)[-1].log_g
    level: list[Prefix] = [()] * sampled
    while level:
        tops = (likeliest(edges, LARGEST_TOP_K) for edges in tree.log_edges(level))
        below = [(*node, token) for node, top in zip(level, tops, strict=True) for token in top]
        level = [node for node in below if not tree.is_leaf(node)]

    nodes = {}
    for node in sorted(tree.read):
        [edges], log_g = tree.log_edges([node]), sum(tree.log_path(node))
        needed = max(WIDEST_BEAM, sum(log_g + edge >= floor for edge in edges))
        # A search looks at the next token before it gives the rest up.
        nodes[spell(node)] = [(t, round(edges[t], 6)) for t in likeliest(edges, needed + 2)]
    return nodes


def main() -> None:
    trees: list[dict[str, Any]] = []
    for prompt, tokens in PROMPTS.items():
        nodes = nodes_of(tree := Watched(prompt, tokens), sampled=not trees)
        trees.append({"prompt": prompt, "tokens": tokens, "nodes": nodes})
        print(f"{prompt}: {len(nodes)} nodes")
    used = {token for each in trees for edges in each["nodes"].values() for token, _ in edges}
    used.update(range(WIDEST_BEAM + 2))  # of the tokens that top-k cuts, these come first
    document = {
        "model": MODEL,
        "vocabulary": len(texts := tree.token_model.tokens),
        "ends": sorted(tree.token_model.ends),
        "tokens": {token: texts[token] for token in sorted(used)},
        "trees": trees,
    }
    packed = gzip.compress(json.dumps(document, separators=(",", ":")).encode(), mtime=0)
    (Path(__file__).parents[1] / "sample_data" / FILE).write_bytes(packed)
    print(f"{math.ceil(len(packed) / 1000)} kB")


if __name__ == "__main__":
    main()
