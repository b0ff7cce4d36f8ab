"""Graph search: A* that never expands a state twice. It is exact if h is consistent."""

from core.searching.by_place import ByPlace
from core.searching.events import Result
from core.searching.heuristic import Heuristic
from core.searching.kinds import HEURISTIC, MethodKind
from core.searching.meetings import Meetings
from core.searching.method import Method
from core.searching.run import Run
from core.searching.tree import BaseTree


class GraphSearch(Method):
    """Without a heuristic, it is Dijkstra's algorithm."""

    priority = "e"
    why = "it has the {highest} {e} in the queue"
    pseudocode = (
        ("queue ← {root}", "start"),
        "loop:",
        "  n ← take the {highest} {e} = g {times} h",
        ("  if n is a leaf: return n", "answer"),
        ("  close n; queue its children", "expand"),
        ("  drop repeats of a state", "prune"),
    )

    def __init__(self, heuristic: Heuristic | None = None) -> None:
        self.heuristic = heuristic
        self.exact = heuristic is None or heuristic.admissible  # the bounds are consistent too
        if heuristic is not None:
            self.name = f"graph:{heuristic.name}"
            self.title = f"Graph search with {heuristic.title}"

    def suited_to(self, tree: BaseTree) -> Method:
        if not (tree.outline.graph and self.heuristic and self.heuristic.admissible):
            return self
        suited = GraphSearch(ByPlace(self.heuristic))
        suited.name = self.name
        return suited

    def solve(self, run: Run) -> Result:
        meetings = Meetings(run, reopens=False)
        queue = run.queue(run.root)
        last = run.root
        while node := queue.pop():
            meetings.meet(node)  # a wide node's children are created only as they leave the queue
            if node.pruned:
                continue
            run.visit(node)
            if run.is_leaf(node):
                is_dijkstra = not any(each.log_h for each in run.explored.nodes)
                return run.finish(node, proven=self.exact or is_dijkstra)
            queue.add_children(node)
            for child in node.children or ():
                meetings.meet(child)
            last = node
        return run.finish(last)


KIND = MethodKind(
    "graph",
    "Graph search",
    GraphSearch,
    (HEURISTIC,),
    about="A* that never expands a state twice. An inconsistent estimate can mislead it.",
)
