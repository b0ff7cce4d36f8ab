"""The player's script and style sheet, for a host page to inline."""

from functools import cache
from importlib.resources import files

_SHEETS = ("player.css", "tree/stage.css", "tree/tree.css", "tabs/panel.css", "teaching.css")


def script(host: str) -> str:
    """A module of `hosts/` with all that it imports, as `make player` has bundled it."""
    return _read(f"built/{host}.js")


def style() -> str:
    return "\n".join(map(_read, _SHEETS))


@cache
def _read(name: str) -> str:
    return (files("explorer.player") / name).read_text(encoding="utf-8")
