import functools
import sys
import tempfile
from pathlib import Path

import pytest

from core.problems import disk_cache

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
    """`--public` sets these, which must not outlast the test that gave the flag."""
    monkeypatch.setenv("PCC_PUBLIC", "")
    monkeypatch.setattr(disk_cache, "writing", True)


@pytest.fixture(autouse=True)
def _own_main(monkeypatch):
    """Streamlit leaves its script as `__main__`, which a spawned process would then run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture(scope="session", autouse=True)
def _not_the_users_folders(tmp_path_factory):
    """For the fixtures that outlast a test, and the processes that they start."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PCC_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("PCC_WORKSPACE", str(tmp_path_factory.mktemp("workspace")))
        patch.delenv("PCC_CACHE_MB", raising=False)
        patch.delenv("PCC_PUBLIC", raising=False)
        yield


@pytest.fixture(autouse=True)
def fits_folder(monkeypatch):
    """Where this test's fits go, so that none finds another's."""
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv("PCC_CACHE_DIR", folder)
        yield Path(folder) / "fits"


@pytest.fixture(autouse=True)
def workspace_folder(monkeypatch):
    """Where an app that this test starts keeps its uploads and studies."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        monkeypatch.setenv("PCC_WORKSPACE", folder)
        yield Path(folder).resolve()


@pytest.fixture
def link_fits(monkeypatch):
    """A list that gets the shape of the rows whenever a logistic regression is fitted."""
    from sklearn.linear_model import LogisticRegression

    shapes, fit = [], LogisticRegression.fit

    @functools.wraps(fit)
    def counted(self, X, *others, **options):
        shapes.append(X.shape)
        return fit(self, X, *others, **options)

    monkeypatch.setattr(LogisticRegression, "fit", counted)
    return shapes
