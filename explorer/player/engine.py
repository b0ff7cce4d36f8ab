"""Runs a bundle of ours in Python, so that what it does need not be written twice."""

from typing import Any

from explorer.player import assets


def run(host: str, **arguments: object) -> Any:
    """Calls the `main` of a module in `hosts/`. The arguments and the result pass as JSON."""
    import dukpy  # imported late, or every start would wait for it

    return dukpy.evaljs(f"{assets.script(host)}\n;main(dukpy)", **arguments)
