"""The owner's browser and everybody else's, against real servers."""

import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks import harness
from tests.browser.parts import button, open_study_form, use_dropped_file
from tests.browser.test_public import COMMAND as STREAMLIT_RUN
from tests.explorer.test_deleting import RARE, rare_notes
from tests.explorer.test_uploads import notes

COMMAND = [sys.executable, "-m", "explorer.cli.main"]
GUEST = "To become the owner"
DATA_PAGE = "/data?data=paper-tree"


@pytest.fixture
def new_page(browser):
    """Each is in a browser of its own, with no cookies."""
    pages = []

    def open_one(**options):
        pages.append(page := browser.new_page(reduced_motion="reduce", **options))
        page.set_default_timeout(harness.START_SECONDS * 1000)
        harness.without_charts(page)
        return page

    yield open_one
    for page in pages:
        page.close()


def show(page, link):
    page.goto(link)
    page.wait_for_selector(".st-key-toolbar")
    harness.settle(page)
    return page


def upload(page, name, table):
    file = {"name": name, "mimeType": "text/csv", "buffer": table.to_csv(index=False).encode()}
    page.locator("input[type=file]").set_input_files(file)
    use_dropped_file(page)
    button(page, "Predict the labels").click()
    page.get_by_text("the least certain first").wait_for()
    harness.settle(page)


def is_owner(page, url):
    show(page, url + DATA_PAGE)
    guest = page.get_by_text(GUEST)
    guest.or_(page.get_by_text("until you delete it")).wait_for()
    return not guest.is_visible()


def test_a_second_browser_sees_nothing_of_the_owners(new_page, tmp_path):
    notes().to_csv(named := tmp_path / "diary.csv", index=False)
    kept = tmp_path / "kept"
    command = [*COMMAND, "--data", str(named), "--labels", "tags:pets", "--text", "note"]
    with harness.running_app(command, cache=str(kept), workspace=str(kept)) as url:
        owner = show(new_page(), harness.owners_address(url))
        expect(owner.get_by_role("combobox", name="Data set")).to_have_value("diary")
        upload(show(owner, url + DATA_PAGE), "patients.csv", notes(seed=1))
        link = owner.url
        harness.go_to(owner, "Experiments")
        open_study_form(owner)
        button(owner, "Run").click()
        owner.get_by_role("button", name="patients · Logistic regression").wait_for()

        guest, received = new_page(), []
        guest.on("websocket", lambda socket: socket.on("framereceived", received.append))
        show(guest, url)
        for title in ("Experiments", "Data"):
            harness.go_to(guest, title)
            expect(guest.get_by_text(GUEST)).to_be_visible()
        upload(guest, "visiting.csv", rare_notes(0))
        sent = b"".join(received)
        assert b"visiting" in sent
        assert [word for word in ("patients", "diary", str(kept)) if word.encode() in sent] == []
        files = [path for path in kept.rglob("*") if path.is_file()]
        assert [path for path in files if RARE.encode() in path.read_bytes()] == []

        expect(show(guest, link).get_by_text("This link needs an upload")).to_be_visible()
        expect(guest.get_by_text("Your uploads")).to_have_count(0)
        expect(show(owner, link).get_by_text("Your uploads (1)")).to_be_visible()


def test_the_secret_shows_nowhere(new_page, url):
    address, page = harness.owners_address(url), new_page()
    requests, received = [], []
    page.on("request", requests.append)
    page.on("websocket", lambda socket: socket.on("framereceived", received.append))
    show(page, f"{address}&data=paper-tree")
    assert page.url.startswith(f"{url}/?data=paper-tree")
    page.get_by_role("button", name="Export").click()
    page.get_by_role("dialog").get_by_text(f"{url}").wait_for()

    [cookie] = [each for each in page.context.cookies() if each["name"].startswith("pcc-owner")]
    assert (cookie["httpOnly"], cookie["sameSite"], cookie["expires"] > 0) == (True, "Lax", True)
    history = page.context.new_cdp_session(page).send("Page.getNavigationHistory")["entries"]
    places = [
        *(entry["url"] for entry in history),
        *(request.url + request.headers.get("referer", "") for request in requests[1:]),
        page.evaluate("document.cookie + document.referrer"),
        b"".join(received).decode("latin-1"),
    ]
    for secret in (address.partition("token=")[2], cookie["value"]):
        assert secret not in " ".join(places)


def test_a_browser_stays_the_owner_of_each_workspace_across_restarts(new_page, url, tmp_path):
    page = show(new_page(), harness.owners_address(url))
    with harness.running_app(workspace=str(tmp_path)) as other:
        assert not is_owner(page, other)
        show(page, address := harness.owners_address(other))
        assert is_owner(page, url)
    with harness.running_app(workspace=str(tmp_path)) as restarted:
        assert is_owner(page, restarted)
        assert not is_owner(show(new_page(), address.replace(other, restarted)), restarted)
    with harness.running_app(STREAMLIT_RUN, "--server.port", workspace=str(tmp_path)) as bare:
        assert (is_owner(page, bare), is_owner(new_page(), bare)) == (True, False)


def has_public_limits(page, url):
    page.goto(f"{url}/?data=xor&protocol=paper")
    refusal = page.get_by_text("This public host does not fit")
    refusal.or_(page.locator(".player")).wait_for()
    return refusal.is_visible()


def test_a_forwarded_guest_gets_the_public_limits_and_the_owner_does_not(new_page, url):
    page = new_page(extra_http_headers={"X-Forwarded-For": "192.0.2.1"})
    assert (has_public_limits(page, url), is_owner(page, url)) == (True, False)
    show(page, harness.owners_address(url))
    assert (has_public_limits(page, url), is_owner(page, url)) == (False, True)
    assert not has_public_limits(new_page(), url)


def test_a_guest_who_names_another_host_gets_them_too(browser, url):
    to_loopback = ["--host-resolver-rules=MAP demo.test 127.0.0.1", "--no-proxy-server"]
    with browser.browser_type.launch(executable_path=harness.CHROMIUM, args=to_loopback) as other:
        assert has_public_limits(other.new_page(), url.replace("localhost", "demo.test"))


@pytest.mark.skipif(sys.platform == "win32", reason="It needs a shell and signals.")
@pytest.mark.parametrize(("flags", "query"), [([], r"\?token=\w+"), (["--public"], "")])
def test_the_launch_opens_a_browser_and_ends_quietly(flags, query, tmp_path, monkeypatch):
    (opener := tmp_path / "browser").write_text('#!/bin/sh\necho "opened $1"\n')
    opener.chmod(0o700)
    monkeypatch.setenv("BROWSER", str(opener))
    monkeypatch.setenv("STREAMLIT_SERVER_HEADLESS", "false")
    monkeypatch.setenv("HOME", str(tmp_path))  # where Streamlit writes unless it is headless
    command = [*COMMAND, "--port", str(port := harness.free_port()), *flags]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], **pipes) as server:
        opened = next(line for line in server.stdout if line.startswith("opened"))
        server.send_signal(signal.SIGTERM)
        errors = server.stderr.read()
    assert re.fullmatch(f"opened http://localhost:{port}/{query}\n", opened)
    assert (server.returncode, "Traceback" in errors) == (0, False)
