"""The player's script and style sheet, for a host page to inline."""

from functools import cache
from importlib.resources import files

_SHEETS = (
    "palette",
    "player",
    "tree/tree",
    "tree/stage",
    "tabs/panel",
    "row",
    "teaching",
    "course/course",
)


def script(host: str) -> str:
    """A module of `hosts/` with all that it imports, as `make player` has bundled it."""
    return _read(f"built/{host}.js")


def style(*sheets: str) -> str:
    """By default, all of them."""
    return "\n".join(_read(f"{name}.css") for name in sheets or _SHEETS)


@cache
def _read(name: str) -> str:
    return (files("explorer.player") / name).read_text(encoding="utf-8")
