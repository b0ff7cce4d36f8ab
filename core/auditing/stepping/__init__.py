"""One run of a heuristic at one node, step by step. `explanation.py` is the way in."""
