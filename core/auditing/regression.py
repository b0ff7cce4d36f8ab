"""A counterexample as a pytest file."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from core.searching.heuristic import Heuristic
from core.searching.own_trees import TableTree
from core.searching.prefixes import spell

_TEMPLATE = '''"""Fails until the heuristic is admissible on this tree."""

{imports}from core import TableTree, audit

{heuristic}

# P(next label = 1 | prefix), or one probability for each value.
TREE = TableTree(
    {{
{entries}
    }}
)


def test_the_heuristic_is_admissible():
    report = audit(TREE, HEURISTIC)
    assert report.admissible, "; ".join(
        f"at {{v.prefix}}, h = {{v.h:.9g}} but leaf {{v.leaf}} gives {{v.h_star:.9g}}"
        for v in report.violations
    )
'''


def is_pytest_file(path: Path) -> bool:
    """Whether `pytest_file` wrote it."""
    with suppress(OSError):
        return path.read_bytes().startswith(_TEMPLATE.splitlines()[0].encode())
    return False


def pytest_file(tree: TableTree, heuristic: Heuristic, files: Mapping[str, Path]) -> str:
    """The text of a test that fails as long as the heuristic does on this tree.

    `files` has the file of each plug-in function that is not installed.
    """
    if heuristic.formula is None and heuristic.title in files:
        imports = "import runpy\nfrom pathlib import Path\n\n"
        source = (
            "# Keep this file beside that one.\n"
            f"FILE = Path(__file__).with_name({files[heuristic.title].name!r})\n"
            f"HEURISTIC = runpy.run_path(str(FILE))[{heuristic.title!r}]"
        )
    else:
        imports = ""
        source = f"# Mend it here.\nHEURISTIC = {heuristic.formula or heuristic.name!r}"
    entries = (
        f"        {spell(node)!r}: {edges[1] if len(edges) == 2 else list(edges)!r},"
        for node, edges in tree.table.items()
    )
    return _TEMPLATE.format(imports=imports, heuristic=source, entries="\n".join(entries))
