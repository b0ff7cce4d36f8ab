"""Beam search: level by level, keeping only the best few."""

from dataclasses import dataclass

from core.search.method import Line, Method
from core.search.run import Node, Run, best_first
from core.search.trace import Result


@dataclass
class Beam(Method):
    width: int

    frontier = "beam, then its children"
    why = "the beam goes level by level, highest g first"
    why_dropped = "to fit the beam"
    pseudocode = (
        Line("beam ← {root}", "start"),
        Line("for each level:"),
        Line("  visit and expand each in beam", "expand"),
        Line("  beam ← the B children of best g", "prune"),
        Line("return the best leaf in beam", "answer"),
    )

    @property
    def name(self) -> str:
        return f"beam:{self.width}"

    @property
    def title(self) -> str:
        return f"Beam, B = {self.width}"

    def rank(self, node: Node) -> tuple[object, ...]:
        return len(node.prefix), best_first(node)

    def solve(self, run: Run) -> Result:
        beam = [run.root]
        for _ in range(run.depth):
            run.prefetch(beam)
            children = []
            for node in beam:
                run.visit(node)
                children += run.expand(node)
            children.sort(key=best_first)
            beam = children[: self.width]
            for loser in children[self.width :]:
                run.prune(loser, "beam")
        for leaf in beam:
            run.visit(leaf)
        return run.finish(beam[0], proven=False)
