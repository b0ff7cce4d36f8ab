import sys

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


@pytest.fixture(autouse=True)
def _not_public(monkeypatch):
    """`--public` sets this variable, which must not outlast the test that gave the flag."""
    monkeypatch.setenv("PCC_PUBLIC", "")


@pytest.fixture(autouse=True)
def _own_main(monkeypatch):
    """Streamlit leaves its script as `__main__`, which a spawned process would then run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
