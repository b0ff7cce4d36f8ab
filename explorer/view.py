"""Which search is on screen, and how a link spells it."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, get_args

from core.catalogue import as_method
from core.errors import InputError
from core.heuristics.bounds import BestPath
from core.inference import DEFAULT_METHOD
from core.problems import saved_chain
from core.problems.problem import Setup
from core.search.heuristic import Heuristic
from core.search.trace import MAX_D
from explorer.launch import LAUNCH
from explorer.scene.stored import depth_of

UPLOAD = "upload:"


@dataclass(frozen=True)
class View:
    """Pages share one, caches key on it, and its fields are the URL's parameters.

    `row` is None for the first held-out row. `versus` is the Compare page's other method. `compact`
    is None to fold forced steps in deep trees only.
    """

    data: str = Setup.data
    base: str = Setup.base
    noise: float = Setup.noise
    seed: int = Setup.seed
    tree: str = Setup.tree
    protocol: str = Setup.protocol
    fold: int | None = Setup.fold
    order: str = Setup.order
    structure: str = Setup.structure
    row: int | None = None
    method: str = DEFAULT_METHOD
    versus: str = "astar:h_l:2"
    d: int = 2
    costs: bool = False
    compact: bool | None = None

    def __post_init__(self) -> None:
        replace(self.setup)  # which checks its own
        if self.data not in LAUNCH.sources and not self.data.startswith(UPLOAD):
            raise InputError(f"There is no data set {self.data!r:.80} in the picker.")
        if self.base == saved_chain.BASE:
            saved_chain.SAVED.required()
        as_method(self.method)
        as_method(self.versus)
        if not 0 <= self.d <= MAX_D:
            raise InputError(f"The depth d is from 0 to {MAX_D}, not {self.d}.")

    @property
    def setup(self) -> Setup:
        return Setup(**{field.name: getattr(self, field.name) for field in fields(Setup)})

    @property
    def depth(self) -> int:
        """The d of the heuristics in the nodes: A*'s own, if it has one."""
        return depth_of(as_method(self.method), self.d)

    def heuristic(self, field: str = "method") -> Heuristic:
        """That of `method` or `versus`; for a method without one, h_nl."""
        return as_method(getattr(self, field)).heuristic or BestPath(self.d)

    def to_query(self) -> dict[str, str]:
        """The link's parameters, with defaults left out, unless the app opens on other data."""
        values = ((field, getattr(self, field.name)) for field in fields(self))
        return {
            field.name: str(int(value) if isinstance(value, bool) else value)
            for field, value in values
            if value != field.default or (field.name == "data" and LAUNCH.start)
        }

    @classmethod
    def from_query(
        cls, query: Mapping[str, str], uploads: Container[str] = ()
    ) -> tuple["View", list[str]]:
        """The view that a link asks for, and a notice for each value that had to be ignored."""
        view, notices = cls(), []
        if (data := query.get("data", "")).startswith(UPLOAD) and data not in uploads:
            name = upload_title(data)
            notices.append(f"This link needs an upload, {name!r:.80}. Add it on the Data page.")
            query = {key: value for key, value in query.items() if key not in ("data", "row")}
        for field in fields(cls):
            if field.name in query:
                try:
                    view = replace(view, **{field.name: _parse(query[field.name], field.type)})
                except InputError as error:
                    notices.append(f"The link’s {field.name} was ignored. {error}")
        return view, notices


def upload_title(name: str) -> str:
    return name.removeprefix(UPLOAD).rsplit("@", 1)[0]


def _parse(text: str, annotation: Any) -> Any:
    kind = (*get_args(annotation), annotation)[0]
    if kind is bool:
        if text not in ("0", "1"):
            raise InputError(f"It is 0 or 1, not {text!r:.40}.")
        return text == "1"
    try:
        return kind(text)
    except ValueError:
        raise InputError(f"{text!r:.40} is not a {'whole ' * (kind is int)}number.") from None
