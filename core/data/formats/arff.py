"""ARFF, dense and sparse. liac-arff and scipy both refuse files that Weka, MEKA and Mulan write."""

import math
import re
from array import array
from collections.abc import Callable, Iterator
from operator import call

import numpy as np
from scipy import sparse

from core.data.formats.text import lines
from core.data.limits import within
from core.data.tables.aside import DATE, FREE_TEXT
from core.data.tables.table import Column, Table
from core.errors import InputError

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_TOKEN = re.compile(rf"""{_QUOTED}|%.*|[{{}},]|[^ \t{{}},'"%][^ \t{{}},%]*|['"]""")
_NEEDS_CARE = re.compile(r"""['"%{}_]""")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_SPARSE_FORM = "a sparse row is pairs of an index and a value, as in {0 2,5 1}."
_MEKA = re.compile(r"(?:^|[\s:])-C\s*(-?[0-9]{1,9})\b")

Reader = Callable[[str], float]
"""Turns a column's text into its number, or into the index of its value."""


def is_arff(text: str) -> bool:
    for line in map(str.strip, lines(text)):
        if line and not line.startswith("%"):
            return line.lower().startswith(("@relation", "@attribute"))
    return False


def read_arff(text: str) -> Table:
    parser = _Parser(text)
    try:
        relation = parser.header()
        cells = parser.rows()
    except InputError as error:
        raise InputError(f"Line {parser.line:,}: {error}") from None
    table = Table(parser.columns, cells)
    if parser.weighted:
        table.notes.append("Its rows have weights, which are not used.")
    table.labels = _meka_labels(relation, len(parser.columns))
    return table


def _meka_labels(relation: str, width: int) -> list[int] | None:
    """MEKA's option -C 6 names the first six columns, and -C -6 the last six."""
    # Weka appends each filter that it applied, and some have a -C of their own.
    option = _MEKA.search(relation.partition("weka.")[0])
    count = int(option[1]) if option else 0
    if not 0 < abs(count) < width:
        return None
    return list(range(count)) if count > 0 else list(range(width + count, width))


class _Parser:
    def __init__(self, text: str) -> None:
        self.line = 0
        self.weighted = False
        self.columns: list[Column] = []
        self._readers: list[Reader] = []
        self._lines = self._content(text)

    def _content(self, text: str) -> Iterator[str]:
        """The lines that are neither blank nor comments. `self.line` follows their numbers."""
        for number, whole in enumerate(lines(text), start=1):
            self.line = number
            line = whole.strip(" \t\r\n\x1a")
            if line and not line.startswith("%"):
                yield line

    def header(self) -> str:
        """Reads the attributes, and returns the name of the relation."""
        relation = ""
        for line in self._lines:
            keyword, *rest = _tokens(line)
            if keyword.lower() == "@data" and self.columns:
                return relation
            if keyword.lower() == "@relation":
                relation = " ".join(map(_unquoted, rest))
            elif keyword.lower() == "@attribute" and len(rest) > 1:
                self._attribute(_unquoted(rest[0]), rest[1].lower(), rest[2:])
                within("columns", len(self.columns))
            else:
                raise InputError(f"{line!r:.60} is not an @attribute with a name and a type.")
        raise InputError("the file ends without an @data line.")

    def _attribute(self, name: str, kind: str, rest: list[str]) -> None:
        column = Column(name)
        reader: Reader = float
        if kind == "{":
            if rest[-1:] != ["}"] or "{" in rest:
                raise InputError(f"the values of {name!r:.60} do not end with }}.")
            # Some writers leave out the quotes round a value with spaces.
            values = _fields(rest[:-1]) if "," in rest else rest[:-1]
            column.values = list(dict.fromkeys(map(_unquoted, values)))
            if not column.values:
                raise InputError(f"{name!r:.60} has no values.")
            codes = {value: float(code) for code, value in enumerate(column.values)}
            codes["?"] = math.nan
            reader = codes.__getitem__
        elif kind in ("string", "date"):
            column.values = [""]  # what a sparse row omits
            column.aside = FREE_TEXT if kind == "string" else DATE
            reader = _collector(column.values)
        elif kind == "relational":
            raise InputError(
                f"{name!r:.60} is a relational attribute, a bag of rows. A chain needs flat rows."
            )
        elif not re.fullmatch(r"(numeric|real|integer)([\[(].*)?", kind):
            raise InputError(f"{name!r:.60} has the unknown type {kind!r:.40}.")
        self.columns.append(column)
        self._readers.append(reader)

    def rows(self) -> object:
        """Stored as the first row is written: dense, or sparse."""
        width = len(self.columns)
        count = 0
        is_sparse = False
        cells = array("d")
        positions = array("i")
        ends = array("q", [0])
        for count, line in enumerate(self._lines, start=1):
            if count == 1:
                is_sparse = line[0] == "{"
            where = None
            if line[0] == "{":
                where, values = self._sparse(line)
            else:
                values = self._dense(line)
            if math.inf in values or -math.inf in values:
                raise InputError("a number is infinite.")
            if is_sparse:
                positions.extend(range(width) if where is None else where)
                ends.append(len(positions))
            elif where is not None:
                given = dict(zip(where, values, strict=True))
                values = [given.get(position, 0.0) for position in range(width)]
            cells.extend(values)
            within("rows", count)
            within("cells", len(cells))
        if not is_sparse:
            return np.frombuffer(cells).reshape(count, width)
        matrix = sparse.csr_array((cells, positions, ends), shape=(count, width)).tocsc()
        matrix.eliminate_zeros()
        return matrix

    def _dense(self, line: str) -> list[float]:
        fields = line.split(",")
        if len(fields) == len(self.columns) and not _NEEDS_CARE.search(line):
            try:
                return list(map(call, self._readers, fields))
            except (KeyError, ValueError):
                pass  # the careful way below either reads it or says why not
        tokens = self._unweighted(_tokens(line))
        fields = _fields(tokens) if "," in tokens else tokens
        if len(fields) != len(self.columns):
            raise InputError(f"it has {len(fields)} values, for {len(self.columns)} attributes.")
        return [self._value(position, field) for position, field in enumerate(fields)]

    def _sparse(self, line: str) -> tuple[list[int], list[float]]:
        """The columns that the row gives, and their values."""
        plain = line[-1] == "}" and not _NEEDS_CARE.search(line, 1, len(line) - 1)
        tokens = line[1:-1].replace(",", " ").split() if plain else self._braced(line)
        fields = tokens[1::2]
        try:
            where = list(map(int, tokens[::2]))
        except ValueError:
            raise InputError(_SPARSE_FORM) from None
        if len(where) != len(fields):
            raise InputError(_SPARSE_FORM)
        if where and not 0 <= min(where) <= max(where) < len(self.columns):
            raise InputError(f"an index is not from 0 to {len(self.columns) - 1}.")
        if len(set(where)) < len(where):
            raise InputError("an index is given twice.")
        if plain:
            readers = [self._readers[position] for position in where]
            try:
                return where, list(map(call, readers, fields))
            except (KeyError, ValueError):
                pass  # as in `_dense`
        return where, list(map(self._value, where, fields))

    def _braced(self, line: str) -> list[str]:
        tokens = self._unweighted(_tokens(line))
        if tokens[-1] != "}":
            raise InputError("the sparse row does not end with }.")
        return [token for token in tokens[1:-1] if token != ","]

    def _unweighted(self, tokens: list[str]) -> list[str]:
        """Without the weight that may end a row, as in 1,0,{2}."""
        if len(tokens) > 4 and tokens[-3] == "{" and tokens[-1] == "}":
            self.weighted = True
            return tokens[:-4] if tokens[-4] == "," else tokens[:-3]
        return tokens

    def _value(self, position: int, field: str) -> float:
        column = self.columns[position]
        text = _unquoted(field)
        if field == "?":
            return math.nan
        if column.values is not None and text == "?" and text in column.values:
            return column.values.index(text)  # in quotes, it is a value like any other
        try:
            if column.values is not None or "_" not in text:  # `float` would accept 1_0
                return self._readers[position](text)
        except (KeyError, ValueError):
            pass
        wanted = "a number" if column.values is None else "one of its declared values"
        raise InputError(f"{text!r:.40}, in column {column.name!r:.60}, is not {wanted}.")


def _collector(values: list[str]) -> Reader:
    """For a column that declares no values: each new text is added to `values`."""
    codes = {"": 0.0, "?": math.nan}

    def read(text: str) -> float:
        text = text.strip()
        if text not in codes:
            codes[text] = len(values)
            values.append(text)
        return codes[text]

    return read


def _tokens(line: str) -> list[str]:
    tokens = _TOKEN.findall(line)
    if "'" in tokens or '"' in tokens:
        raise InputError("a quote is not closed.")
    return tokens[:-1] if tokens[-1][0] == "%" else tokens


def _fields(tokens: list[str]) -> list[str]:
    """What stands between the commas. One more at the end does no harm."""
    if tokens[-1] == ",":
        tokens = tokens[:-1]
    fields: list[list[str]] = [[]]
    for token in tokens:
        if token == ",":
            fields.append([])
        else:
            fields[-1].append(token)
    return list(map(" ".join, fields))


def _unquoted(token: str) -> str:
    if not re.fullmatch(_QUOTED, token):
        return token
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), token[1:-1])
