"""What the light layers load, and circles of imports. pyproject.toml's contracts hold the rest."""

import ast
import graphlib
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

LOADED = """
import sys
before = set(sys.modules)
{}
print(*{{name.partition(".")[0] for name in set(sys.modules) - before}} - sys.stdlib_module_names)
"""
SEARCH = """
from core import TableTree, audit, record, search
trace = record(tree := TableTree({"": 0.6, "0": 0.8, "1": 0.6}))
assert search(tree, "ida:h_l:2").proven_optimal and audit(tree, "h_nl(1)").admissible
"""
SCENE = "from explorer.scene.scenes import stored_scene; stored_scene(trace)"


@pytest.mark.parametrize(
    ("code", "allowed"),
    [(SEARCH, {"core"}), (SEARCH + SCENE, {"core", "explorer", "pygraphviz"})],
    ids=["a search", "a scene"],
)
def test_no_other_library_is_loaded(code, allowed):
    done = subprocess.run(
        [sys.executable, "-c", LOADED.format(code)], capture_output=True, text=True
    )
    assert {name for name in done.stdout.split() if "swig" not in name} == allowed, done.stderr


def imported_names(path, package):
    """All that a file imports, also inside functions and under TYPE_CHECKING."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{source}.{alias.name}" for alias in node.names)


def circle_of_imports(root, packages):
    """The modules of one circle, each of which imports the next. Empty if there is none."""
    names_by_module = {}
    for top in packages:
        for path in (root / top).rglob("*.py"):
            package = ".".join(path.parent.relative_to(root).parts)
            module = package if path.stem == "__init__" else f"{package}.{path.stem}"
            names_by_module[module] = list(imported_names(path, package))
    graph = graphlib.TopologicalSorter()
    for module, names in names_by_module.items():
        for name in names:
            # `from a import b` names either the module a.b, or a member of a.
            graph.add(name if name in names_by_module else name.rpartition(".")[0], module)
    try:
        graph.prepare()
    except graphlib.CycleError as error:
        return error.args[1]
    return []


def test_there_is_no_circle_of_imports():
    circle = circle_of_imports(Path(__file__).parents[1], ["core", "explorer"])
    assert not circle, " imports ".join(circle)


@pytest.mark.parametrize(
    "way_back",
    [
        "import room.a",
        "from room import a",
        "from .a import A",
        "if TYPE_CHECKING:\n    from room.a import A",
        "def later():\n    from room.a import A",
    ],
)
def test_a_circle_is_found_however_it_is_written(tmp_path, way_back):
    (tmp_path / "room").mkdir()
    (tmp_path / "room" / "a.py").write_text("from room.b import B")
    (tmp_path / "room" / "b.py").write_text(way_back)
    assert set(circle_of_imports(tmp_path, ["room"])) == {"room.a", "room.b"}
