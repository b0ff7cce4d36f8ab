"""What the playground's editor offers to start from. Each file is shown as it stands."""

from importlib.resources import files

_TITLES = {
    "next_edge.py": "The likeliest next edge",
    "greedy_way.py": "A tempting mistake",
    "formula.txt": "A one-line formula",
    "own_method.py": "A whole method",
}


def examples() -> list[dict[str, str]]:
    return [
        {"name": name, "title": title, "code": (files(__name__) / name).read_text("utf-8")}
        for name, title in _TITLES.items()
    ]
