"""What a kind of scene asks of each of its panes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from core.searching.events import Result
from core.searching.prefixes import Prefix
from explorer.scene.geometry import Grid


@dataclass(frozen=True)
class PanePlan:
    """The numbers in a pane's nodes, and what it points out beyond the search itself."""

    grid: Grid
    landmarks: Sequence[tuple[Prefix, str]] = ()
    """Nodes to tag, each with its words. They show at the end, with the paths to them marked."""
    landmark_step: int | None = None
    """A step at which to tag the landmarks instead, leaving their paths unmarked."""
    greedy: Result | None = None
    """Greedy's worse answer, to set beside this search's at the end."""
    only_here: Sequence[Prefix] = ()
    """The nodes that the search in the other pane never visits."""
    tints: Mapping[Prefix, str] = field(default_factory=dict)
    stop: int | None = None
    """The last step to tell of, in an exercise that asks what comes next."""
