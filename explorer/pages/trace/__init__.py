"""A saved trace, played without its data or its model."""

import hashlib
import json

import streamlit as st

from core import record
from core.annotation.annotate import annotate
from core.data.limits import lowered, within
from core.searching.trace import Trace
from core.sources.kinds.worked_tree import PAPER_TREE, WorkedTree
from explorer.exports.exportable import Exportable
from explorer.pages.trace.trace_file import TraceFile, kept_trace
from explorer.scene.scale import COSTS, PROBABILITIES
from explorer.scene.scenes import stored_scene
from explorer.widgets.address import publish
from explorer.widgets.cache import remembered
from explorer.widgets.changes import current_view
from explorer.widgets.player import play_scene
from explorer.widgets.text import or_stop
from explorer.widgets.workspace import limits


def show() -> None:
    file = kept_trace(limits().upload_megabytes)
    publish({})
    if file is None:
        st.write(
            "A trace is a saved search, which plays without its data or its model. To save one, "
            "press **Export** on any search. Here is an example."
        )
        file = _example()
    scale = COSTS if current_view().costs else PROBABILITIES
    key = hashlib.sha256(file.content).hexdigest()
    with or_stop():
        trace = remembered(key, lambda progress: _read(file), "large")
        scene = remembered((key, scale.costs), lambda _: json.dumps(stored_scene(trace, scale)))
    exportable = Exportable.stored(trace, scale)
    play_scene(key, (key, scale.costs), scene, exportable, "trace", None)


def _example() -> TraceFile:
    tree = WorkedTree(PAPER_TREE).table()
    assert tree is not None
    return TraceFile("an example", annotate([record(tree)], tree).trace.dumps().encode())


def _read(file: TraceFile) -> Trace:
    trace = Trace.loads(file.content, file.name)
    if limits().public:  # even a small file can have so many levels that drawing takes minutes
        with lowered(limits().upload):
            within("labels", trace.tree.depth, file.name)
    return trace
