"""Beam search: level by level, keeping only the best few."""

from itertools import islice

from core.searching.events import Result
from core.searching.kinds import MethodKind, Parameter
from core.searching.method import Method
from core.searching.nodes import best_first
from core.searching.run import Run


class Beam(Method):
    frontier = "beam, then its children"
    why, why_pruned = "the beam goes level by level, {highest} g first", "to fit the beam"
    pseudocode = (
        ("beam ← {root}", "start"),
        "for each level:",
        ("  visit and expand each in beam", "expand"),
        ("  beam ← the B children of best g", "prune"),
        ("return the best leaf visited", "answer"),
    )

    def __init__(self, width: int) -> None:
        self.width, self.name, self.title = width, f"beam:{width}", f"Beam, B = {width}"

    def solve(self, run: Run) -> Result:
        beam, leaves, children = [run.root], [], run.queue()
        while beam:
            run.prefetch(beam)
            for node in beam:
                run.visit(node)
                children.add_children(node)
            leaves += list(filter(run.is_leaf, beam))
            beam = list(filter(None, islice(iter(children.pop, None), self.width)))
            children.prune("beam")
        return run.finish(min(leaves, key=best_first))


WIDTH = Parameter("Width B", "How many nodes the beam keeps on each level.", default=2, low=1)
KIND = MethodKind(
    "beam",
    "Beam",
    Beam,
    (WIDTH,),
    about="Goes level by level, and keeps only the B likeliest nodes of each.",
)
