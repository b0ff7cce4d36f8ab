"""Following a formula. Its listing has a line for each term, below the term that it is part of."""

import ast

from core.auditing.stepping.steps import Listing, Step
from core.auditing.stepping.values import short_float
from core.heuristics.formula import Formula, Term
from core.searching.cache import CachedTree
from core.searching.prefixes import Prefix
from core.searching.reads import Reads

FILE = "formula"


class RecordedFormula(Formula):
    """A formula for one run, which makes a step of each term that it works out."""

    def __init__(self, text: str) -> None:
        self.steps: list[Step] = []
        self._listed: dict[ast.expr, int] = {}
        """The terms that get a line, from the outside in, each with its nesting."""
        self._ran: set[ast.expr] = set()
        self._conditions: dict[ast.expr, tuple[ast.expr, bool]] = {}
        """For each branch, its condition, and the outcome that leads to it."""
        super().__init__(text)

    @property
    def listing(self) -> Listing:
        numbered = list(enumerate(self._listed, 1))
        lines = {line: "  " * self._listed[node] + self._text_of(node) for line, node in numbered}
        not_run = frozenset(line for line, node in numbered if node not in self._ran)
        return Listing(FILE, lines, not_run)

    def _compile(self, node: ast.expr, nesting: int) -> Term:
        if nesting == 0:
            self._list(node, 0)
        term = super()._compile(node, nesting)
        if node not in self._listed:
            return term

        def recorded(tree: CachedTree, prefix: Prefix) -> float:
            if node in self._conditions:
                condition, outcome = self._conditions[node]
                self._note(condition, str(outcome).lower(), tree)
            self._ran.add(node)
            value = term(tree, prefix)
            self._note(node, short_float(value).removesuffix(".0"), tree)
            return value

        return recorded

    def _list(self, node: ast.expr, nesting: int) -> None:
        self._listed[node] = nesting
        match node:
            case ast.IfExp(condition, yes, no):
                self._conditions |= {yes: (condition, True), no: (condition, False)}
                parts = [condition, yes, no]
            case ast.Call(args=arguments) if len(arguments) > 1:  # a bound's depth is no term
                parts = arguments
            case ast.Call():
                parts = []
            case _:
                parts = [it for it in ast.iter_child_nodes(node) if isinstance(it, ast.expr)]
        for part in parts:
            # A number speaks for itself, unless it is a branch that may not be taken.
            if part in self._conditions or not isinstance(part, ast.Constant):
                self._list(part, nesting + 1)

    def _note(self, node: ast.expr, value: str, tree: CachedTree) -> None:
        self._ran.add(node)
        line = list(self._listed).index(node) + 1
        reads = tree.reads or Reads()
        self.steps.append(Step("term", reads, FILE, line, self._text_of(node), value=value))
        tree.reads = Reads()

    def _text_of(self, node: ast.expr) -> str:
        return self.text[node.col_offset : node.end_col_offset]
