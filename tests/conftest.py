import pytest

from core.plugins import LAUNCHED
from core.problems.saved_chain import SAVED
from explorer.launch import LAUNCH, Launch

BROKEN = """from core import h_nl

def mine(tree, prefix):
    return 0.5 * h_nl(tree, prefix, 1)
"""
MENDED = BROKEN.replace("0.5", "1.0")


@pytest.fixture
def heuristics_file(tmp_path):
    """A file with a broken heuristic. Whatever the test opens is forgotten afterwards."""
    path = tmp_path / "mine.py"
    path.write_text(BROKEN)
    yield path
    LAUNCHED.path, LAUNCHED.functions, LAUNCHED.error = None, {}, None


@pytest.fixture
def fresh_launch():
    """What the test launches with is forgotten afterwards."""
    yield
    vars(LAUNCH).clear()
    vars(LAUNCH).update(vars(Launch()))
    SAVED.chain = None
