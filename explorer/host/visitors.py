"""Who a visitor is, by the request that opened the visit, and what of the workspace they get."""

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
    """Once for a launch, as one that cannot be stored would be new each time."""
    return Secret.of(folder)


@dataclass(frozen=True)
class Visitor:
    headers: Mapping[str, str]
    """By their names in lower case."""
    cookies: Mapping[str, str]
    address: str | None = None
    """Where the connection comes from; None for this machine."""

    def holds(self, secret: Secret) -> bool:
        """A page on another port of this host can have the cookie sent, but is not the owner."""
        hosts = self.headers.get("host"), self.headers.get("x-forwarded-host")
        if "origin" in self.headers and self.headers["origin"].partition("://")[2] not in hosts:
            return False
        return is_same(self.cookies.get(secret.cookie, ""), secret.value)

    @property
    def is_local(self) -> bool:
        if any(map(_FORWARDING.search, self.headers)):
            return False
        named = [self.headers[name] for name in ("host", "origin") if name in self.headers]
        return all(map(_is_loopback, [self.address or "localhost", *map(_hostname, named)]))

    def workspace(self, launched: Workspace, *, invited: bool) -> Workspace:
        """`invited` says whether the launch has printed an address for the owner."""
        if launched.folder is None:
            return launched
        if is_public():  # by Streamlit's secrets, which the command reads only once it has begun
            return replace(launched.keeping_nothing(), limits=PUBLIC)
        if self.holds(secret_of(launched.folder)):
            return launched
        if not self.is_local:
            return replace(launched.for_guests(), limits=PUBLIC)
        # With no address to open, whoever has started the app is among the local visitors.
        return launched.for_guests() if invited else launched.keeping_nothing()


def _hostname(named: str) -> str:
    """Of a host with its port, or of an origin."""
    try:
        return urlsplit(named if "://" in named else f"//{named}").hostname or ""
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
