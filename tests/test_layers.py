"""What the light layers load. The import contracts in pyproject.toml hold the rest."""

import subprocess
import sys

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
