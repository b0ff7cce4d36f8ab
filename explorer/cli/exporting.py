"""The flags with which `search` and `audit` save a search."""

import argparse

from core.errors import InputError, check_choice
from explorer.cli.flags import spelt
from explorer.cli.outputs import checked_out
from explorer.exports.exportable import FIGURE_LAYOUTS, Exportable
from explorer.exports.formats import check_request, format_of, save

LOOK = ("step", "node", "layout", "hide")


def check_export(arguments: argparse.Namespace) -> None:
    """Refuses a flag for the look of a file that has no such look, before any work is done."""
    checked_out(arguments)
    kind = format_of(arguments.out)
    check_choice("--layout", arguments.layout, FIGURE_LAYOUTS)
    for key in ("hide", "layout"):
        if key in arguments.changed and not kind.draws:
            raise InputError(f"{spelt(key)} does not apply: {arguments.out} will not be a picture.")
    for key in ("step", "costs"):
        if kind.whole and key in arguments.changed:
            raise InputError(f"{spelt(key)} does not apply: {kind.whole}.")
    check_request(arguments.out, arguments.step, arguments.node)


def export(search: Exportable, arguments: argparse.Namespace) -> None:
    hide = ",".join(arguments.hide) or None
    save(search.laid_out(arguments.layout), arguments.out, arguments.step, hide, arguments.node)
