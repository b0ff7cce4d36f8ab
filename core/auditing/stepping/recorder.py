"""Following a user's function line by line, with Python's own hook for debuggers."""

import ast
import dis
import inspect
import linecache
import sys
from collections import deque
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from types import BuiltinFunctionType, CodeType, FrameType, FunctionType, MethodType, ModuleType
from typing import Any

from core.auditing.stepping.steps import Kind, Step, add_reads
from core.auditing.stepping.values import Values, is_prefix, prefixes_in
from core.searching.cache import CachedTree
from core.searching.prefixes import Prefix
from core.searching.reads import Reads
from core.searching.tree import Tree

FIRST_STEPS = 200
LAST_STEPS = 100
MOST_FOLLOWED = 5_000
"""After this many steps, the run goes on at nearly full speed, and only its returns are noted."""

_STANDARD_LIBRARY = Path(ast.__file__).parent
_INSTALLED = {"site-packages", "dist-packages"}
_COMPREHENSIONS = {"<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>"}
_NO_DATA = (FunctionType, BuiltinFunctionType, MethodType, type, ModuleType)


@dataclass
class _Call:
    """One call of a user's function. Its `line` is running, and has yet to become a step."""

    frame: FrameType
    depth: int = 0
    line: int | None = None
    variables: dict[str, str] = field(default_factory=dict)
    prefixes: dict[str, Prefix] = field(default_factory=dict)
    holds: dict[str, set[Prefix]] = field(default_factory=dict)
    raising: bool = False

    @property
    def is_comprehension(self) -> bool:
        return self.frame.f_code.co_name in _COMPREHENSIONS


class Recorder:
    """Records one run on `tree`. `own_file` has the heuristic, even if it lies among libraries.

    Each step notes which variables hold a `watched` node.
    """

    def __init__(self, tree: CachedTree, own_file: str, watched: Collection[Prefix] = ()) -> None:
        self.ran: dict[CodeType, set[int]] = {}
        """The user's code that ran, with the numbers of its lines that did."""
        self.whole = True
        """Whether the run was followed to its end."""
        self._tree = tree
        self._own_file = own_file
        self._watched = set(watched)
        self._values = Values()
        self._users_files: dict[str, bool] = {}
        self._calls: dict[FrameType, _Call] = {}
        self._stack: list[_Call] = []
        self._followed = 0
        self._latest: tuple[FrameType, int | None] | None = None
        self._first: list[Step] = []
        self._last: deque[Step] = deque()
        self._left_out = 0
        self._reads_left_out = Reads()

    def run(self, function: Callable[[Tree, Prefix], float], prefix: Prefix) -> object:
        self._tree.reads = Reads()
        earlier = sys.gettrace()
        sys.settrace(self._on_call)
        try:
            return function(self._tree, prefix)
        finally:
            sys.settrace(earlier)
            for frame in self._calls:  # a generator may live on
                frame.f_trace = None

    @property
    def steps(self) -> list[Step]:
        if not self._left_out:
            return [*self._first, *self._last]
        count = f"{self._left_out:,}" if self.whole else f"more than {self._left_out:,}"
        return [*self._first, Step("gap", self._reads_left_out, value=count), *self._last]

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        if not (self.whole and self._is_users(frame) and self._is_called_by_heuristic(frame)):
            return None
        caller = self._stack[-1] if self._stack else None
        if caller:
            self._note(caller, "line", only_news=True)
        is_new = frame not in self._calls  # or else a generator goes on
        call = self._calls.setdefault(frame, _Call(frame))
        self._stack.append(call)
        if caller:
            call.depth = caller.depth if call.is_comprehension else caller.depth + 1
        self.ran.setdefault(frame.f_code, set()).add(frame.f_lineno)
        if is_new and caller and call.is_comprehension:
            call.variables = caller.variables
            call.prefixes = caller.prefixes
            call.holds = caller.holds
        # A lambda or a comprehension has no line of its own for the call.
        if is_new and not frame.f_code.co_name.startswith("<"):
            call.line = frame.f_code.co_firstlineno
            self._note(call, "call")
        call.line = None
        return self._on_event

    def _on_event(self, frame: FrameType, event: str, argument: Any) -> Any:
        if not self._stack or self._stack[-1].frame is not frame:
            return None  # a generator that goes on where it is not followed
        call = self._stack[-1]
        if event == "line":
            if call.line is not None and not call.raising:
                self._note(call, "line", only_news=self._adds_no_place(call))
            call.line = frame.f_lineno
            call.raising = False
            self.ran[frame.f_code].add(frame.f_lineno)
        elif event == "exception":
            self._on_exception(call, argument[1])
        elif event == "return":
            self._on_return(call, argument)
            self._stack.pop()
        return self._on_event

    def _on_exception(self, call: _Call, error: BaseException) -> None:
        ends_a_loop = isinstance(error, StopIteration | GeneratorExit)
        if self.whole and not ends_a_loop:
            call.raising = True
            self._note(call, "raise", self._values.text(error))

    def _on_return(self, call: _Call, value: object) -> None:
        """Python reports a yield as a return too, and an error that passes as a return of None."""
        frame = call.frame
        call.line = frame.f_lineno
        if not self.whole:
            add_reads(self._reads_left_out, self._taken_reads())
        is_generator = frame.f_code.co_flags & inspect.CO_GENERATOR
        if value is None and (is_generator or not _is_at_return(frame)):
            self._note(call, "line", only_news=True)
        else:
            self._note(call, "yield" if is_generator else "return", self._values.text(value))

    def _adds_no_place(self, call: _Call) -> bool:
        """Whether the latest step already points at this line of this call."""
        return call.is_comprehension or self._latest == (call.frame, call.line)

    def _note(self, call: _Call, kind: Kind, value: str = "", *, only_news: bool = False) -> None:
        """Make a step of the call's line. With `only_news`, skip one that did nothing new."""
        reads = self._taken_reads()
        before = call.variables
        self._look_at_variables(call)
        self._tree.reads = Reads()  # a `repr` may have read the tree
        changed = tuple(name for name, text in call.variables.items() if before.get(name) != text)
        if changed or reads != Reads() or not only_news:
            code = call.frame.f_code
            step = Step(
                kind,
                reads,
                file=code.co_filename,
                line=call.line,
                function=code.co_name,
                depth=call.depth,
                variables=call.variables,
                changed=changed,
                value=value,
                prefixes=call.prefixes,
                holds=call.holds,
            )
            self._keep(step)
            self._latest = call.frame, call.line
        self._followed += 1
        if self._followed == MOST_FOLLOWED:
            self._stop_following()

    def _taken_reads(self) -> Reads:
        reads = self._tree.reads or Reads()
        self._tree.reads = Reads()
        return reads

    def _look_at_variables(self, call: _Call) -> None:
        frame = call.frame
        names = frame.f_globals
        values = {name: names[name] for name in _globals_used(frame.f_code) if name in names}
        values |= frame.f_locals
        # A comprehension is part of a line of its function, whose variables stay in view.
        call.variables = dict(call.variables) if call.is_comprehension else {}
        call.prefixes = dict(call.prefixes) if call.is_comprehension else {}
        call.holds = dict(call.holds) if call.is_comprehension else {}
        for name, value in values.items():
            if name.isidentifier() and value is not self._tree and _is_data(value):
                call.variables[name] = self._values.text(value)
                call.prefixes.pop(name, None)
                if is_prefix(value):
                    call.prefixes[name] = value
                call.holds.pop(name, None)
                if nodes := self._watched_in(value):
                    call.holds[name] = nodes

    def _watched_in(self, value: object) -> set[Prefix]:
        if not self._watched or self._left_out:  # a run with a gap has no use for them
            return set()
        return self._watched & prefixes_in(value)

    def _keep(self, step: Step) -> None:
        if len(self._first) < FIRST_STEPS:
            self._first.append(step)
            return
        self._last.append(step)
        if len(self._last) > LAST_STEPS:
            self._leave_out_oldest()

    def _leave_out_oldest(self) -> None:
        add_reads(self._reads_left_out, self._last.popleft().reads)
        self._left_out += 1

    def _stop_following(self) -> None:
        self.whole = False
        while self._last:
            self._leave_out_oldest()
        for call in self._stack:
            call.frame.f_trace_lines = False

    def _is_users(self, frame: FrameType) -> bool:
        file = frame.f_code.co_filename
        if file not in self._users_files:
            is_ours = _module(frame).partition(".")[0] in ("core", "explorer")
            self._users_files[file] = not is_ours and not self._is_library(file)
        return self._users_files[file]

    def _is_library(self, file: str) -> bool:
        if file == self._own_file:
            return False
        if file.startswith("<"):  # a notebook's cell has lines, and generated code has none
            return not linecache.getlines(file)
        folder = Path(file).parent
        if folder == Path(self._own_file).parent and folder.name not in _INSTALLED:
            return False
        return folder.is_relative_to(_STANDARD_LIBRARY) or not _INSTALLED.isdisjoint(folder.parts)

    def _is_called_by_heuristic(self, frame: FrameType) -> bool:
        """False for a user's own tree, which our code calls, and for a module being imported."""
        top = self._stack[-1].frame if self._stack else None
        above: FrameType | None = frame
        while above and above is not top and above.f_code is not Recorder.run.__code__:
            module = _module(above)
            wraps_heuristic = module.startswith("core.auditing.")
            if module.startswith("core.") and not wraps_heuristic:
                return False
            if above.f_code.co_name == "<module>":
                return False
            above = above.f_back
        return True


def _is_at_return(frame: FrameType) -> bool:
    return dis.opname[frame.f_code.co_code[frame.f_lasti]].startswith("RETURN")


def _module(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def _is_data(value: object) -> bool:
    """Functions, classes and modules would only crowd the list of variables."""
    kind = type(value)  # unlike `isinstance`, this runs none of the user's code
    is_wrapped_function = kind.__module__ == "functools"
    return not (issubclass(kind, _NO_DATA) or is_wrapped_function)


@lru_cache(maxsize=256)
def _globals_used(code: CodeType) -> list[str]:
    uses = (it for it in dis.get_instructions(code) if it.opname.endswith("_GLOBAL"))
    return list(dict.fromkeys(use.argval for use in uses))
