"""The player's files as the single script and style sheet that a host page can inline."""

import re
from importlib.resources import files

_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w-]+\.js)";\n', re.MULTILINE)


def script(entry: str) -> str:
    """`entry` after the modules that it imports. They share one scope, so names must be unique."""
    sources: dict[str, str] = {}

    def include(name: str) -> None:
        if name not in sources:
            source = _read(name)
            for imported in _IMPORT.findall(source):
                include(imported)
            sources[name] = _IMPORT.sub("", source)

    include(entry)
    return "\n".join(sources.values())


def style() -> str:
    return "\n".join(
        map(_read, ("player.css", "stage.css", "tree.css", "panel.css", "teaching.css"))
    )


def _read(name: str) -> str:
    return (files("explorer.player") / name).read_text(encoding="utf-8")
