"""What the app was started with. Only the command line names a place on the server."""

from dataclasses import dataclass
from pathlib import Path


@dataclass
class Launch:
    lessons: Path | None = None


LAUNCH = Launch()
