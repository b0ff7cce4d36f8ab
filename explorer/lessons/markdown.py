"""A slide's Markdown as elements for the player: emphasis, lists, formulas and pictures.

Prose about search is full of A*, h_l and 2 * 3, and must read as it was typed. So all else that
Markdown has is off, and the rules that are left are stricter than usual.
"""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, list_block
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin

from core.errors import InputError
from explorer.lessons.facts import FACT, Facts
from explorer.lessons.maths import formula
from explorer.lessons.pictures import data_address
from explorer.scene.types import Shape

Markup = list[Shape | str]

_ENDS_A_SENTENCE = re.compile(r"([.:!?]\**|\$\$)$")
_TWO_ITEMS = re.compile(r" *(?:([-*+]) .*\n *\1 |1\. .*\n *2\. )")
_STARRED = re.compile(r"(\**)\b(A|IDA|h)$")
_BETWEEN_WORDS = re.compile(r"[\w)\]]\*+[\w(\[]")


def _list(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """In the middle of a sentence, one line that begins with a minus sign is no list."""
    if silent and state.parentType == "paragraph" and state.listIndent < 0:
        before = state.src[state.bMarks[start - 1] : state.eMarks[start - 1]]
        if not (
            _ENDS_A_SENTENCE.search(before) or _TWO_ITEMS.match(state.src, state.bMarks[start])
        ):
            return False
    return list_block(state, start, end, silent)


def _emphasis(state: StateInline, silent: bool) -> bool:
    """Only with stars, and not in a product such as 2*g*h."""
    if silent or state.src[state.pos] != "*":
        return False
    if state.pos and (product := _BETWEEN_WORDS.match(state.src, state.pos - 1)):
        state.pending += product[0][1:-1]
        state.pos = product.end() - 1
        return True
    if _is_part_of_a_name(state.src, state.pos):
        state.pending += "*"
        state.pos += 1
        return True
    return emphasis.tokenize(state, silent)


def _is_part_of_a_name(text: str, place: int) -> bool:
    """The star of A* and h* is, even inside **A* search**. The second one of *h* is not."""
    name = _STARRED.search(text[max(0, place - 8) : place])
    stars = len(text) - place - len(text[place:].lstrip("*"))
    return name is not None and stars % 2 == 1 and (name[2] != "h" or len(name[1]) != stars)


def _escape(state: StateInline, silent: bool) -> bool:
    """Only a star and a dollar can need one."""
    if not state.src.startswith((r"\*", r"\$"), state.pos):
        return False
    if not silent:
        state.pending += state.src[state.pos + 1]
    state.pos += 2
    return True


def _text_in_braces(state: StateInline, silent: bool) -> bool:
    """A fact may name a method with a formula, whose stars are no emphasis."""
    fact = FACT.match(state.src, state.pos)
    if fact and not silent:
        state.pending += fact[0]
    if fact:
        state.pos = fact.end()
    return fact is not None


_PARSER = MarkdownIt("zero").enable(["list", "emphasis", "escape", "backticks", "image"])
_PARSER.use(
    dollarmath_plugin, allow_space=False, allow_digits=False, allow_labels=False, double_inline=True
)
_PARSER.block.ruler.at("list", _list, {"alt": ["paragraph"]})
_PARSER.inline.ruler.at("emphasis", _emphasis)
_PARSER.inline.ruler.at("escape", _escape)
_PARSER.inline.ruler.before("emphasis", "fact", _text_in_braces)


class Markdown:
    """A formula or a picture that is wrong stays as it was typed, and `on_slip` hears why."""

    def __init__(self, facts: Facts, folder: Path, on_slip: Callable[[str], None]) -> None:
        self._facts = facts
        self._folder = folder
        self._on_slip = on_slip

    def blocks(self, text: str) -> Markup:
        return self._children(SyntaxTreeNode(_PARSER.parse(text)))

    def line(self, text: str) -> Markup:
        return self._children(SyntaxTreeNode(_PARSER.parseInline(text)))

    def _children(self, node: SyntaxTreeNode) -> Markup:
        found: Markup = []
        for part in (part for child in node.children for part in self._parts(child)):
            if isinstance(part, str) and found and isinstance(found[-1], str):
                found[-1] += part
            elif part:
                found.append(part)
        return found

    def _parts(self, node: SyntaxTreeNode) -> Iterator[Shape | str]:
        if node.type == "text":
            yield self._facts.fill(re.sub(r" *\n *", " ", node.content))
        elif node.type == "code_inline":  # the player takes it for a node
            yield self._facts.fill(f"`{node.content}`")
        elif node.type.startswith("math"):
            yield self._formula(node)
        elif node.type == "image":
            yield self._picture(node)
        elif node.type == "inline" or node.hidden:  # the items of a tight list have no paragraphs
            yield from self._children(node)
        else:
            attributes = {name: str(value) for name, value in node.attrs.items()}
            yield {"tag": node.tag, "attributes": {**attributes}, "children": self._children(node)}

    def _formula(self, node: SyntaxTreeNode) -> Shape | str:
        tex = node.content.strip()
        try:
            return formula(self._facts.fill_formula(tex), displayed=node.markup == "$$")
        except InputError as error:
            self._on_slip(str(error))
            return self._facts.fill_known(f"{node.markup}{tex}{node.markup}")

    def _picture(self, node: SyntaxTreeNode) -> Shape | str:
        address = str(node.attrs["src"])
        try:
            source = data_address(self._folder, address)
        except InputError as error:
            self._on_slip(str(error))
            return f"![{node.content}]({address})"
        return {"tag": "img", "attributes": {"src": source, "alt": node.content}, "children": []}
