"""The models that are read from their parameters, with one file for each kind.

Such a file has a `KnownModel`, which recognises a fitted model; a `ScoredLink`, which computes its
edges; and a `ScoreRanges`, which bounds them for h_box. `base.py` defines the three. To add a kind,
write its file and add it to `KINDS` in `recognition.py`.
"""
