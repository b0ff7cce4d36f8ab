"""The headings that rosters give their columns, in several languages."""

import re

from explorer.course.homework.tables import folded

_WHOSE = "(student ?s? |participant )?"
_HEADINGS = {
    "first": rf"{_WHOSE}((first|given|fore) ?names?|first|vorname|pr[ée]nom|voornaam"
    "|nombres?|nome)",
    "last": rf"{_WHOSE}((last|family|sur) ?names?|last|nachname|familienname|nom de famille"
    "|achternaam|apellidos?|cognome|sobrenome)",
    "name": rf"{_WHOSE}(full ?)?names?|nom|naam|nombre completo|vollständiger name|姓名|氏名|фио",
    "person": r"students?|participants?|studierende|teilnehmer|[ée]tudiante?s?|alumnos?|estudiante",
    "id": r"(\w+ ){0,2}id( number)?|(student|matric\w*|candidate|roll) ?(id|number|no|nr)"
    r"|matrikel\w*( nr)?|user ?name|login",
    "mail": r"(e ?)?mail( ?add?ress?e?)?|courriel|correo",
}


def heading_kind(heading: str) -> str | None:
    """What a column with this heading holds, as a key of `_HEADINGS`; None if that is unknown."""
    words = " ".join(re.findall(r"[^\W_]+", folded(heading).replace("(s)", "")))
    return next((kind for kind, known in _HEADINGS.items() if re.fullmatch(known, words)), None)


def is_heading(cell: str) -> bool:
    return heading_kind(cell) is not None
