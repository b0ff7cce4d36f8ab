"""From a trace to all the numbers that its picture shows. `annotate.py` is the way in.

`replay.py` regroups the events by step, `selection.py` chooses the nodes to draw, `columns.py`
works out their heuristics, and `optimum.py` finds the best leaf to judge the answer by.
"""
