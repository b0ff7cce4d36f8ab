"""Heuristics: estimates of h*, the largest product of edges from a node to a leaf.

A bound is a built-in heuristic that is never below h*, so that A* finds the optimum with it.
`bounds.py` has h_nl and h_l, `departures.py` h_flip, `box.py` h_box, and `auto.py` h_auto.
"""
