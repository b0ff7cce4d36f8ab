"""A language model as a tree. Only `model` and `network` need the extra `[language]`."""
