"""A file per page. Pages arrange; they never compute."""
