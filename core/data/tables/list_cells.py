"""A cell that holds a list, as JSON, Python, NumPy or R print one."""

import ast
import io
import json
import tokenize
import warnings
from typing import Any

_LITERALS = (tokenize.STRING, tokenize.NUMBER, tokenize.NAME)
_NAMES = {"nan": None, "NA": None, "NULL": None, "TRUE": True, "FALSE": False}


def parsed(text: str) -> list[Any] | dict[Any, Any] | None:
    """None if the text is no printed list or object. Nothing in it is ever run."""
    if not text.endswith(("]", "}", ")")):
        return None
    for parse in (json.loads, _python):
        try:
            with warnings.catch_warnings(action="ignore"):  # of backslashes
                found = parse(text)
        except (
            ValueError,
            TypeError,
            SyntaxError,
            RecursionError,
            MemoryError,
            tokenize.TokenError,
        ):
            continue
        return found if isinstance(found, list | dict) else None
    return None


def _python(text: str) -> Any:
    """Puts in the commas that NumPy leaves out, or Python would join its strings into one."""
    pieces = []
    after_item = False
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        if token.string.strip():
            item = token.type in _LITERALS or token.string == "..."
            if after_item and item:
                pieces.append(",")
            pieces.append(token.string)
            after_item = item or token.string in ")]}"
    return _value(ast.parse("".join(pieces), mode="eval").body)


def _value(node: ast.expr | None) -> Any:
    match node:
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return list(map(_value, items))
        case ast.Dict(keys, values):
            return dict(zip(map(_value, keys), map(_value, values), strict=True))
        # array([...]), tensor([...]), frozenset({...}), and np.str_('oak') inside a list
        case ast.Call(_, [ast.List() | ast.Set() as inner]) | ast.Call(ast.Attribute(), [inner]):
            return _value(inner)
        case ast.Call(ast.Name("c" | "list" | "set" | "frozenset"), items, named):  # R's, or empty
            return {entry.arg: _value(entry.value) for entry in named} or list(map(_value, items))
        case ast.Call(ast.Name("character" | "integer"), [ast.Constant(0)]):  # R's empty lists
            return []
        case ast.Name(name) if name in _NAMES:
            return _NAMES[name]
        case ast.Constant() | ast.UnaryOp():
            return ast.literal_eval(node)
    raise ValueError("no literal")
