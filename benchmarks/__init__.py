"""Measurements of speed. They print ratios; no test depends on a time."""
