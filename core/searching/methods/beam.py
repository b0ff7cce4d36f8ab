"""Beam search: level by level, keeping only the best few."""

from core.searching.events import Result
from core.searching.kinds import MethodKind, Parameter
from core.searching.method import Method
from core.searching.nodes import best_answer
from core.searching.prefetching import prefetch
from core.searching.run import Run


class Beam(Method):
    frontier = "beam, then its children"
    why = "the beam goes level by level, {highest} g first"
    why_pruned = "to fit the beam"
    pseudocode = (
        ("beam ← {root}", "start"),
        "for each level:",
        ("  visit and expand each in beam", "expand"),
        ("  beam ← the B children of best g", "prune"),
        ("return the best leaf visited", "answer"),
    )

    def __init__(self, width: int) -> None:
        self.width = width
        self.name = f"beam:{width}"
        self.title = f"Beam, B = {width}"

    def solve(self, run: Run) -> Result:
        beam = [run.root]
        ends = []
        children = run.queue()
        while beam:
            prefetch(run, beam)
            for node in beam:
                run.visit(node)
                children.add_children(node)
            ends += [node for node in beam if run.is_leaf(node) or node.children == ()]
            beam = []
            while len(beam) < self.width:
                child = children.pop()
                if child is None:
                    break
                beam.append(child)
            children.prune("beam")
        return run.finish(best_answer(ends))


WIDTH = Parameter("Width B", "How many nodes the beam keeps on each level.", default=2, low=1)
KIND = MethodKind(
    "beam",
    "Beam",
    Beam,
    (WIDTH,),
    about="Goes level by level, and keeps only the B likeliest nodes of each.",
)
