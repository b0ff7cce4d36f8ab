"""Known labels and rules, and the edges that they bar. Standard library only."""
