"""Measurements of the searches over rows, and the paper's experiments."""
