"""A pytest plug-in that divides the tests between `make test` and `make test-slow`."""

from fnmatch import fnmatchcase

import pytest

# A test is slow if its id matches one of these patterns, or if it has the marker `slow` itself.
SLOW = [
    # All or some of these need more than `make test` installs.
    "tests/browser/*",
    "tests/language/*",
    "tests/test_manual.py::*",
    "tests/test_typesetting.py::*",
    "tests/core/test_extra_data.py::*",
    # These only take long.
    "tests/core/test_background_studies.py::*",
    "tests/core/test_experiments.py::*",
    "tests/explorer/test_chains_page.py::*",
    "tests/explorer/test_experiments_page.py::*",
    "tests/explorer/test_public.py::test_the_apps_own_links_open*",
    "tests/explorer/test_sweep.py::*",
    "tests/explorer/test_teaching.py::test_each_lesson_has_a_change*",
    "tests/test_mutations.py::*",
    "tests/test_plugins.py::*",
]


def pytest_addoption(parser):
    parser.addoption(
        "--quick", action="store_true", help="leave out the slow tests, unless a path is given"
    )


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: runs in `make test-slow`, and not in `make test`")
    if _only_quick(config):
        given = config.option.markexpr
        config.option.markexpr = f"({given}) and not slow" if given else "not slow"


@pytest.hookimpl(tryfirst=True)  # before pytest selects by marker
def pytest_collection_modifyitems(items):
    for item in items:
        if any(fnmatchcase(item.nodeid, pattern) for pattern in SLOW):
            item.add_marker("slow")


def pytest_terminal_summary(terminalreporter, config):
    if _only_quick(config):
        terminalreporter.line("These were the quick tests. `make test-slow` runs all the others.")


def _only_quick(config):
    return config.option.quick and not config.option.file_or_dir
