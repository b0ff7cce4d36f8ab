"""What core raises when its input is wrong, and the commonest checks."""

import linecache
import math
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from numbers import Integral
from pathlib import Path


class InputError(ValueError):
    """Wrong input. The message names the cause and is fit to show to a user."""


class UnaffordableError(InputError):
    """A request that is known, before it starts, not to fit its budget."""


class UndecidedError(InputError):
    """A file can be read in more than one way, and the message names the choice."""


class UnlabelledError(InputError):
    """A file that does not say which of its columns are labels."""


class Quoting:
    """Whether a message may quote the user's code. A server with guests replaces `is_allowed`.

    Such messages arise deep in any search, so no page has to remember to take the quote out.
    """

    is_allowed: Callable[[], bool] = lambda: True


def check_choice(name: str, value: object, choices: Sequence[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} is one of {', '.join(choices)}; not {value!r:.40}.")


def check_count(name: str, value: object, least: int) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} is a whole number from {least} up, not {value!r:.40}.")
    return int(value)


def check_version(what: str, version: object, newest: int) -> None:
    """Refuse a file of a format that is too new. `what` begins the message: "x.json has trace"."""
    if version not in range(1, newest + 1):
        raise InputError(
            f"{what} format {version!r:.20}; this release reads up to format {newest}. "
            "A newer release may open it."
        )


def amount(count: int) -> str:
    """A count in words that stay short, however large it is."""
    return f"{count:,}" if count < 10**12 else f"more than 10^{int(math.log10(count))}"


def line_of(error: BaseException, file_name: str) -> str:
    """Words for a message that name the last line of that file that the error passed through."""
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == file_name]
    return quoted_line(file_name, lines[-1]) if lines else ""


def quoted_line(file_name: str, line: int) -> str:
    """Words for a message that name a line of a file, and quote it if its reader may see it."""
    place = f", in line {line} of {Path(file_name).name}"
    if not Quoting.is_allowed():
        return place
    linecache.checkcache(file_name)
    text = linecache.getline(file_name, line).strip()[:100]
    return f"{place} ({text})" if text else place


@contextmanager
def about(name: str) -> Iterator[None]:
    """Puts the file's name before what is wrong with it."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{name}: {error}") from error
