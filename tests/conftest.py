import functools
import gc
import sys
import tempfile
from pathlib import Path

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
    """`--public` sets this, which must not outlast the test that gave the flag."""
    monkeypatch.setenv("PCC_PUBLIC", "")


@pytest.fixture(autouse=True)
def _own_main(monkeypatch):
    """Streamlit leaves its script as `__main__`, which a spawned process would then run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture(scope="session", autouse=True)
def _quicker_pages():
    """Spares Streamlit two chores that took most of the time of a page's test.

    For every `AppTest` it reads each installed package's metadata, to find components that the
    app does not use. After every run of a page it collects garbage, and so walks through all the
    imported modules, unless those are frozen. Nor is there a browser to pause for.
    """
    gc.collect()
    gc.freeze()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("streamlit.components.v2.manifest_scanner.scan_component_manifests", list)
        patch.setattr("explorer.widgets.head_start.MOST_SECONDS", 0)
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
