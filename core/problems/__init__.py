"""From a choice of data, model, noise and seed to a fitted chain and its rows."""
