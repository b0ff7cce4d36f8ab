import os

import pytest

from benchmarks import harness


@pytest.fixture(scope="package")
def browser():
    if harness.CHROMIUM is None:
        if os.environ.get("CI"):
            pytest.fail("CI must have a browser, and there is no chromium on PATH.")
        pytest.skip("There is no chromium on PATH.")
    with harness.chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def url(browser):
    with harness.running_app() as url:
        yield url


@pytest.fixture
def visit(browser, url):
    """Opens a link as a new visitor. An error in any page opened so fails the test."""
    pages = []

    def open_link(link, charts=False, **options):
        options |= {"charts": charts, "reduced_motion": "reduce"}
        pages.append(harness.visit(browser, url + link, **options))
        return pages[-1]

    yield open_link
    for page in pages:
        errors, tracebacks = page.page_errors(), page.get_by_test_id("stException").count()
        page.close()
        assert (errors, tracebacks) == ([], 0)
