"""The playground's answer to a press of Search or Audit."""

from collections.abc import Mapping

from core.catalogue import ANY_ASTAR, KINDS
from core.searching.kinds import HEURISTIC, MethodKind
from core.searching.method import Method
from core.searching.tree import BaseTree
from core.searching.tree_text import parse_tree
from explorer.course.site.results import Json, audited, searched
from explorer.course.site.worker.leftovers import tidied_afterwards
from explorer.course.site.worker.student_code import StudentCode, pointing_at_line


def reply(request: Json) -> Json:
    """`request` has an `action`, a `tree`, the `code`, a method's `kind`, and `values` by label."""
    tree = parse_tree(request["tree"])
    code = StudentCode(request["code"])
    kind = next(kind for kind in (ANY_ASTAR, *KINDS) if kind.key == request["kind"])
    with tidied_afterwards(), pointing_at_line(code):
        if request["action"] == "audit":
            shown = _audit(tree, code, kind)
        else:
            shown = searched(tree, _method(code, kind, request["values"]))
    shown["notes"] = code.notes
    return shown


def _audit(tree: BaseTree, code: StudentCode, kind: MethodKind) -> Json:
    heuristic = code.heuristic()
    if kind is not ANY_ASTAR or code.method is not None:
        code.notes.append("An audit always runs A* with your heuristic.")
    return audited(tree, heuristic)


def _method(code: StudentCode, kind: MethodKind, texts: Mapping[str, str]) -> Method:
    if kind is ANY_ASTAR and code.method is not None:
        return code.method
    if HEURISTIC not in kind.parameters:
        code.notes.append(f"{kind.title} does not use your code.")
    values = [
        code.heuristic()
        if parameter is HEURISTIC
        else parameter.parse(texts[parameter.label], kind.title)
        for parameter in kind.parameters
    ]
    return kind.make(*values)
