"""The record of one search, and its file. docs/trace.schema.json gives the format."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, is_dataclass
from pathlib import Path
from typing import Any, get_args

from core.errors import InputError, check_count, check_version
from core.files import AnyPath, write_whole
from core.searching.budget import Budget, OnStep
from core.searching.cache import CachedTree
from core.searching.events import Event, Finished, Result
from core.searching.excerpt import Excerpt, SomeValues
from core.searching.garbage import young_garbage_only
from core.searching.graph import Graph
from core.searching.method import Method, MethodInfo, info_of, run_search
from core.searching.plain_data import from_json, to_json
from core.searching.prefixes import Prefix
from core.searching.sketch import Sketch
from core.searching.tree import BaseTree, Outline

FORMAT = "pcc-explorer-trace"
VERSION = 3
MAX_BYTES = 200 * 2**20  # in memory, a trace takes some ten times its file's size
MAX_D = 30

_EVENT_CLASSES = {event.kind: event for event in get_args(Event)}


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
        document = {
            "format": FORMAT,
            "version": VERSION,
            "method": self.method,
            "info": self.info,
            "d": self.d,
            "events": self.events,
            "tree": _excerpt_to_json(self.tree),
        }
        return json.dumps(document, allow_nan=False, default=_other_to_json)

    @classmethod
    def load(cls, path: AnyPath, *, max_bytes: int = MAX_BYTES) -> "Trace":
        """Read the trace that `save` wrote to `path`. Events of unknown kinds are skipped.

        A file of more than `max_bytes` is refused, as it would take about ten times that in memory.
        """
        try:
            size = Path(path).stat().st_size
            if size > check_count("max_bytes", max_bytes, 1):
                raise InputError(
                    f"{path} has {size:,} bytes, and the limit for a trace is {max_bytes:,}. "
                    "Record it with a smaller max_nodes, or give Trace.load a larger max_bytes."
                )
            content = Path(path).read_bytes()
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error
        return cls.loads(content, str(path))

    @classmethod
    @young_garbage_only()
    def loads(cls, content: bytes, name: str) -> "Trace":
        """The reverse of `dumps`. Error messages call the text by this `name`."""
        try:
            document = json.loads(content, parse_constant=_refuse_constant)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{name} is not JSON: {error}.") from error
        if not isinstance(document, dict) or document.get("format") != FORMAT:
            raise InputError(f"{name} is not a PCC Explorer trace.")
        check_version(f"{name} has trace", document.get("version"), VERSION)
        try:
            return cls._from_document(document)
        except KeyError as error:
            raise InputError(f"{name} is damaged: the field {error} is missing.") from error
        except (TypeError, ValueError, OverflowError) as error:
            raise InputError(f"{name} is damaged: {error}.") from error

    @classmethod
    def _from_document(cls, document: dict[str, Any]) -> "Trace":
        events = tuple(
            from_json(_EVENT_CLASSES[event["kind"]], event)
            for event in document["events"]
            if event["kind"] in _EVENT_CLASSES
        )
        if not events or not isinstance(events[-1], Finished):
            raise InputError("it must end with a `finished` event")
        if events[-1].result.log_probability > 1e-6:
            raise InputError("its answer's probability is above 1")
        d = from_json(int | None, document.get("d"))
        if d is not None and not 0 <= d <= MAX_D:
            raise InputError(f"its depth d must be from 0 to {MAX_D}")
        info = from_json(MethodInfo, document["info"]) if document.get("info") else None
        tree = _excerpt_from_json(from_json(dict, document["tree"]))
        return cls(from_json(str, document["method"]), events, tree, d, info)


def record_search(
    tree: BaseTree,
    method: Method,
    budget: Budget,
    seed: int = 0,
    on_step: OnStep | None = None,
    *,
    explained: int | None = None,
) -> Trace:
    """`run_search`, keeping its events and what it read of the tree.

    `Estimated` events are by far the heaviest. If `explained` is given, only the first so many are
    kept. Every node still has its h, and later visits give the count of evaluations. The
    trace may then lack the edges of nodes that only the later estimates read.
    """
    events: list[Event] = []
    _, run = run_search(tree, method, budget, seed, events.append, on_step, explained)
    read = run.tree
    del run  # its nodes take a quarter of the memory, and the trace needs none of them
    return trace_of(method, events, read)


def trace_of(method: Method, events: Sequence[Event], tree: CachedTree) -> Trace:
    """The trace of a search that has run on `tree`."""
    excerpt = Excerpt.of(tree, (event.prefix for event in events))
    return Trace(method.name, tuple(events), excerpt, info=info_of(method.suited_to(tree)))


def _refuse_constant(text: str) -> float:
    """Python's JSON reader would accept NaN and Infinity."""
    raise ValueError(f"{text} is not a number")


def _other_to_json(value: object) -> Any:
    """What `json` cannot write by itself: our dataclasses, and values of a user's own types."""
    if isinstance(value, Event):
        return {"kind": value.kind, **to_json(value)}
    return to_json(value) if is_dataclass(value) else str(value)


def _excerpt_to_json(tree: Excerpt) -> dict[str, Any]:
    outline = tree.outline
    return {
        "names": outline.names,
        "order": outline.order,
        "normalised": outline.normalised,
        "named_values": outline.named_values,
        "named_labels": outline.named_labels,
        "running_text": outline.running_text,
        "conditions": outline.conditions,
        "opening": outline.opening,
        "values": tree.values,
        "sketch": outline.sketch,
        "graph": outline.graph,
        "states": list(tree.states.items()),
        "edges": to_json(tuple(tree.edges.items())),
        "single_edges": to_json(tuple(tree.single_edges.items())),
        "early_leaves": sorted(tree.early_leaves),
        "optimum": tree.optimum,
        "impossible": sorted(tree.impossible),
    }


def _excerpt_from_json(tree: dict[str, Any]) -> Excerpt:
    def listed(key: str, kind: Any) -> Any:
        return from_json(tuple[kind, ...], tree.get(key, []))

    def by_prefix(key: str, kind: Any) -> dict[Prefix, Any]:
        pairs = listed(key, list)
        return {from_json(Prefix, prefix): from_json(kind, value) for prefix, value in pairs}

    early_leaves = set(listed("early_leaves", Prefix))
    outline = Outline(
        values=[_values_from_json(level) for level in from_json(list, tree["values"])],
        names=listed("names", str),
        order=listed("order", int),
        normalised=from_json(bool, tree.get("normalised", True)),
        ends_early=bool(early_leaves or tree.get("graph")),
        named_values=from_json(bool, tree.get("named_values", False)),
        named_labels=from_json(bool, tree.get("named_labels", False)),
        sketch=_sketch_from_json(from_json(dict | None, tree.get("sketch"))),
        conditions=listed("conditions", str),
        running_text=from_json(bool, tree.get("running_text", False)),
        opening=from_json(str, tree.get("opening", "")),
        graph=from_json(Graph, tree["graph"]) if tree.get("graph") else None,
    )
    optimum = tree.get("optimum")
    excerpt = Excerpt(
        outline,
        edges=by_prefix("edges", tuple[float, ...]),
        early_leaves=early_leaves,
        single_edges=by_prefix("single_edges", float),
        optimum=None if optimum is None else from_json(Prefix, optimum),
        impossible=frozenset(listed("impossible", Prefix)),
        states=by_prefix("states", int),
    )
    excerpt.check_edges()
    return excerpt


def _values_from_json(level: Any) -> Any:
    """One level's values: a list, or for a wide level its length and some of its names."""
    if not isinstance(level, dict):
        return from_json(list, level)
    length = from_json(int, level["length"])
    names = from_json(dict, level.get("names", {}))
    return SomeValues(length, {int(index): name for index, name in names.items()})


def _sketch_from_json(sketch: dict[str, Any] | None) -> Sketch | None:
    if not sketch:
        return None
    return Sketch(sketch["width"], sketch["height"], sketch["marks"], sketch.get("ground", ()))
