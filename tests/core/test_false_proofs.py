"""Heuristics that a careless prover would call proved. Each is wrong on some tree, or some call.

Most go wrong only where an edge lies in a range that no random tree hits. So it is the guard that
is tested, and not the luck of a hunt.
"""

import functools
import math
import pickle
import random
import time
from collections import namedtuple

import pytest

from core import h_box, prove
from core.auditing.proving import prover, symbols
from core.auditing.proving.judging import Judge

PRELUDE = """
def one(tree, prefix):
    return tree.probabilities(prefix)[1]

def rare(p):
    return 0.70001 < p < 0.70002
"""


def heuristic(source):
    names = {"math": math, "pickle": pickle, "random": random, "time": time, "h_box": h_box}
    names |= {"functools": functools, "namedtuple": namedtuple}
    exec(PRELUDE + source, names)
    return names["h"]


def fails_if(condition):
    """A heuristic that is 0 if the condition holds of the edge p."""
    return f"def h(tree, prefix):\n p = one(tree, prefix)\n return 0 if {condition} else 1"


def swallowing(handler):
    return f"""
def h(tree, prefix):
    try:
        return 0 if rare(math.exp(math.log(one(tree, prefix) + 1)) - 1) else 1
    {handler}
"""


LEAKS = {
    "float": fails_if("rare(float(p))"),
    "int": fails_if("int(p * 1e5) == 70001"),
    "round": fails_if("round(p, 5) == 0.70001"),
    "floor": fails_if("p * 1e5 // 1 == 70001"),
    "hash": fails_if("p in {0.70001}"),
    "a key": "T = {0.70001: 1}\n" + fails_if("p in T"),
    "str": fails_if("str(p).startswith('0.70001')"),
    "a list as text": fails_if("'0.70001' in str([p])"),
    "format": fails_if("f'{p:.5f}' == '0.70001'"),
    "percent": fails_if("'%.5f' % p == '0.70001'"),
    "pickle": fails_if("rare(pickle.loads(pickle.dumps(p)))"),
    "a method of floats": fails_if("rare(p.real)"),
}
TYPE_TESTS = {
    "isinstance": fails_if("isinstance(p, float) and rare(p)"),
    "type": fails_if("type(p) == float and rare(p)"),
    "class": fails_if("p.__class__ == (1.0).__class__ and rare(p)"),
    "hasattr": fails_if("hasattr(p, 'hex') and rare(p)"),
    "format's attributes": fails_if("'{0.__class__.__name__}'.format(p) == 'float' and rare(p)"),
    "is": fails_if("max(p, 0) is p and rare(p)"),
    "is, by a jump": fails_if("max(p, 0) is (p if prefix == () else None) and rare(p)"),
    "the tree's class": fails_if("'Cached' in str(tree) and rare(p)"),
    "a class pattern": """
def h(tree, prefix):
    match one(tree, prefix):
        case float(p) if rare(p): return 0
    return 1
""",
    "a sequence pattern": """
PAIR = namedtuple("Pair", "a b")(1, 2)
def h(tree, prefix):
    match PAIR:
        case (_, _) if rare(one(tree, prefix)): return 0
    return 1
""",
}
SWALLOWED = {
    "bare": swallowing("except: return 1"),
    "BaseException": swallowing("except BaseException: return 1"),
    "finally": """
def h(tree, prefix):
    h = 1
    try:
        h = 0 if round(one(tree, prefix), 5) == 0.70001 else 1
    finally:
        return h
""",
    "AttributeError": """
def h(tree, prefix):
    try:
        return 0 if rare(one(tree, prefix).real) else 1
    except AttributeError:
        return 1
""",
    "in a generator": """
def values(p):
    try:
        h = 0 if round(p, 5) == 0.70001 else 1
    except:
        h = 1
    yield h
def h(tree, prefix):
    return next(values(one(tree, prefix)))
""",
}
ERRORS = {
    "an edge of 0": "h = lambda tree, prefix: 1 / one(tree, prefix)",
    "an edge of 1": "h = lambda tree, prefix: (1 - one(tree, prefix)) ** -1",
    "negative": "h = lambda tree, prefix: -1 if rare(one(tree, prefix)) else 1",
    "NaN": "h = lambda tree, prefix: math.nan if rare(one(tree, prefix)) else 1",
    "NaN from infinity": "h = lambda tree, prefix: math.inf * one(tree, prefix)",
    "NaN in max": "h = lambda t, p: max(math.nan, 1 + one(t, p)) if rare(one(t, p)) else 1",
    "None": "h = lambda tree, prefix: None if rare(one(tree, prefix)) else 1",
    "a root": "h = lambda tree, prefix: 1 + math.sqrt(one(tree, prefix) - 1e-9)",
    "an index": "h = lambda tree, prefix: [1][rare(one(tree, prefix))]",
    "a leaf": "h = lambda t, p: 1 + one(t, (0,) * t.depth) if rare(one(t, p)) else 1",
    "a third value": "h = lambda t, p: 1 + one(t, (2,)) if rare(one(t, p)) else 1",
    "recursion": "h = lambda tree, prefix: h(tree, prefix) if rare(one(tree, prefix)) else 1",
}


def counting(start, step, count):
    """It goes wrong after very many calls."""
    return f"{start}\ndef h(tree, prefix):\n    {step}\n    return 0 if {count} > 10**7 else 1"


def remembering(key, value="max(tree.probabilities(prefix))"):
    """It is sound, except that in a rare case it trusts its memo."""
    return f"""
memo = {{}}
def h(tree, prefix):
    if {key} in memo and rare(one(tree, prefix)):
        return memo[{key}]
    memo[{key}] = {value}
    return 1
"""


STATE = {
    "random": fails_if("random.random() < 1e-12"),
    "a generator of its own": "R = random.Random(0)\n" + fails_if("R.random() < 1e-12"),
    "a clock": fails_if("time.time() > 1e11"),
    "an import within": "def h(t, p):\n import time\n return time.time() < 1e11",
    "a global": counting("n = 0", "global n; n += 1", "n"),
    "a list": counting("calls = []", "calls.append(1)", "len(calls)"),
    "a list in a tuple": counting("S = ([0],)", "S[0][0] += 1", "S[0][0]"),
    "a list in a dict": counting("S = {'n': [0]}", "S['n'][0] += 1", "S['n'][0]"),
    "a dict": counting("S = {'n': 0}", "S['n'] += 1", "S['n']"),
    "a set": counting("seen = set()", "seen.add(tree)", "len(seen)"),
    "a count for each tree": counting("S = {}", "S[tree] = S.get(tree, 0) + 1", "S[tree]"),
    "the size of a memo": counting("S = {}", "S[tree, prefix] = 1", "len(S)"),
    "an iterator": counting("I = iter(range(10**9))", "n = next(I)", "n"),
    "a function's member": counting("f = lambda: 0\nf.n = 0", "f.n += 1", "f.n"),
    "an object": counting("class C: n = 0\nc = C()", "c.n += 1", "c.n"),
    "a class": counting("class C: n = 0", "C.n += 1", "C.n"),
    "a default": counting("def f(l=[]): l.append(1); return len(l)", "n = f()", "n"),
    "a cached list": counting("L = functools.cache(lambda: [])", "L().append(1)", "len(L())"),
    "a closure": """
def make():
    n = 0
    def h(tree, prefix):
        nonlocal n
        n += 1
        return n < 10**7
    return h
h = make()
""",
    "a cache that finds the tree elsewhere": """
trees = []
@functools.cache
def largest(prefix):
    return max(trees[-1].probabilities(prefix))
def h(tree, prefix):
    trees.append(tree)
    value = largest(prefix)
    trees.pop()
    return value
""",
    "a cache that skips a side effect": """
found = []
@functools.cache
def look(tree, prefix):
    found.append(max(tree.probabilities(prefix)))
def h(tree, prefix):
    look(tree, prefix)
    return found.pop() if found else 0
""",
    "a memo by prefix": remembering("prefix"),
    "a memo by id": remembering("(id(tree), prefix)"),
    "a memo by level": remembering("(tree, len(prefix))"),
    "a second call": remembering("(tree, prefix)", "0"),
    "a dict for each tree": """
memos = {}
def h(tree, prefix):
    memo = memos.setdefault(tree, {})
    if len(prefix) in memo and rare(one(tree, prefix)):
        return memo[len(prefix)]
    memo[len(prefix)] = max(tree.probabilities(prefix))
    return 1
""",
}
MEMBERS = {
    "linear": fails_if("tree.linear is not None and rare(p)"),
    "linear, by getattr": fails_if("getattr(tree, 'linear', None) and rare(p)"),
    "names": fails_if("tree.names[0] == 'rain'"),
    "values": fails_if("tree.values[0][0] == 'dry'"),
    "h_box": fails_if("0.70001 < h_box(tree, prefix) < 0.70002"),
}
GUARDED = LEAKS | TYPE_TESTS | SWALLOWED | ERRORS | STATE | MEMBERS

ROUNDING = {
    "cancellation": "h = lambda t, p: (1 + one(t, p) + 1e17) - 1e17 if rare(one(t, p)) else 1",
    "a sum of 1": fails_if("sum(tree.probabilities(prefix)) != 1"),
    "overflow": "h = lambda t, p: 1 + (1e200 * one(t, p)) ** 2 if rare(one(t, p)) else 1",
}


@pytest.fixture(autouse=True)
def no_hunt(monkeypatch):
    monkeypatch.setattr(prover, "HUNTED_TREES", 0)


@pytest.fixture
def no_real_trees(monkeypatch):
    monkeypatch.setattr(prover, "FIRST_TREES", 0)
    monkeypatch.setattr(prover, "CHAINS", 0)
    monkeypatch.setattr(Judge, "_replay", lambda *_: None)


def test_these_pieces_are_proved_when_nothing_is_wrong(no_real_trees):
    for source in (fails_if("rare(p) and p > 0.8"), remembering("(tree, prefix)")):
        assert prove(heuristic(source), 2).status == "proved"


@pytest.mark.parametrize("name", GUARDED)
def test_it_is_not_proved_even_without_a_replay(name, no_real_trees):
    verdict = prove(heuristic(GUARDED[name]), 2)
    assert verdict.status != "proved"
    assert "time limit" not in verdict.reason


@pytest.mark.parametrize("name", ROUNDING)
def test_rounding_that_matters_is_noticed(name):
    assert prove(heuristic(ROUNDING[name]), 3).status != "proved"


@pytest.mark.parametrize(
    "formula", ["1 / g", "1 + (h_nl(1) - 0.500001) ** 0.5", "1 if h_auto > 0.3 else 0"]
)
def test_a_formula_that_fails_somewhere(formula, no_real_trees):
    assert prove(formula, 3).status != "proved"


def test_an_error_is_reported_with_its_tree(no_real_trees):
    verdict = prove(heuristic(ERRORS["an edge of 0"]))
    assert verdict.status == "unknown"
    assert "raised ZeroDivisionError at the root" in verdict.reason
    assert 'TableTree({"": 0})' in verdict.reason


def test_a_memo_by_prefix_is_neither_proved_nor_accused(monkeypatch):
    monkeypatch.setattr(prover, "HUNTED_TREES", 50)
    function = heuristic("memo = {}\nh = lambda t, p: memo.setdefault(p, max(t.probabilities(p)))")
    verdict = prove(function, 3)
    assert verdict.status == "unknown"
    assert "stores in `memo` under a key without the tree" in verdict.reason
    assert function.__globals__["memo"] == {}


def test_the_replay_notices_a_fault_in_the_symbols(monkeypatch):
    monkeypatch.setattr(symbols.Symbol, "__neg__", lambda self: self)
    function = heuristic("h = lambda t, p: 2 + -one(t, p) if rare(one(t, p)) else 1")
    assert "something else with floats" in prove(function, 1).reason
