"""Our Python for the browser: the modules that need only the standard library, as one zip."""

import ast
import io
import json
import sys
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import core

_MODULES = (
    "core/*.py",
    "core/annotation/*.py",
    "core/auditing/**/*.py",
    "core/sources/__init__.py",
    "core/sources/fair_trees.py",
    "core/heuristics/*.py",
    "core/rules/*.py",
    "core/searching/**/*.py",
    "core/stored/__init__.py",
    "core/stored/old_names.py",
    "explorer/__init__.py",
    "explorer/course/*.py",
    "explorer/course/site/__init__.py",
    "explorer/course/site/results.py",
    "explorer/course/site/worker/*.py",
    "explorer/scene/*.py",
)


def archive(plugins: Sequence[Path], graphs: Mapping[str, str]) -> bytes:
    """`graphs` has the text of each by its name."""
    root = Path(core.__file__).parents[1]
    paths = {p.relative_to(root).as_posix(): p for each in _MODULES for p in root.glob(each)}
    # Each plug-in gets a numbered folder, which keeps their order and allows equal names.
    paths |= {f"plugins/{place:03}/{path.name}": path for place, path in enumerate(plugins)}
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as target:
        for name, path in sorted(paths.items()):
            # A ZipInfo has no date of its own, so the same sources give the same bytes.
            target.writestr(zipfile.ZipInfo(name), path.read_bytes(), zipfile.ZIP_DEFLATED)
        target.writestr(zipfile.ZipInfo("graphs.json"), json.dumps(graphs), zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def lacking(plugin: Path) -> list[str]:
    """The packages that a plug-in imports at its top level, and that the browser's Python lacks."""
    imported = set[str]()
    for statement in ast.parse(plugin.read_bytes()).body:
        if isinstance(statement, ast.Import):
            imported |= {alias.name for alias in statement.names}
        elif isinstance(statement, ast.ImportFrom):
            imported.add(statement.module or "")
    packages = {name.partition(".")[0] for name in imported}
    return sorted(packages - sys.stdlib_module_names - {"core"})
