"""The controls and caches that pages share."""
