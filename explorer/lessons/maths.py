"""A formula in TeX as MathML, which browsers draw by themselves."""

import re
import xml.etree.ElementTree as ET
from functools import lru_cache

from core.errors import InputError
from explorer.player import engine
from explorer.scene.types import Shape

LONGEST = 2_000  # characters


@lru_cache(maxsize=500)
def formula(tex: str, *, displayed: bool) -> Shape:
    if len(tex) > LONGEST:
        raise InputError(f"A formula may have at most {LONGEST:,} characters.")
    result = engine.run("maths", tex=tex, displayMode=displayed)
    if "error" in result:
        raise InputError(f"Cannot read the formula {tex!r:.60}. {result['error']}.")
    return _shape(ET.fromstring(result["mathml"]))


def as_text(text: str) -> str:
    """Any words, to stand inside a formula."""
    special = {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    escaped = re.sub(r"[\\^~#$%&_{}]", lambda found: special.get(found[0], f"\\{found[0]}"), text)
    return rf"\text{{{escaped}}}"


def _shape(element: ET.Element) -> Shape:
    children: list[Shape | str] = [element.text] if element.text else []
    children += map(_shape, element)
    tag = element.tag.rpartition("}")[2]
    return {"tag": tag, "attributes": dict(element.attrib), "children": children}
