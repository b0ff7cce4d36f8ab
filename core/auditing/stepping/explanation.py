"""What `report.explain` gives: the record of one run, and the forms in which it shows itself."""

from dataclasses import dataclass, field

from core.auditing.stepping.printing import as_html, as_text
from core.auditing.stepping.steps import Listing, Step
from core.auditing.stepping.values import short_float
from core.searching.prefixes import Prefix, describe


@dataclass(frozen=True, repr=False)
class Explanation:
    """One run of a heuristic at one node. It prints as text, and a notebook steps through it.

    Attributes
    ----------
    prefix : tuple of int
        The node.
    h : float or None
        What the heuristic gave. It is None if the run failed.
    steps : tuple
        What it did, in order. Each step has `kind`, `function`, `depth`, `file`, `line` and `code`;
        the `variables` after it, as texts, and the names of those that `changed`; the `value` that
        it returned; the nodes whose edges it `read`; and the built-in `bounds` that it got.
    listings : tuple
        The source of each function that ran, with `file`, `lines` by number, and the numbers of
        the lines that were `not_run`.
    notes : tuple of str
        Whatever else a reader must know, such as that the source was not found.
    """

    title: str
    prefix: Prefix
    h: float | None
    steps: tuple[Step, ...]
    listings: tuple[Listing, ...]
    notes: tuple[str, ...]
    report: object = field(default=None, compare=False)
    """The report that it came from, which `explorer.show` draws round it."""

    def __repr__(self) -> str:
        return as_text(self._heading(), self.listings, self.steps)

    def _repr_html_(self) -> str:
        return as_html(self._heading(), self.listings, self.steps)

    def _heading(self) -> str:
        outcome = "fails" if self.h is None else f"gives {short_float(self.h)}"
        return " ".join([f"At {describe(self.prefix)}, {self.title} {outcome}.", *self.notes])
