from pathlib import Path

import pytest

from benchmarks import harness
from explorer.cli.main import main
from tests.needs import need


@pytest.fixture(scope="package")
def browser():
    need(harness.CHROMIUM, "There is no chromium on PATH.")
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


@pytest.fixture(scope="package")
def firefox():
    need(harness.GECKODRIVER.exists(), "There is no Firefox: make firefox.")
    with harness.firefox() as driver:
        yield driver


@pytest.fixture(scope="package")
def site_folder(tmp_path_factory):
    """A site with its own Pyodide, and the plug-in method `timid`."""
    need(harness.PYODIDE.exists(), "There is no Pyodide: make node_modules.")
    folder = tmp_path_factory.mktemp("web") / "course"
    plugin = Path(__file__).parents[1] / "fixtures/site_plugin.py"
    flags = ["--out", folder, "--pyodide", harness.PYODIDE, "--plugin", plugin]
    assert main(["publish", *map(str, flags)]) == 0
    return folder


@pytest.fixture(scope="package")
def site(site_folder):
    """Its URL, which has a sub-path and ends in a slash."""
    with harness.served(site_folder) as url:
        yield url


@pytest.fixture(scope="module")
def visit_site(browser, site):
    """Opens a page of the site as a new visitor, whose `requested` lists the URLs asked for.

    A request for anything outside the site is stopped. That, a breach of the page's
    Content-Security-Policy or an error in the page fails the module's last test.
    """
    contexts, faults = [], []

    def stop(route):
        faults.append(route.request.url)
        route.abort()

    def open_link(link, size=(1366, 650), script="", **options):
        viewport = {"width": size[0], "height": size[1]}
        contexts.append(browser.new_context(viewport=viewport, reduced_motion="reduce", **options))
        context = contexts[-1]
        context.set_default_timeout(harness.START_SECONDS * 1000)
        context.route(lambda url: not url.startswith((site, "blob:")), stop)
        context.add_init_script(script)
        page = context.new_page()
        page.requested = []
        context.on("request", lambda request: page.requested.append(request.url))
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        page.goto(site + link)
        return page

    yield open_link
    for context in contexts:
        context.close()
    assert faults == []
