"""Where the browser gets its Python."""

from pathlib import Path

from core.errors import InputError

VERSION = "314.0.8"
CDN = f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full/"
FOLDER = f"pyodide-{VERSION}/"

# These are renamed, as some web spaces serve .mjs as plain bytes, which no browser runs.
_SCRIPTS = {"pyodide.mjs": "pyodide.js", "pyodide.asm.mjs": "pyodide.asm.js"}
_DATA = ("pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")

NOTICE = f"""Pyodide {VERSION}, in {FOLDER}

It is copied unchanged, and is under the Mozilla Public License 2.0, https://mozilla.org/MPL/2.0/.
Its source is at https://github.com/pyodide/pyodide. It contains Python, which is under the Python
Software Foundation License, https://docs.python.org/3/license.html.
"""


def copied(folder: Path) -> dict[str, bytes]:
    """The files that a site needs of a local Pyodide, by their names in the site."""
    advice = f"`npm install pyodide@{VERSION}` puts the right one in node_modules/pyodide."
    files = {}
    for name in (*_SCRIPTS, *_DATA):
        try:
            files[FOLDER + _SCRIPTS.get(name, name)] = (folder / name).read_bytes()
        except OSError as error:
            raise InputError(
                f"--pyodide: cannot read {folder / name}: {error.strerror}. {advice}"
            ) from error
    if f'"{VERSION}"'.encode() not in files[f"{FOLDER}pyodide.js"]:
        raise InputError(f"--pyodide: {folder} is not version {VERSION}. {advice}")
    return files


def location(*, local: bool) -> dict[str, str]:
    """For the worker: the folder, and the two scripts in it."""
    loader, runtime = _SCRIPTS.values() if local else _SCRIPTS
    return {"folder": FOLDER if local else CDN, "loader": loader, "runtime": runtime}
