"""A heuristic held against the exact h*; hunting for its failures, and shrinking one."""
