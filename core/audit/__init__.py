"""Heuristics that users bring, which nothing guarantees to be admissible."""
