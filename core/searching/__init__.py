"""Probability trees, and the methods that search them.

A node is named by its prefix, the values chosen on the way to it. Its g is the product of the edges
down to it, h is a heuristic's estimate of the best product below it, and e is g · h. All three are
kept as logarithms. An evaluation is one request for the edges below a node.

Start with `tree.py`, `method.py` and `run.py`. A run hands its work on: `explored.py` creates the
nodes, `estimates.py` gives them their h, `queue.py` orders them in a `heap.py`, and `budget.py` and
`cache.py` count. `completion.py` and `prefetching.py` are extras that are built on a run, and
`garbage.py` and `packed_edges.py` keep a large one quick and small.
"""
