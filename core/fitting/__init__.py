"""Fitting chains to data sets: base models, protocols, the split, and the cache of fits."""
