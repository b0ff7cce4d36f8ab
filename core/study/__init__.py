"""From a choice of data and model to trees, and measurements of the searches on them."""
