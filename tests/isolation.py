"""A pytest plug-in that keeps the tests apart from the user's folders and settings.

It is not in conftest.py, whose fixtures do not reach the examples in the docs and the docstrings.
"""

import os

import pytest


@pytest.fixture(scope="session")
def extra_data_folder():
    """What PCC_DATA_DIR was when pytest started. A test sees it only through this fixture."""
    return os.environ.get("PCC_DATA_DIR")


@pytest.fixture(scope="session", autouse=True)
def _not_the_users_folders(tmp_path_factory, extra_data_folder):
    """This also covers the fixtures that outlast a test, and the processes that they start."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PCC_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("PCC_WORKSPACE", str(tmp_path_factory.mktemp("workspace")))
        for name in ("PCC_CACHE_MB", "PCC_DATA_DIR", "PCC_PUBLIC"):
            patch.delenv(name, raising=False)
        yield
