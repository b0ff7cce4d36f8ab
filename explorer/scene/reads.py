"""What a heuristic read at one node: in words, and as marks on the tree's edges."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from core.annotation.columns import MOST_READS_DRAWN, drawn_children
from core.annotation.drawn import RULED_OUT, is_group
from core.annotation.selection import MOST_SIBLINGS
from core.auditing.report import Check
from core.searching.prefixes import Prefix
from core.searching.tree import BaseTree
from explorer.scene.notation import Labels, counted, listed

MOST_READS_NAMED = 3


def is_accused(check: Check) -> bool:
    """Whether h is below J, and was seen to fail on the tree that shows it."""
    return check.counterexample is not None


def reads_in_words(check: Check, tree: BaseTree, labels: Labels) -> tuple[str, str]:
    """What the heuristic read, and what follows from that, if anything does."""
    if check.read_weights:
        what = "It read the model’s weights, which tell about all edges at once."
        if check.is_justified:
            return what, _what_follows(check, tree, labels)
        return f"{what} So its reads say nothing for it or against it.", ""
    if labels.graph and not (check.read or check.asked_bound):  # it goes by the place's name
        return "", ""
    return _what_was_read(check, labels), _what_follows(check, tree, labels)


def _what_was_read(check: Check, labels: Labels) -> str:
    if not check.read:
        return "It asked a built-in bound." if check.asked_bound else "It read no edge."
    if check.read == (check.prefix,):
        where = "this node"
    elif len(check.read) <= MOST_READS_NAMED:
        named = labels.telling_apart(check.read).node
        where = listed(["this node" if it == check.prefix else named(it) for it in check.read])
    else:
        where = counted(len(check.read), "node")
    if check.asked_bound:
        return f"It asked a built-in bound, and read the edges out of {where}."
    return f"It read the edges out of {where}."


def _what_follows(check: Check, tree: BaseTree, labels: Labels) -> str:
    h, most = labels.scale.apart(check.log_h, check.log_justified)
    if check.is_justified:
        beyond = "cost less" if labels.scale.costs else "give more"
        return f"No path from here can {beyond} than {most}, whatever the unread edges are."
    if labels.graph:  # it may know the places by their names
        return ""
    if not is_accused(check):
        doubt = f"That alone leaves room for {most}, which is more than h."
        if check.is_violation:
            return doubt
        return (
            f"{doubt} But it was not seen to fail on a tree made to show that, so it is not "
            "blamed. It may remember what it read earlier."
        )
    if check.overlooked == check.prefix:
        if check.asked_bound:
            return f"That allows up to {most} here, yet it returned only {h}."
        return f"It never looked below this node, where up to {most} may lie."
    end = labels.node(check.overlooked)
    if _passed_by(check, tree):
        return f"It never looked below {end}, where up to {most} may lie."
    return f"By its own reads, the way to {end} may give {most}, yet it returned only {h}."


def _passed_by(check: Check, tree: BaseTree) -> bool:
    """Whether the fault is a branch that was left unread, rather than a slip in the arithmetic.

    It is, if the heuristic went deeper elsewhere, or skipped a node on the way to this branch.
    A built-in bound leaves branches unread too, but allows for those below its node.
    """
    end = check.overlooked
    if tree.is_leaf(end) or any(end[: len(node)] == node for node in check.bounds_at):
        return False
    way = [end[:level] for level in range(len(check.prefix), len(end))]
    read = {*check.read, *check.bounds_at}
    return not read.issuperset(way) or any(len(node) >= len(end) for node in read)


def overlooked_node(check: Check, tree: BaseTree) -> Prefix | None:
    """The node below which an accused heuristic should have looked, if that is its fault."""
    if is_accused(check) and check.overlooked != check.prefix and _passed_by(check, tree):
        return check.overlooked
    return None


def nodes_to_draw(check: Check, tree: BaseTree) -> list[Prefix]:
    """The ends of all that `EdgeMarks` marks for a node. Of many reads, only the first count."""
    nodes = [check.prefix, *_marked_ends(check)]
    for node in check.read[:MOST_READS_DRAWN]:
        nodes += drawn_children(tree, node)
    return nodes


def _marked_ends(check: Check) -> Iterator[Prefix]:
    if is_accused(check):
        yield check.overlooked
    if check.is_violation:
        yield check.leaf


class EdgeMarks:
    """The marks of `types.AuditedNode`. `parents` has each drawn node's nearest drawn ancestor."""

    def __init__(self, parents: Mapping[Prefix, Prefix], tree: BaseTree) -> None:
        self._parents = parents
        self._tree = tree
        self._children = defaultdict[Prefix, list[Prefix]](list)
        for node, parent in parents.items():
            if node and node[-1] != RULED_OUT:
                self._children[parent].append(node)

    def of(self, check: Check) -> dict[Prefix, str]:
        """Each marked edge, by the node that it leads to."""
        marks = dict.fromkeys(self._read(check), "n")
        if is_accused(check):
            marks |= dict.fromkeys(self._way(check.prefix, check.overlooked), "o")
        if check.is_violation:
            for node in self._way(check.prefix, check.leaf):
                marks[node] = marks.get(node, "b").upper()
        return marks

    def lack_nodes(self, check: Check) -> bool:
        """Whether a scene with the check's `nodes_to_draw` would show more than this one."""
        if any(end not in self._parents for end in _marked_ends(check)):
            return True
        for node in check.read[:MOST_READS_DRAWN]:
            width = self._tree.arities[len(node)]
            drawn = sum(not is_group(child) for child in self._children.get(node, ()))
            if drawn < (width if width <= MOST_SIBLINGS else 1):
                return True
        return False

    def lack_reads(self, check: Check) -> bool:
        return any(node not in self._children for node in check.read)

    def _read(self, check: Check) -> Iterator[Prefix]:
        """A line that stands for several folded edges counts only if all of them were read."""
        read = set(check.read)
        for node in check.read:
            for child in self._children.get(node, ()):
                if all(child[:level] in read for level in range(len(node) + 1, len(child))):
                    yield child

    def _way(self, start: Prefix, end: Prefix) -> list[Prefix]:
        """The drawn nodes below `start` on the way to `end`."""
        way = (end[:level] for level in range(len(start) + 1, len(end) + 1))
        return [node for node in way if node in self._parents]
