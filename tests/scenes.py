"""The ways from a tree to its scene, as the tests take them."""

import base64
import json
import math
import zlib
from array import array
from contextlib import contextmanager
from dataclasses import replace
from unittest.mock import patch

import msgspec

from core.annotation.annotate import annotate
from core.catalogue import Catalogue
from core.searching.own_trees import TableTree, adapt
from core.searching.trace import record_search
from explorer.host.workspace import Workspace
from explorer.lessons.slides import slides
from explorer.lessons.source import read_lesson
from explorer.scene.scale import PROBABILITIES
from explorer.scene.scenes import compare_scene, explore_scene
from explorer.scene.types import Scene
from explorer.searches import SingleSearch
from explorer.view import View
from tests.sources import opened

as_method = Catalogue().method


def checked(scene):
    """As the player gets it: strict JSON, of the very types that the player is checked against."""
    text = json.dumps(scene, allow_nan=False)
    assert json.loads(msgspec.json.encode(msgspec.json.decode(text, type=Scene))) == json.loads(
        text
    )
    for pane in () if scene["whole"] else scene["panes"]:
        first = [states[0][0] if states else math.inf for states in pane["states"]]
        for node, step in zip(scene["tree"]["nodes"][1:], first[1:], strict=True):
            assert first[node["edge"]["parent"]] <= step, f"{node['prefix']} shows without a parent"
    return scene


def annotated(tree, *methods, d=2, budget=None, **options):
    tree = TableTree(tree) if isinstance(tree, dict) else adapt(tree)
    tree.budget = budget or tree.budget
    traces = [replace(record_search(tree, as_method(m), tree.budget), d=d) for m in methods]
    return annotate(traces, tree, **options)


def scene_of(tree, method, d=2, scale=PROBABILITIES, **options):
    return checked(explore_scene(annotated(tree, method, d=d, **options), scale))


def compared(tree, left, right):
    return checked(compare_scene(annotated(tree, left, right, both_bounds=False)))


def row_scene(problem, row, method, d=2, kind=SingleSearch, **options):
    return checked(kind(View.of(row=row, method=method, d=d), problem, **options).scene())


def sentence(frame):
    return "; ".join(frame["clauses"]) + "."


def lesson_with_markup(path):
    workspace = Workspace()
    return slides(read_lesson(path, workspace), workspace, lambda setup, *_: opened(setup))


def words_of(markup):
    """A slide's text as one line, without its elements."""
    inside = (
        part if isinstance(part, str) else words_of(part["children"]) + " " * (part["tag"] == "p")
        for part in markup
    )
    return "".join(inside).strip()


def lesson_in(path):
    lesson = lesson_with_markup(path)
    assert lesson["slips"] == []
    for variant in (variant for slide in lesson["slides"] for variant in slide["variants"]):
        variant["text"] = words_of(variant["text"])
        for option in variant["options"]:
            option.update(text=words_of(option["text"]), reason=words_of(option["reason"]))
    return lesson


@contextmanager
def as_if_large():
    """Within this, any search is too large to lay out."""
    with patch.multiple("core.annotation.selection", MAX_STEPS=0, MAX_FOLDED_STEPS=0):
        yield


def unpacked(column):
    return list(array(column[0], zlib.decompress(base64.b64decode(column[1:]))))
