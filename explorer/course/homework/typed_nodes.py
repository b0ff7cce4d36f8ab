"""Reading the nodes that were typed into a spreadsheet's cell."""

import difflib
import re

from core.errors import InputError
from core.searching.graph_spelling import plainly
from explorer.course.homework.tables import folded
from explorer.course.node_names import ROOT, STOP, VIA, PlaceNames

WRONG = "?"
"""What to type for an answer that is illegible, or is no number or node at all."""
_BETWEEN = r"(?:[\s,;>→⇒➔⟶–—]|-+>?|=>)+"
_AROUND = "'\"`()[]"


def typed_bits(column: str, cell: str, depth: int) -> list[str]:
    words = (word.strip(_AROUND) for word in re.split(_BETWEEN, cell.lower().removesuffix(".")))
    nodes = list(filter(None, words))
    for node in nodes:
        if node not in (ROOT, STOP, WRONG) and not re.fullmatch(f"[01]{{1,{depth}}}", node):
            raise unreadable(column, node, "no node")
    return nodes


def typed_leaf(cell: str, depth: int, notes: list[str]) -> str:
    """A spreadsheet that takes the leaf 011 for a number makes it 11, or 11.0."""
    nodes = typed_bits("answer", re.sub(r"[.,]0+$", "", cell), depth)
    if len(nodes) != 1:
        raise unreadable("answer", cell, "not one node")
    [node] = nodes
    if re.fullmatch("0|1[01]*", node) and len(node) < depth:
        notes.append(f"The answer {node} was read as {node.zfill(depth)}.")
        return node.zfill(depth)
    return node


def typed_places(column: str, cell: str, names: PlaceNames) -> list[str]:
    """Nodes of a graph, such as "C" or "C via A". A name may have spaces in it."""
    known = {plainly(folded(name)): name for name in (*names.graph.names, STOP, WRONG)}
    place = "|".join(map(re.escape, sorted(known, key=len, reverse=True)))
    between = f"(?:{_BETWEEN}|[{re.escape(_AROUND)}.])*+"
    if all(len(name) == 1 for name in names.graph.names):
        pattern = re.compile(f"{between}(via )?({place})")  # SBCG needs no spaces
    else:
        pattern = re.compile(rf"{between}(via )?({place})(?!\w)")
    text = re.sub(r" (\([0-9., ]+\)|= ?[0-9., ]+)$", "", plainly(folded(cell)))  # a path's cost
    nodes: list[str] = []
    at = 0
    while found := pattern.match(text, at):
        if found[1] and nodes:
            nodes[-1] += VIA + known[found[2]]
        else:
            nodes.append(known[found[2]])
        at = found.end()
    if rest := re.sub(f"^{between}", "", text[at:]):
        word = re.split("[,;>→]| -", rest)[0].strip()
        close = difflib.get_close_matches(word[:60], known, n=1)
        hint = f" (is it {known[close[0]]}?)" if close else ""
        raise unreadable(column, word, f"no place of this graph{hint}")
    return nodes


def typed_goal(cell: str, names: PlaceNames) -> str:
    """The name of the node at the end of a typed path. The start may be left out."""
    places = typed_places("answer", cell, names)
    if len(places) == 1 and (places == [WRONG] or names.node(places[0]) is not None):
        return places[0]
    try:
        return names.of(names.graph.prefix_of(places)) or " → ".join(places)
    except InputError:  # it is no path, and so a wrong answer
        return " → ".join(places)


def unreadable(column: str, text: str, what: str) -> InputError:
    return InputError(
        f"Under {column!r}, {text!r:.40} is {what}. "
        f"Mend it, or type {WRONG} if the student wrote so."
    )
