"""Estimates of the best product below a node: bounds, formulas and tempting mistakes."""
