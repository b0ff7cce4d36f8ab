"""The secret that the owner's browser holds as a cookie. It is kept in the workspace's folder."""

import hashlib
import os
import re
import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from core.files import check_private

FILE = "owner-secret"


@dataclass(frozen=True)
class Secret:
    value: str = field(repr=False)
    lasting: bool
    """Whether the next launch will find it."""

    @classmethod
    def of(cls, folder: Path) -> "Secret":
        """The folder's secret. A new one replaces any that is damaged, or that others can read."""
        path = folder / FILE
        with suppress(OSError), path.open("rb") as file:
            check_private(os.fstat(file.fileno()))
            stored = file.read()
            if re.fullmatch(b"[0-9a-f]{64}", stored):
                return cls(stored.decode(), lasting=True)
        value = secrets.token_hex(32)
        try:
            path.unlink(missing_ok=True)
            with open(path, "x", opener=_open_privately) as new:
                new.write(value)
        except OSError:
            return cls(value, lasting=False)
        return cls(value, lasting=True)

    @property
    def cookie(self) -> str:
        """Its cookie's name. A host's ports share their cookies, so each secret has its own."""
        return f"pcc-owner-{hashlib.sha256(self.value.encode()).hexdigest()[:12]}"


def _open_privately(name: str, flags: int) -> int:
    return os.open(name, flags, 0o600)


def is_same(given: str, secret: str) -> bool:
    """Compares in constant time, whatever characters were given."""
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())
