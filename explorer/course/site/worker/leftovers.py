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
    recursion_limit = sys.getrecursionlimit()
    namespaces = [vars(module) for module in list(sys.modules.values()) if inspect.ismodule(module)]
    saved = [(namespace, dict(namespace)) for namespace in (sys.modules, *namespaces)]
    classes = {
        thing: dict(vars(thing))
        for namespace in namespaces
        if namespace.get("__name__", "").startswith(_OURS)
        for thing in namespace.values()
        if isinstance(thing, type) and thing.__module__.startswith(_OURS)
    }
    random.seed(0)
    try:
        yield
    finally:
        # The modules first, and with no call of a built-in: those may have been replaced too.
        for namespace, before in saved:
            namespace.update(before)
            for name in namespace.keys() - before.keys():
                del namespace[name]
        sys.setrecursionlimit(recursion_limit)
        sys.settrace(None)
        for our_class, members in classes.items():
            _restore(our_class, members)


def _restore(our_class: type, members: dict[str, object]) -> None:
    for name in vars(our_class).keys() - members.keys():
        delattr(our_class, name)
    for name, member in members.items():
        if name not in vars(our_class) or vars(our_class)[name] is not member:
            setattr(our_class, name, member)
