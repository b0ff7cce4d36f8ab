"""The player's scripts and style sheets, for a host page to inline or a site to copy."""

from functools import cache
from importlib.resources import files


def script(host: str) -> str:
    """A module of `hosts/` with all that it imports, as `make player` has bundled it."""
    return _read(f"built/{host}.js")


def style(host: str) -> str:
    """A style sheet of `hosts/` with all that it imports, as `make player` has bundled it."""
    return _read(f"built/{host}.css")


def sheet(name: str) -> str:
    """One style sheet as it is written. The exported figures take their look from these."""
    return _read(f"{name}.css")


def deck_script() -> str:
    """The lines that a deck of slides needs, as they are written, since people read them."""
    return _read("deck.js")


def licences() -> str:
    """The licences of the libraries in the bundles."""
    return _read("built/licences.txt")


@cache
def _read(name: str) -> str:
    return (files("explorer.player") / name).read_text(encoding="utf-8")
