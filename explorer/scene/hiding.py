"""The parts of a picture that can be left out, and their names."""

from collections.abc import Iterable

from core.errors import InputError
from explorer.scene.types import Scene

Hidden = frozenset[str]
"""The keys of a node's numbers, and any of "edges", "title", "legend" and "sentence"."""

NOTHING: Hidden = frozenset()


def hidden_in(scene: Scene, names: str | Iterable[str]) -> Hidden:
    """The parts that a user has named, in a list or in one text with commas between them."""
    if isinstance(names, str):
        names = names.replace(",", " ").split()
    if not isinstance(names, Iterable):
        raise InputError(f'hide is a list of names such as ["e", "title"], not {names!r:.60}.')
    numbers = [*(key for pane in scene["panes"] for key, _, _ in pane["cells"]), "edges"]
    parts = {key: [key] for key in numbers}
    parts.update(numbers=numbers, title=["title"], legend=["legend"], sentence=["sentence"])
    hidden = set[str]()
    for name in names:
        if not isinstance(name, str) or name not in parts:
            raise InputError(
                f"This picture has no {name!r:.60} to hide. It can hide {', '.join(parts)}."
            )
        hidden.update(parts[name])
    return frozenset(hidden)
