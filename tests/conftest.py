import pytest

BROKEN = """from core import h_nl

def mine(tree, prefix):
    return 0.5 * h_nl(tree, prefix, 1)
"""
MENDED = BROKEN.replace("0.5", "1.0")


@pytest.fixture
def heuristics_file(tmp_path):
    """A file with a broken heuristic."""
    (path := tmp_path / "mine.py").write_text(BROKEN)
    return path
