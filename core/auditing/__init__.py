"""Checking a heuristic against the true h*, finding trees where it fails, and shrinking those."""
