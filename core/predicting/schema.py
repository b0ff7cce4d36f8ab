"""What must be remembered of a chain's training data, to read new rows and answer in its words."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from scipy import sparse

from core.data.dataset import Dataset
from core.data.formats.choices import Reading
from core.data.formats.text import is_self_evident
from core.data.tables.aside import IDENTIFIER
from core.data.tables.features import Feature
from core.data.tables.labels import Spellings
from core.data.tables.table import Table


def _unchanged(table: Table) -> Table:
    return table


@dataclass(frozen=True)
class Schema:
    features: list[Feature]
    labels: dict[str, Spellings]
    """By name, each with the file's own words for 0 and 1."""
    identifiers: list[str] = field(default_factory=list)
    tags: str | None = None
    """The column that listed each row's labels, if the labels were read as tags."""
    sparse: bool = False
    encoding: str | None = None
    """That of the training file, unless such a file shows its own encoding."""
    as_in_training: Callable[[Table], Table] = field(default=_unchanged, compare=False)
    """Turns new rows into what the chain's release would have read. `core.stored` sets it."""

    @classmethod
    def of(cls, data: Dataset) -> Self:
        spellings = data.spellings or [{} for _ in data.label_names]
        return cls(
            data.features,
            dict(zip(data.label_names, spellings, strict=True)),
            [name for name, why in data.set_aside.items() if why == IDENTIFIER],
            data.tags,
            sparse.issparse(data.X),
            None if is_self_evident(data.encoding) else data.encoding,
        )

    @property
    def texts(self) -> list[str]:
        return [feature.name for feature in self.features if feature.text]

    @property
    def column_names(self) -> tuple[str, ...]:
        """Those that a file of new rows may have."""
        labels = list(self.labels) if self.tags is None else [self.tags]
        return (*(feature.name for feature in self.features), *labels, *self.identifiers)

    def reading(self, encoding: str | None = None, header: int | None = None) -> Reading:
        """For a file of new rows, with what the user has chosen for that."""
        return Reading(encoding, header, self.column_names, self.encoding)

    def plain(self) -> dict[str, Any]:
        """As built-in types only, so that a pickle of it still opens if our classes move."""
        return {key: value for key, value in asdict(self).items() if key != "as_in_training"}

    @classmethod
    def from_plain(cls, plain: dict[str, Any]) -> Self:
        others = dict(plain)
        return cls([Feature(**each) for each in others.pop("features")], **others)


def width(features: list[Feature]) -> int:
    """How many columns of X they take."""
    return sum(len(feature.names) for feature in features)
