"""Probability trees, and the methods that search them."""
