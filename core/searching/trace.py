"""The record of one search, and its file. docs/trace.schema.json gives the format."""

import json
import math
from dataclasses import MISSING, dataclass, field, fields, is_dataclass
from pathlib import Path
from typing import Any, get_args, get_origin

from core.errors import InputError, check_count, check_version
from core.files import AnyPath, write_whole
from core.searching.budget import Budget, OnStep
from core.searching.events import Event, Finished, Result
from core.searching.excerpt import Excerpt, SomeValues
from core.searching.method import Method, MethodInfo, info_of, run_search
from core.searching.prefixes import Prefix
from core.searching.sketch import Sketch
from core.searching.tree import BaseTree, Outline

FORMAT, VERSION = "pcc-explorer-trace", 2
MAX_BYTES = 200 * 2**20  # in memory, a trace takes some ten times its file's size
MAX_D = 30

_KINDS = {event.kind: event for event in get_args(Event)}
_FLAGS = {"normalised": True, "named_values": False, "named_labels": False, "running_text": False}


@dataclass(frozen=True)
class Trace:
    """Every event of one search, with all that is needed to play it. `record` makes one.

    Attributes
    ----------
    method : str
        The method's name.
    events : tuple
        What happened, in order. Each event has a `kind`, such as "created", "visited" or "pruned",
        and the `prefix` of its node.
    result : Result
        What `search` would have returned.

    Examples
    --------
    >>> import tempfile
    >>> from core import TableTree, record
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     record(TableTree({"": 0.6}), "greedy").save(f"{folder}/run.json")
    ...     Trace.load(f"{folder}/run.json").result.prefix
    (1,)
    """

    method: str
    events: tuple[Event, ...] = field(repr=False)
    tree: Excerpt = field(repr=False)
    d: int | None = field(default=None, repr=False)
    """The depth of the heuristics that its picture shows, if the method has no depth of its own."""
    info: MethodInfo | None = field(default=None, repr=False)
    """None in a file that only names its method, as those of format 1 do."""

    @property
    def result(self) -> Result:
        """What the search found."""
        last = self.events[-1]
        assert isinstance(last, Finished)
        return last.result

    def save(self, path: AnyPath) -> None:
        """Write the trace to `path` as JSON. The file appears whole or not at all."""
        write_whole(path, self.dumps())

    def dumps(self) -> str:
        """The JSON text that `save` writes."""
        tree = self.tree
        document = {
            "format": FORMAT,
            "version": VERSION,
            "method": self.method,
            "info": self.info,
            "d": self.d,
            "events": [{"kind": event.kind, **to_json(event)} for event in self.events],
            "tree": {
                **{name: getattr(tree.outline, name) for name in ("names", "order", *_FLAGS)},
                "conditions": tree.outline.conditions,
                "opening": tree.outline.opening,
                "values": tree.values,
                "sketch": tree.outline.sketch,
                "edges": to_json(tuple(tree.edges.items())),
                "single_edges": to_json(tuple(tree.single_edges.items())),
                "early_leaves": sorted(tree.early_leaves),
                "optimum": tree.optimum,
                "impossible": sorted(tree.impossible),
            },
        }
        return json.dumps(
            document, allow_nan=False, default=lambda v: to_json(v) if is_dataclass(v) else str(v)
        )

    @classmethod
    def load(cls, path: AnyPath, *, max_bytes: int = MAX_BYTES) -> "Trace":
        """Read the trace that `save` wrote to `path`. Events of unknown kinds are skipped.

        A file of more than `max_bytes` is refused, as it would take about ten times that in memory.
        """
        try:
            if (size := Path(path).stat().st_size) > check_count("max_bytes", max_bytes, 1):
                raise InputError(
                    f"{path} has {size:,} bytes, and the limit for a trace is {max_bytes:,}. "
                    "Record it with a smaller max_nodes, or give Trace.load a larger max_bytes."
                )
            content = Path(path).read_bytes()
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error
        return cls.loads(content, str(path))

    @classmethod
    def loads(cls, content: bytes, name: str) -> "Trace":
        """The reverse of `dumps`. Error messages call the text by this `name`."""
        try:
            document = json.loads(content, parse_constant=_no_number)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{name} is not JSON: {error}.") from error
        if not isinstance(document, dict) or document.get("format") != FORMAT:
            raise InputError(f"{name} is not a PCC Explorer trace.")
        check_version(f"{name} has trace", document.get("version"), VERSION)
        try:
            known = [event for event in document["events"] if event["kind"] in _KINDS]
            events = tuple(from_json(_KINDS[event["kind"]], event) for event in known)
            if not events or not isinstance(events[-1], Finished):
                raise InputError("it must end with a `finished` event")
            if events[-1].result.log_probability > 1e-6:
                raise InputError("its answer's probability is above 1")
            if (d := from_json(int | None, document.get("d"))) not in (None, *range(MAX_D + 1)):
                raise InputError(f"its depth d must be from 0 to {MAX_D}")
            info = document.get("info") and from_json(MethodInfo, document["info"])
            tree = _excerpt(from_json(dict, document["tree"]))
            return cls(from_json(str, document["method"]), events, tree, d, info or None)
        except KeyError as error:
            raise InputError(f"{name} is damaged: the field {error} is missing.") from error
        except (TypeError, ValueError, OverflowError) as error:
            raise InputError(f"{name} is damaged: {error}.") from error


def record_search(
    tree: BaseTree, method: Method, budget: Budget, seed: int = 0, on_step: OnStep | None = None
) -> Trace:
    """`run_search`, keeping its events and what it read of the tree."""
    events: list[Event] = []
    _, run = run_search(tree, method, budget, seed, events.append, on_step)
    excerpt = Excerpt.of(run.tree, (event.prefix for event in events))
    return Trace(method.name, tuple(events), excerpt, info=info_of(method))


def _no_number(text: str) -> float:
    raise ValueError(f"{text} is not a number")


def _excerpt(tree: dict[str, Any]) -> Excerpt:
    def read(key: str, kind: Any) -> Any:
        return from_json(tuple[kind, ...], tree.get(key, []))

    def values(level: Any) -> Any:
        if not isinstance(level, dict):
            return from_json(list, level)
        names = from_json(dict, level.get("names", {})).items()
        return SomeValues(from_json(int, level["length"]), {int(at): name for at, name in names})

    early, optimum = set(read("early_leaves", Prefix)), tree.get("optimum")
    flags = {name: from_json(bool, tree.get(name, default)) for name, default in _FLAGS.items()}
    flags["conditions"] = read("conditions", str)
    flags["opening"] = from_json(str, tree.get("opening", ""))
    levels = list(map(values, from_json(list, tree["values"])))
    if sketch := from_json(dict | None, tree.get("sketch")):
        flags["sketch"] = Sketch(
            sketch["width"], sketch["height"], sketch["marks"], sketch.get("ground", ())
        )
    return Excerpt(
        Outline(levels, read("names", str), read("order", int), ends_early=bool(early), **flags),
        {from_json(Prefix, p): from_json(tuple[float, ...], e) for p, e in read("edges", list)},
        early,
        {from_json(Prefix, p): from_json(float, e) for p, e in read("single_edges", list)},
        None if optimum is None else from_json(Prefix, optimum),
        frozenset(read("impossible", Prefix)),
    )


def to_json(value: Any) -> Any:
    """An event or a result as plain data. JSON has no -inf, so log 0 is written as null."""
    if is_dataclass(value):
        return {part.name: to_json(getattr(value, part.name)) for part in fields(value)}
    if isinstance(value, tuple):
        return [to_json(item) for item in value]
    return None if value == -math.inf else value


def from_json(kind: Any, value: Any) -> Any:
    """The reverse of `to_json`, checked against the annotated type `kind`."""
    if isinstance(kind, type) and is_dataclass(kind):
        given = (
            f for f in fields(kind) if f.name in from_json(dict, value) or f.default is MISSING
        )
        return kind(**{part.name: from_json(part.type, value[part.name]) for part in given})
    if get_origin(kind) is tuple:
        return tuple(from_json(get_args(kind)[0], item) for item in from_json(list, value))
    if kind is float:
        return -math.inf if value is None else float(from_json(int | float, value))
    if kind is not Any and not isinstance(value, kind):
        raise TypeError(f"{value!r:.40} stands where {getattr(kind, '__name__', kind)} belongs")
    return value
