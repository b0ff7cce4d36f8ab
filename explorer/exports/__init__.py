"""A search as a file: a figure, an animation, a page, a table or a trace."""
