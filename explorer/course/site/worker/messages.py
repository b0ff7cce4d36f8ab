"""The one way in for `player/hosts/worker.js`: JSON comes in, and JSON goes out."""

import io
import json
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import cached_property, partial
from pathlib import Path

from core.catalogue import Catalogue
from core.errors import InputError
from core.plugins import PluginFiles, Plugins
from explorer.course import exercises
from explorer.course.site.worker import playground
from explorer.course.site.worker.student_code import CodeError

MOST_PRINTED = 10_000
PLUGINS = Path(__file__).parents[4] / "plugins"
GRAPHS = PLUGINS.with_name("graphs.json")


def answer(page: str, request: str, on_print: Callable[[str], object]) -> str:
    """Either a `reply`, or an `error` for the student with the `line` of their code, if any."""
    printed = _Printed(on_print)
    try:
        with redirect_stdout(printed), redirect_stderr(printed):
            reply: object
            if page == "playground":
                reply = playground.reply(json.loads(request))
            else:
                reply = exercises.reply(json.loads(request), _CATALOGUE, _graphs())
    except InputError as error:
        line = error.line if isinstance(error, CodeError) else None
        return json.dumps({"error": str(error), "line": line})
    return json.dumps({"reply": reply})


def _graphs() -> exercises.Graphs:
    texts = json.loads(GRAPHS.read_bytes()) if GRAPHS.exists() else {}
    return {name: partial(str, text) for name, text in texts.items()}


class _Published(Catalogue):
    """The site's methods. If a plug-in cannot run in the browser, the built-in ones still work."""

    @cached_property
    def plugins(self) -> Plugins:
        return PluginFiles(sorted(map(str, PLUGINS.glob("*/*"))))

    @property
    def own_names(self) -> list[str]:
        with suppress(InputError):
            return super().own_names
        return []


_CATALOGUE = _Published()


class _Printed(io.TextIOBase):
    """Sends printed text to the page at once, so that it is not lost if the worker is stopped."""

    def __init__(self, on_print: Callable[[str], object]) -> None:
        self._on_print = on_print
        self._left = MOST_PRINTED

    def write(self, text: str) -> int:
        if text and self._left >= 0:
            shown = text[: self._left]
            if len(text) > self._left:
                shown += f"\n… Only the first {MOST_PRINTED:,} characters are shown."
            self._on_print(shown)
            self._left -= len(text)
        return len(text)
