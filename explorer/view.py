"""Which search is on screen, and how a link spells it."""

from collections.abc import Container, Mapping
from dataclasses import Field, dataclass, fields, replace
from typing import Any

from core.annotation.annotate import depth_of
from core.catalogue import Catalogue
from core.errors import InputError
from core.heuristics.bounds import BestPath
from core.searching.heuristic import Heuristic
from core.searching.prefixes import unspell
from core.searching.trace import MAX_D
from core.sources.edits import parse_edits
from core.sources.finding import all_kinds, source_named
from core.sources.kinds.worked_tree import PAPER_TREE
from core.sources.parameters import parse, spell, type_of
from core.sources.questions import parse_given
from core.sources.source import Source
from explorer.host.uploads import Upload
from explorer.host.workspace import Workspace

UPLOAD, TRUTH = "upload:", "truth"
LONGEST_RULES = 2_000  # characters
LONGEST_PARAMETER = 4_000
MOST_NODES = 1_000_000
DEFAULT_SOURCE = source_named(PAPER_TREE)
_OF_ITS_DATA = "data", "row", "edit", "given", "rules", "why"


@dataclass(frozen=True)
class View:
    """Pages share one, and caches key on it.

    A link has the source's name as `data`, then the source's parameters, then the other fields.
    """

    source: Source = DEFAULT_SOURCE
    row: int | None = None
    """None for the first held-out row."""
    edit: str = ""
    """The changes to the row's features."""
    given: str = ""
    """The row's known labels."""
    rules: str = ""
    why: str = ""
    """The node that is explained, or "truth"."""
    method: str = Source.usual_method
    versus: str = Source.usual_rival
    """The Compare page's other method."""
    d: int = 2
    costs: bool = False
    compact: bool | None = None
    """Whether runs of forced steps are folded; None to fold them in deep trees only."""
    bits: bool = False
    """Whether nodes are named by the paper's bit strings."""
    max_nodes: int | None = None
    """How many nodes a search may visit. None for the tree's own budget, which takes seconds."""

    def __post_init__(self) -> None:
        parse_edits(self.edit)
        parse_given(self.given)
        if len(self.rules) > LONGEST_RULES:
            raise InputError(
                f"In the app, the rules have up to {LONGEST_RULES:,} characters in all."
            )
        for name in self.source.parameters():
            if len(spell(getattr(self.source, name))) > LONGEST_PARAMETER:
                raise InputError(
                    f"In the app, a {name} has up to {LONGEST_PARAMETER:,} characters."
                )
        if self.why != TRUTH and unspell(self.why) is None:
            raise InputError(f"why is a node such as 101, or {TRUTH}; not {self.why!r:.40}.")
        if not 0 <= self.d <= MAX_D:
            raise InputError(f"The depth d is from 0 to {MAX_D}, not {self.d}.")
        if self.max_nodes is not None and not 1 <= self.max_nodes <= MOST_NODES:
            raise InputError(f"max_nodes is from 1 to {MOST_NODES:,}, not {self.max_nodes:,}.")

    @classmethod
    def of(cls, **values: Any) -> "View":
        """From values that are named as in a link."""
        return cls().changed(**values)

    @property
    def data(self) -> str:
        return self.source.name

    @property
    def seed(self) -> int:
        return self.source.seed

    def changed(self, **values: Any) -> "View":
        """With other values, which are named as in a link. `source` may be one of them."""
        view = self
        if "data" in values:
            view = _turned_to(view.source_called(values.pop("data")), view)
        if "source" in values:
            view = _turned_to(values.pop("source"), view)
        own = {name: values.pop(name) for name in _own_fields() if name in values}
        return replace(view, source=view.source.changed(**values), **own)

    def source_called(self, name: str) -> Source:
        """The source of that name, with those of this view's parameters that it has too."""
        if name == self.data:
            return self.source
        source = source_named(name)
        if type(source) is type(self.source):
            return self.source.renamed(name)
        return source.changed(seed=self.seed)

    def checked(self, workspace: Workspace) -> "View":
        """Itself, if the workspace has all that it names."""
        self.source.check(workspace)
        if self.data not in workspace.sources and not self.data.startswith(UPLOAD):
            raise InputError(f"There is no data set {self.data!r:.80} in the picker.")
        workspace.catalogue.method(self.method)
        workspace.catalogue.method(self.versus)
        if self.max_nodes is not None and not workspace.sets_budget:
            raise InputError("Only the owner of this server can change a search’s budget.")
        return self

    def depth(self, catalogue: Catalogue) -> int:
        """The d of the heuristics in the nodes: the method's own, if it has one."""
        return depth_of(catalogue.method(self.method).heuristic, self.d)

    def heuristic(self, catalogue: Catalogue, field: str = "method") -> Heuristic:
        """That of `method` or `versus`; for a method without one, h_nl."""
        d = min(self.d, self.source.most_lookahead or self.d)
        return catalogue.method(getattr(self, field)).heuristic or BestPath(d)

    def values(self) -> dict[str, Any]:
        """All that a link can say of this view, by name."""
        of_source = {name: getattr(self.source, name) for name in self.source.parameters()}
        own = {name: getattr(self, name) for name in _own_fields()}
        return {"data": self.data, **of_source, **own}

    def to_query(self, workspace: Workspace) -> dict[str, str]:
        """The link's parameters, with defaults left out."""
        usual = View.of(data=self.data).values()
        query = {
            name: spell(value) for name, value in self.values().items() if value != usual[name]
        }
        # An address with no parameter at all would open the page's own example.
        if self.data != PAPER_TREE or workspace.start or not query:
            return {"data": self.data, **query}
        return query

    @classmethod
    def from_query(
        cls, query: Mapping[str, str], workspace: Workspace, uploads: Container[str] = ()
    ) -> tuple["View", list[str]]:
        """The view that a link asks for, and a notice for each value that had to be ignored."""
        notices = []
        data = query.get("data", "")
        if data.startswith(UPLOAD) and data not in uploads:
            title = upload_title(data)
            notices.append(f"This link needs an upload, {title!r:.80}. Add it on the Data page.")
            query = {key: value for key, value in query.items() if key not in _OF_ITS_DATA}
        view, faults = cls.usable_part(query, workspace)
        notices += [f"The link’s {name} was ignored. {cause}" for name, cause in faults.items()]
        return view, notices

    @classmethod
    def usable_part(
        cls, query: Mapping[str, str], workspace: Workspace
    ) -> tuple["View", dict[str, str]]:
        """The view of a link's good values; and by name, what is wrong with each of the others.

        Parameters of other kinds of source have no effect. Stored links are full of them.
        """
        view = cls()
        faults = {}

        def read(name: str, kind: type) -> View:
            if name not in query:
                return view
            try:
                return view.changed(**{name: parse(query[name], kind)}).checked(workspace)
            except InputError as error:
                faults[name] = str(error)
                return view

        view = read("data", str)
        for name, parameter in view.source.parameters().items():
            view = read(name, parameter.kind)
        for name, field in _own_fields().items():
            view = read(name, type_of(field))
        return view, faults


def link_parameters() -> list[str]:
    """Every name that says something of a view in a link."""
    of_sources = [name for kind in all_kinds() for name in kind.parameters()]
    return list(dict.fromkeys(["data", *of_sources, *_own_fields()]))


def upload_name(upload: Upload) -> str:
    """The name includes a digest of the upload, because visitors share fits by this name."""
    return f"{UPLOAD}{upload.title}@{upload.id}"


def upload_title(name: str) -> str:
    return name.removeprefix(UPLOAD).rsplit("@", 1)[0]


def _turned_to(source: Source, view: View) -> View:
    """A kind of source with usual methods of its own starts with those."""
    carries_over = view.source.shares_methods or type(source) is type(view.source)
    if carries_over and source.usual_method in (Source.usual_method, view.source.usual_method):
        return replace(view, source=source)
    return replace(view, source=source, method=source.usual_method, versus=source.usual_rival)


def _own_fields() -> dict[str, Field[Any]]:
    return {field.name: field for field in fields(View) if field.name != "source"}
