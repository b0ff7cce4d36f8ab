"""Which search is on screen, and how a link spells it."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, get_args

from core.annotation.annotate import depth_of
from core.catalogue import DEFAULT_METHOD, TEXT_METHOD, Catalogue
from core.data.samples import TEXT_SOURCES
from core.errors import InputError
from core.heuristics.bounds import BestPath
from core.searching.heuristic import Heuristic
from core.searching.prefixes import unspell
from core.searching.trace import MAX_D
from core.searching.tree_text import OWN_TREE
from core.sources.edits import parse_edits
from core.sources.problem import PROMPTING, Setup
from core.sources.questions import parse_given
from explorer.host.workspace import Workspace

UPLOAD, TRUTH = "upload:", "truth"
LONGEST_RULES = LONGEST_PROMPT = 2_000  # characters, in a link
TEXT_METHODS = {"method": TEXT_METHOD, "versus": "greedy"}
_OF_ITS_DATA = "data", "row", "edit", "given", "rules", "why"


@dataclass(frozen=True)
class View:
    """Pages share one, caches key on it, and its fields are the URL's parameters.

    `row` is None for the first held-out row. `versus` is the Compare page's other method. `compact`
    is None to fold forced steps in deep trees only. `edit` has the changes to the row's features.
    `given` has its known labels, and `why` the node that is explained, or "truth".
    With `bits`, nodes are named by the paper's bit strings.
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
    prompt: str = Setup.prompt
    tokens: int = Setup.tokens
    temperature: float = Setup.temperature
    top_k: int | None = Setup.top_k
    top_p: float = Setup.top_p
    row: int | None = None
    edit: str = ""
    given: str = ""
    rules: str = ""
    why: str = ""
    method: str = DEFAULT_METHOD
    versus: str = "astar:h_l:2"
    d: int = 2
    costs: bool = False
    compact: bool | None = None
    bits: bool = False

    def __post_init__(self) -> None:
        replace(self.setup)  # which checks its own
        parse_edits(self.edit)
        parse_given(self.given)
        if len(self.rules) > LONGEST_RULES:
            raise InputError(
                f"In the app, the rules have up to {LONGEST_RULES:,} characters in all."
            )
        if len(self.prompt) > LONGEST_PROMPT:
            raise InputError(f"In the app, a prompt has up to {LONGEST_PROMPT:,} characters.")
        if self.why != TRUTH and unspell(self.why) is None:
            raise InputError(f"why is a node such as 101, or {TRUTH}; not {self.why!r:.40}.")
        if not 0 <= self.d <= MAX_D:
            raise InputError(f"The depth d is from 0 to {MAX_D}, not {self.d}.")

    @property
    def setup(self) -> Setup:
        return Setup(**{field.name: getattr(self, field.name) for field in fields(Setup)})

    def checked(self, workspace: Workspace) -> "View":
        """Itself, if the workspace has all that it names."""
        if self.setup.is_text:
            workspace.token_model(self.data)
        if self.data not in workspace.sources and not self.data.startswith(UPLOAD):
            raise InputError(f"There is no data set {self.data!r:.80} in the picker.")
        workspace.check_base(self.base)
        workspace.catalogue.method(self.method)
        workspace.catalogue.method(self.versus)
        return self

    def depth(self, catalogue: Catalogue) -> int:
        """The d of the heuristics in the nodes: the method's own, if it has one."""
        return depth_of(catalogue.method(self.method).heuristic, self.d)

    def heuristic(self, catalogue: Catalogue, field: str = "method") -> Heuristic:
        """That of `method` or `versus`; for a method without one, h_nl."""
        return catalogue.method(getattr(self, field)).heuristic or BestPath(self.d)

    def to_query(self, workspace: Workspace) -> dict[str, str]:
        """The link's parameters, with defaults left out. There is always one: see `openings`."""
        view = self if self.data == OWN_TREE else replace(self, tree="")
        if not self.setup.is_text:
            view = replace(view, **{name: getattr(View, name) for name in PROMPTING})
        values = ((field, getattr(view, field.name)) for field in fields(view))
        usual = TEXT_METHODS if self.setup.is_text else {}
        return {
            field.name: str(int(value) if isinstance(value, bool) else value)
            for field, value in values
            if value != usual.get(field.name, field.default)
            or (field.name == "data" and workspace.start)
        } or {"data": self.data}

    @classmethod
    def from_query(
        cls, query: Mapping[str, str], workspace: Workspace, uploads: Container[str] = ()
    ) -> tuple["View", list[str]]:
        """The view that a link asks for, and a notice for each value that had to be ignored."""
        view, notices = cls(), []
        if (data := query.get("data", "")).startswith(UPLOAD) and data not in uploads:
            name = upload_title(data)
            notices.append(f"This link needs an upload, {name!r:.80}. Add it on the Data page.")
            query = {key: value for key, value in query.items() if key not in _OF_ITS_DATA}
        for field in fields(cls):
            if field.name in query:
                try:
                    value = _parse(query[field.name], field.type)
                    changes: dict[str, Any] = {field.name: value}
                    changes |= (
                        TEXT_METHODS if field.name == "data" and value in TEXT_SOURCES else {}
                    )
                    view = replace(view, **changes).checked(workspace)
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
