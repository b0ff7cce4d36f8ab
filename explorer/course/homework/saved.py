"""The file that a student saved from the exercise's page."""

import json
from typing import Any

from core.data.formats.text import decoded, proposed_encoding
from core.errors import InputError, check_version
from explorer.course.homework.hand_in import HandIn, Register, other_exercise
from explorer.course.homework.homework import Homework
from explorer.course.homework.tables import tidy
from explorer.course.working import FORMAT, VERSION

MOST_BYTES = 2**20
_FIELDS = {"student": str, "method": str, "seed": int, "answers": dict}


def read_saved(file: str, content: bytes, homework: Homework, register: Register) -> HandIn:
    saved = _parsed(content)
    name = saved["student"]
    student = register.named(name)
    if student is None:
        why = f"No student is called {name!r:.80}." if name else "It names no student."
        owners = [s.name for s in homework.students if s.seed == saved["seed"]]
        is_own = owners and not (homework.graph or saved.get("graph"))
        hint = f" Its tree is the one that was set for {owners[0]}." if is_own else ""
        return HandIn(file, fault="unknown", note=why + hint)
    graph = str(saved.get("graph", ""))  # version 1 has none
    if why := other_exercise(homework, student, saved["method"], str(saved["seed"]), graph):
        return HandIn(file, student, fault="other exercise", note=why)
    return HandIn(file, student, {key: tidy(typed) for key, typed in saved["answers"].items()})


def _parsed(content: bytes) -> dict[str, Any]:
    if len(content) > MOST_BYTES:
        raise InputError("It is far too large to be saved answers.")
    text = decoded(content, proposed_encoding(content))
    try:
        saved = json.loads(text)
    except json.JSONDecodeError as error:
        if not text.lstrip().startswith("{"):
            raise InputError("It is not JSON, so the exercise’s page did not save it.") from error
        raise InputError(f"It is cut short or damaged, in line {error.lineno}.") from error
    except (ValueError, RecursionError):  # a number of thousands of digits, or endless nesting
        saved = None
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise InputError("It is not a file that the exercise’s page saved.")
    check_version("It has answers", saved.get("version"), VERSION)
    for name, kind in _FIELDS.items():
        if type(saved.get(name)) is not kind:
            raise InputError(f"Its {name!r} is missing, or is not as the page saves it.")
    for key, typed in saved["answers"].items():
        if not isinstance(typed, str):
            raise InputError(f"Its answer to {key!r:.20} is not a text, as the page saves it.")
    return saved
