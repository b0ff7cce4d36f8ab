"""What `pcc-explorer` has Streamlit run: the app, with a way in for its owner."""

import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware import Middleware

from explorer.app.main import HERE, host_is_public
from explorer.cli.workspace import app_workspace
from explorer.host.invitation import PARAMETER, Invitation
from explorer.host.visitors import secret_of

folder = None if host_is_public() else app_workspace(tuple(sys.argv[1:])).folder
invitation = None if folder is None else Invitation(secret_of(folder))


@asynccontextmanager
async def print_address(_: st.App) -> AsyncIterator[None]:
    """Print the app's address, and open a browser. The port is known only once the server runs."""
    url = _url()
    if invitation is None:
        print(f"PCC Explorer is open to the public at\n\n  {url}\n", flush=True)
    else:
        print(
            "Open PCC Explorer at this address. It makes a browser the owner's, so keep it to "
            f"yourself.\n\n  {url}?{PARAMETER}={invitation.printed}\n",
            flush=True,
        )
        if not invitation.secret.lasting:
            print(f"{folder} cannot be written, so the owner must open each launch's address.")
        url += f"?{PARAMETER}={invitation.opened}"
    if not st.get_option("server.headless"):
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    yield


def _url() -> str:
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    host = st.get_option("server.address")
    if host in (None, "", "0.0.0.0", "::"):
        host = "localhost"
    elif ":" in host:
        host = f"[{host}]"
    path = st.get_option("server.baseUrlPath").strip("/")
    return f"{scheme}://{host}:{st.get_option('server.port')}/{path}"


app = st.App(
    HERE / "main.py",
    lifespan=print_address,
    middleware=[] if invitation is None else [Middleware(invitation.middleware)],
)
