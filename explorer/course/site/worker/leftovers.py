"""Starting Python again takes seconds, so each run tidies up after itself instead."""

import inspect
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_OURS = ("core", "explorer")


@contextmanager
def tidied_afterwards() -> Iterator[None]:
    """Undoes what was assigned in any module or in a class of ours, and forgets new modules."""
    modules, depth = dict(sys.modules), sys.getrecursionlimit()
    spaces = [vars(module) for module in modules.values() if inspect.ismodule(module)]
    saved = [(space, dict(space)) for space in (sys.modules, *spaces)]
    classes = {
        thing: dict(vars(thing))
        for space in spaces
        if space.get("__name__", "").startswith(_OURS)
        for thing in space.values()
        if isinstance(thing, type) and thing.__module__.startswith(_OURS)
    }
    random.seed(0)
    try:
        yield
    finally:
        # The modules first, and with no call of a built-in: those may have been replaced too.
        for space, before in saved:
            space.update(before)
            for name in space.keys() - before.keys():
                del space[name]
        sys.setrecursionlimit(depth)
        sys.settrace(None)
        for kind, members in classes.items():
            for name in vars(kind).keys() - members.keys():
                delattr(kind, name)
            for name, member in members.items():
                if name not in vars(kind) or vars(kind)[name] is not member:
                    setattr(kind, name, member)
