"""The real app or site in a real browser, for the benchmarks and the browser tests."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Page, sync_playwright

CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
_CHECKOUT = Path(__file__).parents[1]
PYODIDE = _CHECKOUT / "node_modules/pyodide"
# A conda environment with firefox and geckodriver, as `make firefox` makes one.
_FIREFOX_HOME = Path(os.environ.get("PCC_FIREFOX") or _CHECKOUT / "build/firefox")
FIREFOX, GECKODRIVER = _FIREFOX_HOME / "bin/FirefoxApp/firefox", _FIREFOX_HOME / "bin/geckodriver"
# Debian has the two programs in webkit2gtk-driver and xvfb.
WEBKIT_DRIVER = shutil.which("Xvfb") and shutil.which("WebKitWebDriver")
# Beyond what geckodriver switches off by itself.
_QUIET_FIREFOX: dict[str, str | bool] = {
    "app.normandy.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.provider.mozilla.updateURL": "",
    "browser.topsites.contile.enabled": False,
    "datareporting.usage.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.getAddons.cache.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disablePrefetch": True,
    "network.dns.disabled": True,  # the tests' servers are named by number
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.server": "",
}
START_SECONDS = 60
_GROUPS = {
    **dict.fromkeys(("Lessons", "Chains"), "For the classroom"),
    **dict.fromkeys(("Heuristic lab", "Experiments", "Trace"), "For research"),
}
PAGES = ("Explore", "Compare", "Data", *_GROUPS)
# For the port of each running app, the file with what it has printed.
_PRINTED: dict[int | None, Path] = {}


@contextmanager
def running_app(
    command: Sequence[str] = (sys.executable, "-m", "explorer.cli.main"),
    port_flag: str = "--port",
    cache: str | None = None,
    workspace: str | None = None,
) -> Iterator[str]:
    """Start the app on a free port, from an empty folder, and give its URL, as a guest has it.

    Its fits go to the folder `cache`, and its uploads and studies to the folder `workspace`.
    Without those, they go to folders that end with it.
    """
    port = free_port()
    with (
        tempfile.TemporaryDirectory() as folder,
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as own,
    ):
        environment = os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"}
        environment |= {"PCC_CACHE_DIR": cache or own, "PCC_CACHE_MB": ""}
        environment |= {"PCC_WORKSPACE": workspace or own}
        arguments = [*command, port_flag, str(port)]
        _PRINTED[port] = Path(folder, "printed.txt")
        with _PRINTED[port].open("w") as out:
            server = subprocess.Popen(arguments, cwd=folder, env=environment, stdout=out)
        try:
            deadline = time.monotonic() + START_SECONDS
            while not (_listening(port) and f":{port}" in _PRINTED[port].read_text()):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError("The app did not start.")
                time.sleep(0.02)
            yield f"http://localhost:{port}"
        finally:
            server.kill()
            server.wait()
            del _PRINTED[port]


def owners_address(url: str) -> str | None:
    """What the launch of the app at this URL has printed, if it has an owner."""
    printed = _PRINTED.get(urlsplit(url).port)
    found = printed and re.search(r"http\S+token=\w+", printed.read_text())
    return found[0] if found else None


def owners_page(browser: Browser, url: str, **options: Any) -> Page:
    """A blank page, in a new browser that has been to the owner's address of the app at `url`."""
    page = browser.new_page(**options)
    if address := owners_address(url):
        page.request.get(address, max_redirects=0)
    return page


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def _listening(port: int) -> bool:
    try:
        socket.create_connection(("localhost", port), timeout=1).close()
    except OSError:
        return False
    return True


class _Files(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        """Quietly."""

    def handle(self) -> None:
        with suppress(ConnectionError):  # a page may be left while it loads
            super().handle()


@contextmanager
def served(folder: Path) -> Iterator[str]:
    """The URL of a folder, as `python -m http.server` in its parent gives it: a sub-path."""
    handler = partial(_Files, directory=str(folder.parent))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{folder.name}/"
        finally:
            server.shutdown()


@contextmanager
def firefox() -> Iterator[Any]:
    """Selenium's driver. Playwright drives only a Firefox of its own making."""
    from selenium.webdriver import Firefox, FirefoxOptions, FirefoxService

    # With both programs named, Selenium Manager has nothing to fetch.
    os.environ.update(SE_OFFLINE="true", SE_AVOID_STATS="true")
    options = FirefoxOptions()
    options.binary_location = str(FIREFOX)
    options.add_argument("-headless")
    for name, value in _QUIET_FIREFOX.items():
        options.set_preference(name, value)
    with Firefox(options, FirefoxService(str(GECKODRIVER))) as driver:
        driver.set_window_size(1366, 768)
        yield driver


@contextmanager
def webkit() -> Iterator[Any]:
    """Selenium's driver for Safari's engine. It has no headless mode, so Xvfb is its screen."""
    from selenium.webdriver import WebKitGTK, WebKitGTKOptions, WebKitGTKService

    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            assert screen.stdout
            display = {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            service = WebKitGTKService(WEBKIT_DRIVER, env=os.environ | display)
            with WebKitGTK(WebKitGTKOptions(), service) as driver:
                driver.set_window_size(1366, 768)
                yield driver
        finally:
            screen.terminate()


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


def visit(
    browser: Browser,
    url: str,
    size: tuple[int, int] = (1366, 768),
    *,
    charts: bool = True,
    **options: Any,
) -> Page:
    """A new visit of the owner's, once its page has been drawn to the end."""
    page = owners_page(browser, url, viewport={"width": size[0], "height": size[1]}, **options)
    page.set_default_timeout(START_SECONDS * 1000)
    if not charts:
        without_charts(page)
    page.goto(url)
    page.wait_for_selector(".tree .node")
    settle(page)
    return page


def visit_file(
    browser: Browser, path: Path, size: tuple[int, int] = (1366, 768), **options: Any
) -> Page:
    """A one-file player, once it is drawn."""
    page = browser.new_page(viewport={"width": size[0], "height": size[1]}, **options)
    page.set_default_timeout(START_SECONDS * 1000)
    page.goto(path.as_uri())
    page.wait_for_selector(".tree .node")
    return page


def without_charts(page: Page) -> None:
    """Plotly's script never arrives, which saves the browser over a second."""
    page.route("**/PlotlyChart.*.js", lambda route: None)


def settle(page: Page) -> None:
    page.wait_for_selector('[data-test-script-state="notRunning"]')


def choose(page: Page, control: str, option: str) -> None:
    """Pick from one of Streamlit's select boxes."""
    box = page.get_by_role("combobox", name=control, exact=True)
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option, exact=True).click()


def go_to(page: Page, title: str) -> None:
    """By the menu, and once the page has been drawn."""
    menu = page.get_by_test_id("stTopNav")
    if title in _GROUPS:
        menu.get_by_role("button", name=_GROUPS[title]).click()
        page.get_by_role("menuitem", name=title).click()
        menu.get_by_role("button", name=f": {title}").wait_for()
    else:
        link = menu.get_by_role("link", name=title)
        link.click()
        link.and_(page.locator('[aria-current="page"]')).wait_for()
    settle(page)


def show_part(page: Page, title: str) -> None:
    """One of the parts that a page shows in turn."""
    page.get_by_role("radiogroup", name="Show").get_by_text(title, exact=True).click()
    settle(page)
