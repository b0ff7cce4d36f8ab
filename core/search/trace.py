"""The events of a search, its result, and their recording as a file."""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass, field, fields, is_dataclass
from pathlib import Path
from typing import Any, ClassVar, get_args, get_origin

from core.errors import InputError, check_count, check_version
from core.files import AnyPath, write_whole
from core.search.excerpt import Excerpt
from core.search.tree import LogEdges, Prefix

FORMAT = "pcc-explorer-trace"
VERSION = 1
# As for an upload. In memory a trace takes some ten times its file's size.
MAX_BYTES = 200 * 2**20
MAX_D = 30


@dataclass(frozen=True, slots=True)
class Result:
    """What a search found, and what it cost.

    `prefix` is the leaf in chain order; `labels` is the same leaf in the data's own column order
    and values. No leaf is more probable than `upper_bound`. `exhausted_budget` is "nodes" or
    "evaluations" when that budget cut the search short.
    """

    prefix: Prefix
    labels: tuple[Any, ...]
    probability: float
    log_probability: float
    nodes: int
    evaluations: int
    proven_optimal: bool
    upper_bound: float
    exhausted_budget: str | None


@dataclass(frozen=True, slots=True)
class Edge:
    """The edge that leads to the node `prefix`."""

    prefix: Prefix
    log_probability: float


@dataclass(frozen=True, slots=True)
class Created:
    kind: ClassVar[str] = "created"
    prefix: Prefix
    log_g: float
    log_h: float


@dataclass(frozen=True, slots=True)
class Visited:
    """`reason` is "chosen" by the method, or says why a path is being completed greedily:
    it was a "dead-end", or the "budget" is spent."""

    kind: ClassVar[str] = "visited"
    prefix: Prefix
    log_g: float
    log_h: float
    reason: str


@dataclass(frozen=True, slots=True)
class Estimated:
    """A heuristic's value. `edges` multiply to it; a user's heuristic names none."""

    kind: ClassVar[str] = "estimated"
    prefix: Prefix
    log_h: float
    edges: tuple[Edge, ...]
    evaluated: tuple[Prefix, ...]
    reused: tuple[Prefix, ...]


@dataclass(frozen=True, slots=True)
class Pruned:
    """`reason` is the rule that dropped the node, such as "greedy", "beam" or "epsilon"."""

    kind: ClassVar[str] = "pruned"
    prefix: Prefix
    reason: str


@dataclass(frozen=True, slots=True)
class Sampled:
    kind: ClassVar[str] = "sampled"
    prefix: Prefix
    log_g: float


@dataclass(frozen=True, slots=True)
class Finished:
    kind: ClassVar[str] = "finished"
    prefix: Prefix
    result: Result


Event = Created | Visited | Estimated | Pruned | Sampled | Finished
Hook = Callable[[Event], object]

_KINDS = {event.kind: event for event in get_args(Event)}


@dataclass(frozen=True)
class Trace:
    """Every event of one search, in order. `record` makes one."""

    method: str
    events: tuple[Event, ...] = field(repr=False)
    tree: Excerpt = field(repr=False)
    d: int | None = field(default=None, repr=False)
    """The depth of the heuristics in its nodes, as chosen for a method without one of its own."""

    @property
    def result(self) -> Result:
        last = self.events[-1]
        assert isinstance(last, Finished)
        return last.result

    def save(self, path: AnyPath) -> None:
        """Write the trace as JSON. The file appears whole or not at all."""
        write_whole(path, self.dumps())

    def dumps(self) -> str:
        tree = self.tree
        document = {
            "format": FORMAT,
            "version": VERSION,
            "method": self.method,
            "d": self.d,
            "events": [{"kind": event.kind, **to_json(event)} for event in self.events],
            "tree": {
                "names": tree.names,
                "order": tree.order,
                "values": tree.values,
                "edges": to_json(tuple(tree.edges.items())),
                "optimum": tree.optimum,
            },
        }
        return json.dumps(document, allow_nan=False, default=str)

    @classmethod
    def load(cls, path: AnyPath, *, max_bytes: int = MAX_BYTES) -> "Trace":
        """Read a trace that `save` wrote. Events of unknown kinds are skipped."""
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
        try:
            document = json.loads(content, parse_constant=_no_number)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{name} is not JSON: {error}.") from error
        if not isinstance(document, dict) or document.get("format") != FORMAT:
            raise InputError(f"{name} is not a PCC Explorer trace.")
        check_version(f"{name} has trace", document.get("version"), VERSION)
        try:
            known = [event for event in document["events"] if event["kind"] in _KINDS]
            events = tuple(_from_json(_KINDS[event["kind"]], event) for event in known)
            if not events or not isinstance(events[-1], Finished):
                raise InputError("it must end with a `finished` event")
            if (d := _from_json(int | None, document.get("d"))) not in (None, *range(MAX_D + 1)):
                raise InputError(f"its depth d must be from 0 to {MAX_D}")
            return cls(_from_json(str, document["method"]), events, _excerpt(document["tree"]), d)
        except KeyError as error:
            raise InputError(f"{name} is damaged: the field {error} is missing.") from error
        except (TypeError, ValueError, OverflowError) as error:
            raise InputError(f"{name} is damaged: {error}.") from error


def _no_number(text: str) -> float:
    raise ValueError(f"{text} is not a number")


def _excerpt(tree: Any) -> Excerpt:
    return Excerpt(
        _from_json(tuple[str, ...], tree["names"]),
        _from_json(Prefix, tree["order"]),
        _from_json(tuple[tuple[Any, ...], ...], tree["values"]),
        {_from_json(Prefix, node): _from_json(LogEdges, below) for node, below in tree["edges"]},
        None if tree["optimum"] is None else _from_json(Prefix, tree["optimum"]),
    )


def to_json(value: Any) -> Any:
    """An event or a result as plain data. JSON has no -inf, so log 0 is written as null."""
    if is_dataclass(value):
        return {part.name: to_json(getattr(value, part.name)) for part in fields(value)}
    if isinstance(value, tuple):
        return [to_json(item) for item in value]
    return None if value == -math.inf else value


def _from_json(kind: Any, value: Any) -> Any:
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(*(_from_json(part.type, value[part.name]) for part in fields(kind)))
    if get_origin(kind) is tuple:
        return tuple(_from_json(get_args(kind)[0], item) for item in _from_json(list, value))
    if kind is float:
        return -math.inf if value is None else float(_from_json(int | float, value))
    if kind is not Any and not isinstance(value, kind):
        raise TypeError(f"{value!r:.40} stands where {getattr(kind, '__name__', kind)} belongs")
    return value
