"""A file for each kind of source. To add a kind, add a file: nothing else lists them."""
