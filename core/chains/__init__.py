"""Chains of scikit-learn classifiers, and the tree that a chain gives to a row.

A link is the classifier of one label. Calling `predict_proba` for every node would be slow, so
`models/` reads the models that it knows from their parameters, `checking.py` checks what was read,
and `compiled.py` holds the result. `chain_tree.py` makes one row's tree of that, and `batch/`
searches many rows at once.
"""
