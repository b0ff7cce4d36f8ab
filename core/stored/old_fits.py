"""The files that 1.0.0 and 1.1.0 kept in the cache of fits.

No later release can use them, and they may hold the words of an upload.
"""

import re
from pathlib import Path

# A fit, or the draft of one that a killed process left behind.
_OLD_FILE = re.compile(r"[0-9a-f]{64}\.fit|\.[0-9a-f]{32}\.part")


def delete_old_fits(folder: Path) -> None:
    for path in folder.iterdir():
        if _OLD_FILE.fullmatch(path.name):
            path.unlink(missing_ok=True)
