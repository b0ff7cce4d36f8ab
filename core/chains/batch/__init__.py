"""Inference for many rows at once."""
