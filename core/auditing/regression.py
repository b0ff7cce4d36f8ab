"""A counterexample as a pytest file."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from core.searching.heuristic import Heuristic
from core.searching.linear_tree import LinearTree
from core.searching.prefixes import spell
from core.searching.tree_text import SmallTree, table_entries

_TEMPLATE = '''"""Fails until the heuristic is admissible on this tree."""

{imports}from core import {kind}, audit

{heuristic}

{tree}


def test_the_heuristic_is_admissible():
    report = audit(TREE, HEURISTIC)
    assert report.admissible, "; ".join(
        f"at {{v.prefix}}, h = {{v.h:.9g}} but leaf {{v.leaf}} gives {{v.h_star:.9g}}"
        for v in report.violations
    )
'''
_TABLE = """# P(next label = 1 | prefix), or one probability for each value.
TREE = TableTree(
    {{
{entries}
    }}{options}
)"""
_LINEAR = """# P(1 | prefix) = sigmoid(scores[j] + sum(weights[j][k] * prefix[k] for k < j))
TREE = LinearTree(
    scores=[{scores}],
    weights={weights},
)"""


def is_pytest_file(path: Path) -> bool:
    """Whether `pytest_file` wrote it."""
    with suppress(OSError):
        return path.read_bytes().startswith(_TEMPLATE.splitlines()[0].encode())
    return False


def pytest_file(tree: SmallTree, heuristic: Heuristic, files: Mapping[str, Path]) -> str:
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
    kind = "LinearTree" if isinstance(tree, LinearTree) else "TableTree"
    return _TEMPLATE.format(imports=imports, kind=kind, heuristic=source, tree=_source_of(tree))


def _source_of(tree: SmallTree) -> str:
    if isinstance(tree, LinearTree):
        scores, weights = tree.linear
        return _LINEAR.format(
            scores=", ".join(map(repr, scores)).replace("-inf", 'float("-inf")'),
            weights=[list(line[:level]) for level, line in enumerate(weights)],
        )
    entries = table_entries(tree).items()
    return _TABLE.format(
        entries="\n".join(f"        {spell(node)!r}: {entry!r}," for node, entry in entries),
        options="" if tree.outline.normalised else ",\n    normalised=False,",
    )
