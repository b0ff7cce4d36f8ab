"""Who gets what of the workspace, and how a browser becomes the owner's."""

from dataclasses import replace

import pytest
from starlette.requests import Request
from streamlit.testing.v1 import AppTest

from core.data.samples import SAMPLES
from core.fitting.fit_cache import NO_CACHE, FitCache
from core.plugins import Plugins
from core.sources.kinds.language_model import LANGUAGE_MODEL
from explorer.app import main
from explorer.host.invitation import Invitation
from explorer.host.limits import PUBLIC, Limits
from explorer.host.owner import Secret
from explorer.host.visitors import Visitor, secret_of
from explorer.host.workspace import Workspace
from tests.explorer.test_pages import session_of
from tests.explorer.test_public import run_script

HERE = {"host": "localhost:8501", "origin": "http://localhost:8501"}
TUNNEL = {"host": "demo.example", "origin": "https://demo.example", "x-forwarded-for": "192.0.2.1"}
FORWARDING = (
    "forwarded via x-forwarded-for x-forwarded-host x-forwarded-proto x-real-ip x-client-ip "
    "true-client-ip cf-connecting-ip x-original-host"
)


@pytest.fixture
def launched(workspace_folder, tmp_path, monkeypatch):
    (tmp_path / "listed.csv").touch()
    monkeypatch.setenv("PCC_DATA_DIR", str(tmp_path))
    data, start = {"named": tmp_path / "listed.csv"}, {"data": "named"}
    fits = FitCache.from_environment()
    return Workspace(data=data, start=start, study=tmp_path, folder=workspace_folder, fits=fits)


@pytest.fixture
def cookies(launched):
    secret = secret_of(launched.folder)
    return {secret.cookie: secret.value}


def own_data(workspace):
    return workspace.data_sets.keys() - SAMPLES.keys()


@pytest.mark.parametrize(
    "headers",
    [HERE, TUNNEL, TUNNEL | {"host": "127.0.0.1:8501", "x-forwarded-host": "demo.example"}],
)
def test_the_secret_makes_the_owner_by_any_way(headers, launched, cookies):
    assert Visitor(headers, cookies).workspace(launched, invited=True) is launched


@pytest.mark.parametrize("value", ["", "0" * 64, "é\udc80"])
def test_another_value_does_not(value, launched, cookies):
    visitor = Visitor(HERE, dict.fromkeys(cookies, value))
    assert visitor.workspace(launched, invited=True).folder is None


def test_nor_does_a_page_on_another_port(launched, cookies):
    visitor = Visitor(HERE | {"origin": "http://localhost:3000"}, cookies)
    assert visitor.workspace(launched, invited=True).folder is None


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:1", "127.0.0.1:1", "[::1]:1"])
@pytest.mark.parametrize("address", [None, "::ffff:127.0.0.1"])
def test_a_local_guest_has_no_limits_and_none_of_the_owners_files(host, address, launched):
    visitor = Visitor({"host": host, "origin": f"http://{host}"}, {}, address)
    own = visitor.workspace(launched, invited=True)
    assert (own.limits, own.folder, own.study, own.start) == (Limits(), None, None, {})
    assert (own_data(own), own.shows_paths) == (set(), False)


@pytest.mark.parametrize(
    "visitor",
    [
        *(Visitor(HERE | {name: "127.0.0.1"}, {}) for name in FORWARDING.split()),
        *(Visitor({"host": host}, {}) for host in ("localhost.example", "192.0.2.1", "[", "")),
        Visitor(HERE | {"origin": "https://demo.example"}, {}),
        Visitor(HERE, {}, "192.0.2.1"),
    ],
)
@pytest.mark.parametrize("invited", [True, False])
def test_a_guest_from_elsewhere_gets_the_public_limits(visitor, invited, launched):
    own = visitor.workspace(launched, invited=invited)
    assert (own.limits, own.folder, own.study, own_data(own)) == (PUBLIC, None, None, set())
    assert (launched.limits, own_data(launched)) == (Limits(), {"named", "listed"})


def test_under_streamlit_run_a_local_guest_has_the_named_files(launched):
    own = Visitor(HERE, {}).workspace(launched, invited=False)
    assert (own.limits, own.folder, own_data(own)) == (Limits(), None, {"named", "listed"})


def test_a_public_host_shows_the_named_files_and_has_no_owner(launched, cookies, monkeypatch):
    monkeypatch.setenv("PCC_PUBLIC", "1")
    own = Visitor(HERE, cookies).workspace(launched, invited=True)
    assert (own.limits, own.folder, own_data(own)) == (PUBLIC, None, {"named", "listed"})


@pytest.mark.parametrize("headers", [HERE, TUNNEL])
@pytest.mark.parametrize("invited", [True, False])
@pytest.mark.parametrize("public", ["0", "1"])
def test_no_guest_has_the_cache_of_fits(headers, invited, public, launched, monkeypatch):
    monkeypatch.setenv("PCC_PUBLIC", public)
    assert Visitor(headers, {}).workspace(launched, invited=invited).fits is NO_CACHE


def test_the_entry_script_runs_with_no_request(monkeypatch):
    monkeypatch.setattr(main, "app_workspace", main.app_workspace.__wrapped__)
    app = AppTest.from_string("from explorer.app.main import main\nmain('')", default_timeout=300)
    app.query_params["data"] = "paper-tree"
    assert (list(app.run().exception), session_of(app).workspace.folder) == ([], None)


def test_a_guest_opens_on_the_language_model():
    start = {"data": LANGUAGE_MODEL}
    assert Workspace(start=start).for_guests().start == start


def test_a_guest_is_not_told_where_a_broken_plug_in_is(heuristics_file):
    workspace = Workspace(Plugins([heuristics_file]))
    heuristics_file.write_text("open(__file__ + '.gone')")
    source = "from explorer.widgets.workspace import watch_plugins\nwatch_plugins()"
    for own, told in ((workspace, True), (workspace.for_guests(), False)):
        app = run_script(source, Limits())
        session_of(app).workspace = own
        assert ("gone" in app.run().warning[0].value) == told


def test_the_owner_and_guests_share_no_result(workspace_folder):
    source = """import streamlit as st
from explorer.widgets.cache import remembered
from explorer.widgets.workspace import workspace
st.text(remembered("whose", lambda _: str(workspace().folder)))"""
    app = run_script(source, Limits())
    session_of(app).workspace = Workspace(folder=workspace_folder)
    assert app.run().text[0].value == str(workspace_folder)
    assert run_script(source, Limits()).text[0].value == "None"


@pytest.fixture
def invitation(tmp_path):
    return Invitation(Secret.of(tmp_path))


def answer(invitation, path, query, scheme="http"):
    scope = {"type": "http", "scheme": scheme, "headers": [(b"host", b"localhost")]}
    return invitation.answer(
        Request(scope | {"path": path, "query_string": query.encode()})
    ).headers


@pytest.mark.parametrize(
    ("path", "query", "target"),
    [
        ("/", "token=é", "./"),
        ("/data", "data=xor&token=&row=3", "./data?data=xor&row=3"),
        ("//demo.example/", "token=1&token=2", "./"),
    ],
)
def test_a_wrong_token_leaves_the_address_and_brings_no_cookie(path, query, target, invitation):
    headers = answer(invitation, path, query)
    assert (headers["location"], headers.get("set-cookie")) == (target, None)


def test_the_opened_address_works_once_and_the_printed_one_until_the_next_launch(invitation):
    def admits(launch, token):
        return "set-cookie" in answer(launch, "/", f"token={token}")

    tokens = [invitation.opened, invitation.printed] * 2
    assert [admits(invitation, token) for token in tokens] == [True, True, False, True]
    assert not admits(Invitation(invitation.secret), invitation.printed)


@pytest.mark.parametrize(("lasting", "scheme"), [(True, "http"), (False, "https")])
def test_the_cookie_lasts_as_its_secret_does(lasting, scheme, invitation):
    launch = Invitation(replace(invitation.secret, lasting=lasting))
    cookie = answer(launch, "/", f"token={launch.printed}", scheme)["set-cookie"]
    assert ("Max-Age" in cookie, "Secure" in cookie) == (lasting, scheme == "https")
