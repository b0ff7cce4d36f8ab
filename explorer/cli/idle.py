"""Flags that can do nothing beside the others. None of them may pass in silence.

One is refused, unless release 1.0.0 let it pass or it is plainly harmless. It then gets a warning,
so that scripts keep working.
"""

import argparse
import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from core.data.random_tree import RANDOM_TREE
from core.data.samples import LANGUAGE_MODEL, NEXT_WORDS, SAMPLES, TEXT_SOURCES
from core.errors import InputError
from core.searching.tree_text import OWN_TREE
from core.sources.problem import PROMPTING, Setup
from explorer.cli.arguments import PROGRAM
from explorer.cli.flags import spelt
from explorer.exports.formats import format_of
from explorer.scene.notation import listed

_NEWER_READING = "text", "blank_means_no", "on", "role", "tag_separator", "header", "encoding"
_FITTING = "order", "structure", "noise"
_FOLDS = "protocol", "fold"


class _Idle(NamedTuple):
    """Why these flags, by their keys, do nothing in this command line."""

    why: str
    refused: Sequence[str] = ()
    warned: Sequence[str] = ()


def idle_flags(arguments: argparse.Namespace) -> list[str]:
    """Raises `InputError` for a flag that is refused, and returns the warnings for the others."""
    warnings = [
        f"{spelt(key)} was given more than once, and only the last one counts."
        for key in arguments.repeated
    ]
    given = list(arguments.changed)
    for why, refused, warned in _idle(arguments):
        if found := [key for key in given if key in refused]:
            raise InputError(_sentence(found, why))
        if found := [key for key in given if key in warned]:
            warnings.append(_sentence(found, why))
            given = [key for key in given if key not in found]
    return warnings


def warn(warning: str) -> None:
    print(f"{PROGRAM}: warning: {warning}", file=sys.stderr)


def _sentence(keys: list[str], why: str) -> str:
    flags = listed(list(map(spelt, keys)), len(keys))
    return f"{flags} {'do' if keys[1:] else 'does'} not apply: {why}."


def _idle(arguments: argparse.Namespace) -> Iterator[_Idle]:
    match arguments.command:
        case None if arguments.data is None:
            yield _Idle("there is no --data to read", ["labels", *_NEWER_READING])
        case "search":
            yield from _for_source(arguments)
            yield from _for_export(arguments.out)
        case "audit":
            yield from _for_source(arguments)
            if arguments.row is not None:
                yield _Idle("--row stands in place of --rows", ["rows"])
        case "predict" if arguments.chain is not None:
            refused = "base", "seed", "blank_means_no", "on", "role", "tag_separator", *_FITTING
            yield _Idle("the chain of --chain is fitted already", refused)
        case "study":
            if arguments.scheduler:
                yield _Idle("--scheduler stands in place of --jobs", ["jobs"])
            if set(arguments.sources) <= set(SAMPLES):
                yield _Idle("every SOURCE is a sample, not a file", _NEWER_READING, ["labels"])


def _for_source(arguments: argparse.Namespace) -> Iterator[_Idle]:
    source, saved = arguments.source, arguments.chain is not None
    if saved:
        yield _Idle("--chain stands in place of --base", ["base"])
    if not Setup(source).has_rows:
        if arguments.row:
            yield _Idle(f"{source} is a single tree, which has only row 0", ["row"])
        warned = "row", "rows", "bits", "labels", "base", "chain", *_FITTING
        why = f"{source} is a single tree, with no rows of data and no chain to fit"
        yield _Idle(why, [*_NEWER_READING, *_FOLDS], warned)
    elif saved:
        yield _Idle("the chain of --chain is fitted already", _FOLDS, _FITTING)
    if source != OWN_TREE:
        yield _Idle(f"the SOURCE is not {OWN_TREE}", warned=["tree"])
    if source != LANGUAGE_MODEL:
        why = f"it names a language model, for the SOURCE {LANGUAGE_MODEL}. A classifier is --base"
        yield _Idle(why, ["model"])
    if source in TEXT_SOURCES:
        yield _Idle("rules are about labels, and a text has none", ["rule"])
    else:
        yield _Idle(f"the SOURCE is neither {LANGUAGE_MODEL} nor {NEXT_WORDS}", PROMPTING)


def check_seed(arguments: argparse.Namespace, drew: bool) -> None:
    """Warns of a seed that decided neither the tree nor, as `drew` says, anything after that."""
    has_rows = Setup(arguments.source).has_rows
    made_the_tree = arguments.chain is None if has_rows else arguments.source == RANDOM_TREE
    if "seed" in arguments.changed and not (made_the_tree or drew):
        warn(_sentence(["seed"], "nothing is drawn at random here"))


def _for_export(out: str | None) -> Iterator[_Idle]:
    if out is None:
        yield _Idle("without --out, nothing is saved", ["step", "costs", "bits", "hide"])
    elif not (kind := format_of(out)).draws:
        yield _Idle(f"{out} will not be a picture, so it has nothing to hide", ["hide"])
        if kind.whole:
            yield _Idle(kind.whole, warned=["step", "costs"])
