"""What each page opens on, and the stories that are a click away. Each is a link."""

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

STORIES = {
    "The paper’s Figure 4": ("Compare", OPENINGS["compare"]),
    "Greedy against A*": ("Compare", _sample("rain") | {"versus": "greedy"}),
    "Half a digit": ("Explore", _sample("digit-segments") | {"step": "0"}),
    "A wet week": ("Explore", OPENINGS[""]),
}
"""By title, each one's page and parameters."""
