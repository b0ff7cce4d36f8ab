"""Chains of scikit-learn classifiers, and the tree that one gives to a row."""
