"""What each page opens on, and the stories that are a click away. Each is a link."""

from typing import NamedTuple

from core.data.samples import SAMPLES
from explorer.searches import ComparedSearches, PageSearch, SingleSearch
from explorer.view import View


def _sample(name: str) -> dict[str, str]:
    return {"data": name, "row": str(SAMPLES[name].row)}


OPENINGS = {
    "": _sample("rain") | {"step": "0"},
    "lab": {"data": "paper-tree", "method": "astar:formula:greedy"},
    "compare": {"data": "paper-tree"},
    "data": _sample("rain"),
    "chains": _sample("digit-segments"),
}
"""By page, what an address without parameters stands for. With any, the defaults are `View`'s."""

OPENING_VIEW = View.of(data=OPENINGS[""]["data"], row=int(OPENINGS[""]["row"]))


class Story(NamedTuple):
    """A search that is worth watching."""

    kind: type[PageSearch]
    query: dict[str, str]


STORIES = {
    "The paper’s Figure 4": Story(ComparedSearches, OPENINGS["compare"]),
    "Greedy against A*": Story(ComparedSearches, _sample("rain") | {"versus": "greedy"}),
    "Half a digit": Story(SingleSearch, _sample("digit-segments") | {"step": "0"}),
    "A wet week": Story(SingleSearch, OPENINGS[""]),
}
