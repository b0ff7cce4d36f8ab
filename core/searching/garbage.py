"""Keeping Python's garbage collector from walking through a growing search again and again."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_NEVER = 2**31 - 1


@contextmanager
def young_garbage_only() -> Iterator[None]:
    """Within this, the collector looks at each object only once, soon after it is made.

    A search keeps nearly all that it makes, and looking at it again took a third of its time. The
    collector stays on, as a user's tree may leave cycles behind with each call.
    """
    young, older, oldest = gc.get_threshold()
    if older == _NEVER:  # an outer search, or one in another thread, will set it back
        yield
        return
    gc.set_threshold(young, _NEVER, oldest)
    try:
        yield
    finally:
        gc.set_threshold(young, older, oldest)
