"""Whether a visitor is the owner, local or remote, and which part of the workspace they get."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from ipaddress import IPv6Address, ip_address
from pathlib import Path
from urllib.parse import urlsplit

from explorer.host.limits import PUBLIC, is_public
from explorer.host.owner import Secret, is_same
from explorer.host.workspace import Workspace

# The headers that proxies, tunnels and content networks add.
_FORWARDING = re.compile(r"forwarded|^via$|(real|client|connecting)-?ip$|^x-original-|^cdn-loop$")


@cache
def secret_of(folder: Path) -> Secret:
    """Cached, because a secret that cannot be stored would differ at each call."""
    return Secret.of(folder)


@dataclass(frozen=True)
class Visitor:
    headers: Mapping[str, str]
    """By their names in lower case."""
    cookies: Mapping[str, str]
    address: str | None = None
    """Where the connection comes from; None for this machine."""

    def holds(self, secret: Secret) -> bool:
        """Whether the request has the owner's cookie, and comes from one of the app's own pages."""
        # The browser also sends the cookie for a page on another port of this host.
        if "origin" in self.headers:
            origin = self.headers["origin"].partition("://")[2]
            if origin not in (self.headers.get("host"), self.headers.get("x-forwarded-host")):
                return False
        return is_same(self.cookies.get(secret.cookie, ""), secret.value)

    @property
    def is_local(self) -> bool:
        """Whether the request comes straight from this machine, through no proxy."""
        if any(_FORWARDING.search(name) for name in self.headers):
            return False
        hosts = [self.address or "localhost"]
        for name in ("host", "origin"):
            if name in self.headers:
                hosts.append(_hostname(self.headers[name]))
        return all(_is_loopback(host) for host in hosts)

    def workspace(self, launched: Workspace, *, invited: bool) -> Workspace:
        """`invited` says whether the launch has printed an address for the owner."""
        if launched.folder is None:
            return launched
        if is_public():  # Streamlit's secrets can say so after the workspace has been made
            return replace(launched.keeping_nothing(), limits=PUBLIC)
        if self.holds(secret_of(launched.folder)):
            return launched
        if not self.is_local:
            return replace(launched.for_guests(), limits=PUBLIC)
        # Without a printed address, a local visitor may be the person who started the app.
        return launched.for_guests() if invited else launched.keeping_nothing()


def _hostname(header: str) -> str:
    """The host's name in a Host or Origin header."""
    try:
        return urlsplit(header if "://" in header else f"//{header}").hostname or ""
    except ValueError:
        return ""


def _is_loopback(name: str) -> bool:
    try:
        address = ip_address(name)
    except ValueError:
        return name == "localhost" or name.endswith(".localhost")
    if isinstance(address, IPv6Address) and address.ipv4_mapped:
        return address.ipv4_mapped.is_loopback
    return address.is_loopback
