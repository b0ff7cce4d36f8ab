"""Known labels and rules, and the edges of a tree that they bar. Standard library only.

`language.py` parses a rule into a condition of `conditions.py`, with the names of `vocabulary.py`.
`mask.py` then finds the edges below which no label set meets them all.
"""
