"""Answers for new rows: saved chains, the reading of such rows, and tables of predictions."""
