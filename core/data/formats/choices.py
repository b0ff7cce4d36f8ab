"""What the user may decide about how a file becomes a table."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Reading:
    """What is known of a file beforehand. Whatever is None gets a proposal."""

    encoding: str | None = None
    header: int | None = None
    """The number of the line or row that names the columns, or 0 if none does."""
    names: tuple[str, ...] = ()
    """Names that some of its columns should have. They show which row is the header."""
    expected_encoding: str | None = None
    """That of a file like it, such as the training file. It is used unless this one is Unicode."""
    encoding_in_doubt: Callable[[bytes], str] | None = None
    """Gives the encoding of a file's content, where the user would otherwise be asked."""
    footer: int | None = None
    """How many of its last rows are no data."""


PROPOSED = Reading()
