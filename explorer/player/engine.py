"""Runs a bundle of ours in Python, so that what it does need not be written twice."""

from typing import Any

import dukpy

from explorer.player import assets


def run(host: str, **arguments: object) -> Any:
    """Calls the `main` of a module in `hosts/`. The arguments and the result pass as JSON."""
    return dukpy.evaljs(f"{assets.script(host)}\n;main(dukpy)", **arguments)
