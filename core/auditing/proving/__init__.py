"""Proving that a heuristic is admissible on every small tree, or finding a tree where it is not."""
