"""What opens the files of older releases, and nothing else.

`old_names.py` lets a pickle find the classes that it names. It is loaded with `core`, so it and
this file need only the standard library.
"""
