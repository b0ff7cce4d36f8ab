"""What every kind of source has. Each kind is a subclass, in a file of its own in `kinds/`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

from core.catalogue import DEFAULT_METHOD
from core.errors import InputError
from core.progress import Progress, silent
from core.searching.tree_text import SmallTree
from core.sources.fair_trees import MAX_SEED
from core.sources.parameters import SETTINGS, Control, Parameter, parameter
from core.sources.problem import Problem, SingleTree

if TYPE_CHECKING:  # it loads numpy, for which --help should not wait
    from core.sources.resources import Resources


@dataclass(frozen=True)
class Source(ABC):
    """What a link's `data` or a command's SOURCE names, with all that its trees depend on.

    A kind lists its `names`, declares its parameters with `parameter`, and makes its trees in
    `open`. Its file imports heavy libraries only inside methods, as every command loads it.
    """

    name: str
    seed: int = parameter(
        0,
        "Seed",
        "Decides the split, the noise, the fit and any random draws.",
        low=0,
        high=MAX_SEED,
        menu=SETTINGS,
    )

    names: ClassVar[Mapping[str, str]] = {}
    """The names that stand for this kind, each with a sentence for the picker."""
    rank: ClassVar[int] = 50
    """Kinds of a lower rank come first in the picker."""
    usual_method: ClassVar[str] = DEFAULT_METHOD
    usual_rival: ClassVar[str] = "astar:h_l:2"
    """What the usual method is compared with."""
    shares_methods: ClassVar[bool] = True
    """Whether a method that suits it suits the other kinds too, and so may carry over to them."""
    inputs: ClassVar[tuple[str, ...]] = ("rule",)
    """The flags that it takes beside its parameters. A link cannot set these, or not by name."""
    most_lookahead: ClassVar[int | None] = None
    """The greatest d of the h_nl that the lab audits where the method has no heuristic."""
    worth_timing: ClassVar[bool] = True

    def __post_init__(self) -> None:
        for name, declared in self.parameters().items():
            declared.check(getattr(self, name))

    @abstractmethod
    def open(self, resources: "Resources", progress: Progress = silent) -> Problem:
        """Its trees. The app calls this each time it draws a page, so keep what is slow to make."""

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        return {each.name: Parameter.of(each) for each in fields(cls) if Control in each.metadata}

    @classmethod
    def claims(cls, name: str) -> bool:
        """Whether a name stands for this kind. Override it if the user chooses the names."""
        return name in cls.names

    @classmethod
    def called(cls) -> list[str]:
        """What a command's help calls its sources."""
        return list(cls.names)

    @classmethod
    def offered(cls, resources: "Resources") -> Mapping[str, str]:
        """Those of its names that can be opened here."""
        return cls.names

    def takes(self) -> list[str]:
        """The parameters and inputs that have an effect on this source."""
        return [*self.parameters(), *self.inputs]

    def choices(self, name: str, resources: "Resources") -> Mapping[Any, str]:
        """A parameter's values and their titles. Override it if they depend on something."""
        return self.parameters()[name].control.choices

    def shown(self, name: str, resources: "Resources") -> Any:
        """The value that a parameter's control shows, where its default stands for another."""
        return getattr(self, name)

    def has_table(self, resources: "Resources") -> bool:
        """Whether it brings its own table of h, which the heuristic "given" reads."""
        return False

    def remarks(self) -> list[str]:
        """What the app should tell about values that are allowed, but likely a slip."""
        return []

    def check(self, resources: "Resources") -> None:  # noqa: B027 - most kinds need nothing
        """Raises `InputError` if it needs something that the resources lack."""

    def changed(self, **values: Any) -> Self:
        """With other values. A parameter that this kind does not declare is refused."""
        for name in values:
            if name not in self.parameters():
                raise InputError(f"{self.name} has no parameter {name}.")
        return replace(self, **values)

    def picked(self, name: str, value: Any) -> dict[str, Any]:
        """What changes when a control sets a parameter. A kind may move others along with it."""
        return {name: value}

    def renamed(self, name: str) -> Self:
        """Another source of this kind, with those parameters that suit it too."""
        return replace(self, name=name)


@dataclass(frozen=True)
class TableSource(Source):
    """A small tree that is written out number by number. The app offers to edit it."""

    rank = 20
    question: ClassVar[str] = (
        "Three made-up questions, where 1 is yes and 0 is no: which answers are likeliest?"
    )

    @abstractmethod
    def table(self) -> SmallTree: ...

    def open(self, resources: "Resources", progress: Progress = silent) -> Problem:
        return SingleTree(self.table(), question=self.question)
