"""Inference for many rows at once, with numpy and without events.

- On a thin structure, `messages.py` answers all questions exactly, through `elimination.py`.
- The most probable leaf: `exact.py` is the way in. `level_search.py` works with any links. For
  two-valued linear links, `linear.py` chooses among `flip_search.py`, `dominance_search.py` and
  `block_search.py`.
- Marginal probabilities and other losses: `many_leaves.py` is the way in. Under known labels and
  rules, `conditional.py` chooses among reading every leaf, `messages.py` and `particles.py`.
"""
