"""The flags that follow from what the kinds of source declare, and the source that they spell."""

import argparse
from collections.abc import Iterable
from typing import Any

from core.errors import InputError
from core.sources.finding import all_kinds, source_named
from core.sources.kinds.data_set import DataSource
from core.sources.names import SAVED_BASE
from core.sources.parameters import Parameter, parse
from core.sources.source import Source
from explorer.cli.flags import Flag, Group, spelt

_METAVARS = {int: "N", float: "X", str: "TEXT"}


def flag_of(parameter: Parameter) -> Flag:
    """It holds text, because two kinds may read a parameter of one name in different ways."""
    control = parameter.control
    about = control.about[0].lower() + control.about[1:].removesuffix(".")
    if control.typed:
        about += f": {control.typed}"
    if parameter.default not in (None, ""):
        about += f" (default: {parameter.default})"
    about = about.replace("%", "%%").replace("’", "'")  # for argparse, and for plain terminals
    if parameter.kind is bool:
        return Flag(spelt(parameter.name), "0|1", about, nargs="?", const="1")
    return Flag(spelt(parameter.name), _METAVARS[parameter.kind], about)


def data_flags(*names: str) -> list[Flag]:
    """For a command that takes only data sets."""
    return [flag_of(DataSource.parameters()[name]) for name in names]


def source_groups(kinds: Iterable[type[Source]]) -> list[Group]:
    """Each parameter once, under a heading that says which sources take it."""
    parameters: dict[str, Parameter] = {}
    takers: dict[str, list[str]] = {}
    for kind in kinds:
        for name, parameter in kind.parameters().items():
            parameters.setdefault(name, parameter)
            takers.setdefault(name, []).extend(kind.called())
    flags: dict[str, list[Flag]] = {}
    for name, parameter in parameters.items():
        whom = "any SOURCE" if name in Source.parameters() else " or ".join(takers[name])
        flags.setdefault(f"for {whom}", []).append(flag_of(parameter))
    return [Group(title, its_flags) for title, its_flags in flags.items()]


def source_of(arguments: argparse.Namespace) -> Source:
    """SOURCE with its parameters. It refuses a flag that only other sources take."""
    source = source_named(arguments.source)
    source = source.changed(**given_values(arguments, source.parameters().values()))
    called = source.name
    if arguments.chain is not None and isinstance(source, DataSource):
        if "base" in arguments.changed:
            raise InputError("--base does not apply: the chain of --chain is fitted already.")
        source = source.changed(base=SAVED_BASE)
        called = "the chain of --chain, which is fitted already"
    of_any_source = {name for kind in all_kinds() for name in (*kind.parameters(), *kind.inputs)}
    for key in arguments.changed:
        if key in of_any_source and key not in source.takes():
            raise InputError(f"{spelt(key)} does not apply to {called}.")
    return source


def given_values(arguments: argparse.Namespace, parameters: Iterable[Parameter]) -> dict[str, Any]:
    values = {}
    for parameter in parameters:
        if parameter.name in arguments.changed:
            try:
                values[parameter.name] = parse(getattr(arguments, parameter.name), parameter.kind)
            except InputError as error:
                raise InputError(f"{spelt(parameter.name)} cannot be read. {error}") from error
    return values
