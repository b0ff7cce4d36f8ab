"""The lab's Code tab: the heuristic's run at the drawn nodes, line by line."""

import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from core.auditing.audit import Audit
from core.auditing.report import Check
from core.auditing.stepping.explainer import Explainer
from core.auditing.stepping.explanation import Explanation
from core.auditing.stepping.parting import Parting, parting
from core.auditing.stepping.steps import Listing, Step, in_words
from core.searching.prefixes import Prefix, spell, unspell
from core.searching.tree import BaseTree
from explorer.scene.notation import Labels, counted
from explorer.scene.reads import is_accused
from explorer.scene.scale import PROBABILITIES
from explorer.scene.types import CodeListing, CodeRun, CodeStep, CodeTab, Scene

# Beyond the runs that must be there, a scene takes more until it reaches one of these limits.
MOST_RUNS = 64
MOST_CHARACTERS = 400_000
MOST_SECONDS = 0.3
MORE_FOR_SMALL_TREE = 10
"""The playground and a saved file have no server to ask, so a small tree should have every run."""


def with_code(
    scene: Scene,
    audit: Audit,
    focus: Prefix | None = None,
    *,
    shows_source: bool = False,
    opens: bool = False,
) -> Scene:
    """The lab's scene with a Code tab. It always has the runs at `focus` and at the chief flaw.

    Without `shows_source`, a user's function has only its reads there. With `opens`, the player
    opens on the run at `focus`.
    """
    drawn = _Drawn(scene, Labels.with_pictures(audit.tree, PROBABILITIES))
    report = audit.report
    chief = None if scene["opening"] is None else unspell(scene["opening"])
    needed = [it for it in (focus, chief) if it is not None and it in drawn.inner] or [()]
    audited = {check.prefix: check.log_h for check in (*report.checks, *report.unsolved)}
    flaws = {check.prefix: check for check in (*report.violations, *report.unjustified)}
    # A node that was not audited has its reads drawn only once it is the focus.
    others = [prefix for prefix in (*flaws, *audited) if prefix in drawn.inner]

    explainer = Explainer(
        audit.heuristic, audit.tree, audit.budget.evaluations, shows_source=shows_source
    )
    is_small = report.complete and len(audited) <= MOST_RUNS
    allowance = MORE_FOR_SMALL_TREE if is_small else 1
    deadline = time.monotonic() + MOST_SECONDS * allowance
    runs: dict[str, CodeRun] = {}
    characters = 0
    for prefix in dict.fromkeys([*needed, *others]):
        is_full = len(runs) >= MOST_RUNS or characters > MOST_CHARACTERS * allowance
        if prefix not in needed and (is_full or time.monotonic() > deadline):
            break
        path = _red_path(flaws.get(prefix), audit.tree)
        run = drawn.run(explainer.explain(prefix, audited.get(prefix), path[1:]), path)
        runs[str(drawn.inner[prefix])] = run
        characters += len(str(run))

    first = drawn.inner[needed[0]]
    assert scene["details"]
    scene["details"]["code"] = CodeTab(listings=drawn.listings, runs=runs, first=first, opens=opens)
    if opens:
        scene["opening"] = spell(needed[0])
    return scene


def _red_path(flaw: Check | None, tree: BaseTree) -> list[Prefix]:
    """The nodes from a flaw down to what was left unread. Empty if no such branch is to blame."""
    if flaw is None or not is_accused(flaw):
        return []
    end = flaw.overlooked
    if end == flaw.prefix or tree.is_leaf(end):
        return []
    return [end[:level] for level in range(len(flaw.prefix), len(end) + 1)]


class _Drawn:
    """Puts a run in terms of a scene's nodes. The runs share their `listings`."""

    def __init__(self, scene: Scene, labels: Labels) -> None:
        self.listings: list[CodeListing] = []
        self.inner: dict[Prefix, int] = {}
        self._labels = labels
        self._mentions: dict[Prefix, str] = {}
        self._children: dict[Prefix, list[int]] = defaultdict(list)
        for index, node in enumerate(scene["tree"]["nodes"]):
            prefix = unspell(node["prefix"])
            if prefix is None or node["kind"] == "group":
                continue
            if node["kind"] == "inner":
                self.inner[prefix] = index
            if prefix:
                self._children[prefix[:-1]].append(index)
            self._mentions[prefix] = node["mention"]

    def run(self, explanation: Explanation, red_path: list[Prefix]) -> CodeRun:
        listings = explanation.listings
        parted = parting(explanation, red_path) if red_path else None
        return {
            "note": " ".join(explanation.notes),
            "listings": [(self._shared(it), sorted(it.not_run)) for it in listings],
            "parting": (parted.step, self._in_words(parted, red_path)) if parted else None,
            "steps": [
                self._step(step, listings, parted.holders[index] if parted else set())
                for index, step in enumerate(explanation.steps)
            ],
        }

    def _in_words(self, parted: Parting, red_path: list[Prefix]) -> str:
        """The player ends the sentence with a link to the step."""
        node = self._labels.node(parted.node)
        if parted.node == red_path[0]:
            return "The run is not seen to follow the red path after reading its first edge at"
        return f"The run follows the red path as far as {node}, and last works on that node at"

    def _shared(self, listing: Listing) -> int:
        shown = CodeListing(file=Path(listing.file).name, lines=list(listing.lines.items()))
        if shown not in self.listings:
            self.listings.append(shown)
        return self.listings.index(shown)

    def _step(self, step: Step, listings: tuple[Listing, ...], red: set[str]) -> CodeStep:
        places = (
            (index, step.line)
            for index, listing in enumerate(listings)
            if listing.file == step.file and step.line in listing.lines and step.line
        )
        unmarked = replace(step, value=step.value.replace("`", "'"))  # those mark a node's name
        return {
            "line": next(places, None),
            "place": _place(step),
            "text": in_words(unmarked, self._labels.node),
            "value": step.value if step.kind == "term" else "",
            "variables": [
                (
                    name,
                    text,
                    self._mention(step.prefixes.get(name)),
                    name in step.changed,
                    name in red,
                )
                for name, text in step.variables.items()
            ],
            "edges": [child for prefix in step.read for child in self._children.get(prefix, ())],
        }

    def _mention(self, prefix: Prefix | None) -> str:
        return "" if prefix is None else self._mentions.get(prefix, "")


def _place(step: Step) -> str:
    if not step.function:
        return ""
    ran = " has run" if step.kind == "line" else ""
    depth = f", {counted(step.depth, 'call')} deep" if step.depth else ""
    return f"Line {step.line}{ran}{depth}."
