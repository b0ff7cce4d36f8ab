"""What each page opens on, and the stories that are a click away. Each is a link."""

from dataclasses import dataclass

from core.data.samples import SAMPLES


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


@dataclass(frozen=True)
class Story:
    title: str
    about: str
    page: str
    query: dict[str, str]


STORIES = (
    Story(
        "The paper’s Figure 4",
        "Two bounds on one small tree: the tighter one saves a node.",
        "Compare",
        {"data": "paper-tree"},
    ),
    Story(
        "Greedy against A*",
        "The same day’s weather, and two opposite forecasts.",
        "Compare",
        _sample("rain") | {"versus": "greedy"},
    ),
    Story(
        "Half a digit",
        "Greedy search lights the wrong segments, and A* turns back in time.",
        "Explore",
        _sample("digit-segments") | {"step": "0"},
    ),
    Story("A wet week", "From today’s weather, the next seven days.", "Explore", OPENINGS[""]),
)
