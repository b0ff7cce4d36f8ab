"""Each use of Streamlit's and Starlette's internals still does what the app needs of it."""

import asyncio
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Thread
from types import SimpleNamespace

import click
import pytest
import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.requests import Request
from streamlit.runtime import Runtime
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.media_file_storage import MediaFileStorageError
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage
from streamlit.testing.v1 import AppTest

from explorer.host import internals


def test_streamlits_command_runs_in_this_process_and_returns(capsys):
    internals.run_streamlit(["--version"])
    assert st.__version__ in capsys.readouterr().out
    with pytest.raises(click.UsageError, match="does not exist"):
        internals.run_streamlit(["run", "no-such-script.py"])


def test_an_interrupt_ends_streamlits_command_quietly(monkeypatch, capsys):
    def interrupted(*_, **__):
        print("serving")
        raise KeyboardInterrupt

    monkeypatch.setattr(internals.cli.main.commands["run"], "callback", interrupted)
    internals.run_streamlit(["run", "app.py"])
    printed = capsys.readouterr()
    assert (printed.out.strip(), printed.err.strip()) == ("serving", "")


def test_the_servers_limit_on_uploads_can_be_set_while_it_runs():
    before = st.get_option("server.maxUploadSize")
    try:
        internals.limit_uploads(7)
        app = AppTest.from_string("import streamlit as st\nst.file_uploader('File')").run(
            timeout=60
        )
        assert app.get("file_uploader")[0].proto.max_upload_size_mb == 7
    finally:
        internals.limit_uploads(before)


def test_a_large_upload_passes_through_no_file(monkeypatch):
    head = b'--end\r\nContent-Disposition: form-data; name="file"; filename="own.csv"\r\n\r\n'

    async def receive():
        return {"type": "http.request", "body": head + bytes(2**21) + b"\r\n--end--"}

    async def in_a_file():
        headers = [(b"content-type", b"multipart/form-data; boundary=end")]
        async with Request({"type": "http", "headers": headers}, receive).form() as form:
            return form["file"].file.name is not None

    monkeypatch.setattr(MultiPartParser, "spool_max_size", 2**20)
    with ThreadPoolExecutor() as thread:  # Playwright may have a loop running in this one
        assert thread.submit(asyncio.run, in_a_file()).result()
        internals.receive_in_memory()
        assert not thread.submit(asyncio.run, in_a_file()).result()


def test_a_dict_reaches_a_component_without_pandas():
    program = """
import sys
from streamlit.testing.v1 import AppTest
from explorer.host import internals
{}
script = "import streamlit as st; st.components.v2.component('c', js=';')(data=dict(a=dict(b=1)))"
[sent] = AppTest.from_string(script).run(timeout=60).get("bidi_component")
print(sent.proto.json, "pandas" in sys.modules)
"""

    def printed(line):
        return subprocess.check_output([sys.executable, "-c", program.format(line)], text=True)

    # Once Streamlit does without pandas here, `send_no_tables_to_components` can go.
    assert printed("") == '{"a": {"b": 1}} True\n'
    assert printed("internals.send_no_tables_to_components()") == '{"a": {"b": 1}} False\n'


def test_a_held_download_lasts_until_its_visit_runs_again(monkeypatch):
    script = """
import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from explorer.host.internals import download_holder
st.session_state.hold = download_holder()
st.session_state.visit = get_script_run_ctx().session_id
"""
    state = AppTest.from_string(script).run(timeout=60).session_state
    storage = MemoryMediaFileStorage("/media")
    files = MediaFileManager(storage)
    monkeypatch.setattr(Runtime, "_instance", SimpleNamespace(media_file_mgr=files))

    def download(content):
        """As a click does it: Streamlit calls for the content in a thread of no visit."""
        url = files.execute_deferred(files.add_deferred(lambda: content, "text/csv", "1", "a.csv"))
        return url.rpartition("/")[2]

    def is_there_after_two_runs(name):
        files.remove_orphaned_files()
        files.remove_orphaned_files()
        try:
            storage.get_file(name)
        except MediaFileStorageError:
            return False
        return True

    # Once Streamlit keeps this one too, `download_holder` can go.
    assert not is_there_after_two_runs(download(b"not held"))
    thread = Thread(target=state["hold"], args=(b"held", "text/csv", "a.csv"))
    thread.start()
    thread.join()
    held = download(b"held")
    assert is_there_after_two_runs(held)
    files.clear_session_refs(state["visit"])
    assert not is_there_after_two_runs(held)


def test_a_visit_and_a_server_are_told_from_plain_python():
    source = """import streamlit as st
from explorer.host import internals
st.text(f"{internals.is_in_visit()} {internals.is_serving()}")"""
    assert AppTest.from_string(source, default_timeout=300).run().text[0].value == "True True"
    assert (internals.is_in_visit(), internals.is_serving()) == (False, False)
