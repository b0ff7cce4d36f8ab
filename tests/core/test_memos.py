"""Wherever a heuristic keeps its memo, it is judged by its rule, and its memo stays right."""

import sys
import types

import pytest

from core import AStar, TableTree, audit, prove, search
from core.auditing.afresh import afresh
from core.searching.heuristic import UserHeuristic
from tests.oracle import PAPER, Coins

COMMON = """
import abc, collections, dataclasses, functools, types, weakref
import numpy as np
from core import h_flip

def sound(below, tree, prefix):
    ways = zip(tree.probabilities(prefix), [(*prefix, 0), (*prefix, 1)])
    return max(edge * (1 if tree.is_leaf(child) else below(tree, child)) for edge, child in ways)

def flawed(below, tree, prefix):
    edges = tree.probabilities(prefix)
    child = (*prefix, edges.index(max(edges)))
    return max(edges) * (1 if tree.is_leaf(child) else below(tree, child))

def via(memo, below, tree, prefix):
    if prefix not in memo:
        memo[prefix] = rule(below, tree, prefix)
    return memo[prefix]

def via_slots(slots, is_blank, tree, prefix):
    at = int("1" + "".join(map(str, prefix)), 2)
    if is_blank(slots[at]):
        slots[at] = rule(h, tree, prefix)
    return slots[at]
"""

MEMOS = {
    "on the function": "def h(t, p): return via(h.memo, h, t, p)\nh.memo = {}",
    "made on the function": """
def h(t, p):
    if not hasattr(h, "memo"): h.memo = {}
    return via(h.memo, h, t, p)
""",
    "in a class attribute": """
class Base(abc.ABC):
    memo = {}
    def __call__(self, t, p): return via(self.memo, self, t, p)
class H(Base):
    def __call__(self, t, p): return super().__call__(t, p)
h = H()
""",
    "in a bare class": "class Store: memo = {}\ndef h(t, p): return via(Store.memo, h, t, p)",
    "behind a class method": """
class H:
    memo = {}
    @classmethod
    def h(cls, t, p): return via(cls.memo, cls.h, t, p)
h = H.h
""",
    "in a method's global": """
MEMO = {}
class H:
    def h(self, t, p): return via(MEMO, self.h, t, p)
h = H().h
""",
    "in a slot": """
@dataclasses.dataclass(frozen=True, slots=True)
class H:
    memo: dict
    def __call__(self, t, p): return via(self.memo, self, t, p)
h = H({})
""",
    "in a cached method": """
class H:
    @functools.cache
    def h(self, t, p): return rule(self.h, t, p)
h = H().h
""",
    "in a subclass of dict": """
class Memo(dict):
    def __missing__(self, p):
        self[p] = rule(h, self.tree, p)
        return self[p]
MEMO = Memo()
def h(t, p):
    MEMO.tree = t
    return MEMO[p]
""",
    "for each tree": """
MEMOS = weakref.WeakKeyDictionary()
def h(t, p): return via(MEMOS.setdefault(t, {}), h, t, p)
""",
    "beside constants": """
STATE = {"memo": {}, "scale": {"all": 1}}
def h(t, p): return STATE["scale"]["all"] * via(STATE["memo"], h, t, p)
""",
    "for each level": """
MEMOS = [{} for _ in range(9)]
def h(t, p): return via(MEMOS[len(p)], h, t, p)
""",
    "in a namespace": """
S = types.SimpleNamespace(memo={})
def h(t, p): return via(S.memo, h, t, p)
""",
    "in another module": "import memo_store\ndef h(t, p): return via(memo_store.MEMO, h, t, p)",
    "behind another": """
OUTER, INNER = {}, {}
def h(t, p):
    if p not in OUTER: OUTER[p] = via(INNER, h, t, p)
    return OUTER[p]
""",
    "below the root only": """
MEMO = {}
def h(t, p): return via(MEMO if p else {}, h, t, p)
""",
    "in a list": "M = [None] * 2048\ndef h(t, p): return via_slots(M, lambda x: x is None, t, p)",
    "in an array": "M = np.full(64, np.nan)\ndef h(t, p): return via_slots(M, np.isnan, t, p)",
    "in an array of -1": "M = -np.ones(64)\ndef h(t, p): return via_slots(M, (0.0).__gt__, t, p)",
}
H_STAR = {(): 0.216, (0,): 0.48, (1,): 0.36, (0, 0): 0.9, (0, 1): 0.6, (1, 0): 0.9, (1, 1): 0.5}
GREEDY = H_STAR | {(): 0.18, (1,): 0.3}
TREE = TableTree(PAPER)


@pytest.fixture
def run(monkeypatch):
    """Runs a user's file, and gives its variables."""
    store = types.ModuleType("memo_store")
    store.MEMO = {}
    monkeypatch.setitem(sys.modules, "memo_store", store)

    def run(source, rule="sound"):
        module = types.ModuleType("mine")
        monkeypatch.setitem(sys.modules, "mine", module)
        exec(f"{COMMON}\nrule = {rule}\n{source}", vars(module))
        return module

    return run


def values_of(h):
    return pytest.approx({node: h(TREE, node) for node in H_STAR})


@pytest.mark.parametrize("warm", [False, True])
@pytest.mark.parametrize("kind", MEMOS)
def test_a_sound_rule_is_justified(run, kind, warm):
    h = run(MEMOS[kind]).h
    if warm:
        search(TREE, AStar(h))
    report = audit(TREE, h)
    assert (report.unjustified, report.certified) == ((), True)
    assert {check.prefix: check.justified for check in report.checks} == pytest.approx(H_STAR)
    assert values_of(h) == H_STAR


@pytest.mark.parametrize("warm", [False, True])
@pytest.mark.parametrize("kind", MEMOS)
def test_a_flawed_rule_is_found(run, kind, warm):
    h = run(MEMOS[kind], "flawed").h
    if warm:
        search(TREE, AStar(h))
    report = audit(TREE, h)
    assert [(c.prefix, c.overlooked) for c in report.unjustified] == [((), (0,)), ((1,), (1, 0))]
    assert values_of(h) == GREEDY


@pytest.mark.parametrize("warm", [False, True])
@pytest.mark.parametrize("kind", MEMOS)
def test_a_proof_neither_refutes_a_sound_rule_nor_spoils_its_memo(run, kind, warm, monkeypatch):
    monkeypatch.setattr("core.auditing.proving.prover.HUNTED_TREES", 0)
    monkeypatch.setattr("core.auditing.proving.prover.CHAINS", 0)
    h = run(MEMOS[kind]).h
    if warm:
        audit(TREE, h)
    assert prove(h, 1).status != "refuted"
    assert values_of(h) == H_STAR


def test_records_hold_only_the_calls_on_the_real_tree(run):
    mine = run("""
class Stats:
    calls = 0
    seen = {"values": []}
def h(t, p):
    Stats.calls += 1
    Stats.seen["values"].append((p, h_flip(t, p, 2)))
    return 0.9 * h_flip(t, p, 1)
""")
    assert audit(TREE, mine.h).unjustified
    assert mine.Stats.calls == len(mine.Stats.seen["values"]) == len(H_STAR)
    assert dict(mine.Stats.seen["values"]) == pytest.approx(H_STAR)


def test_a_scratch_list_keeps_its_constants(run):
    mine = run("""
PARTS = [0.0, 1.0]
def h(t, p):
    PARTS[0] = max(t.probabilities(p))
    return PARTS[0] * PARTS[1]
""")
    assert afresh(UserHeuristic(mine.h), TREE)().function(TREE, ()) == 0.6


def test_state_that_cannot_be_copied_is_shared(run):
    mine = run("""
import threading
LOCK, CHAIN, LARGEST = threading.Lock(), None, max
for _ in range(5000): CHAIN = [CHAIN]
def h(t, p):
    with LOCK:
        return 0.9 * LARGEST(t.probabilities(p)) * len(CHAIN)
""")
    assert len(audit(TREE, mine.h).unjustified) == len(H_STAR)


def test_copies_share_a_large_table_but_not_with_the_user(run):
    mine = run(
        "TABLE = {n: [1.0] for n in range(2000)}\ndef h(t, p, table=TABLE): return table[0][0]"
    )
    fresh = afresh(UserHeuristic(mine.h), TREE)
    [first], [second] = (fresh().function.__defaults__ for _ in range(2))
    assert first is second is not mine.TABLE


def test_solving_the_whole_tree_at_the_first_call_is_not_repeated_at_every_node(run, monkeypatch):
    monkeypatch.setattr("core.auditing.watching.MOST_HIDDEN_READS", 1000)
    mine = run("""
MEMO = {}
def solve(t, p): return via(MEMO, solve, t, p)
def h(t, p):
    solve(t, ())
    return MEMO[p]
""")
    report = audit(Coins(8, 0.3), mine.h)
    assert (report.admissible, report.unjustified, report.certified) == (True, (), True)
    assert sum(len(check.read) for check in report.checks) < 2000


def test_the_objects_of_a_shared_table_keep_their_class(run):
    mine = run("""
@dataclasses.dataclass(frozen=True)
class Key:
    level: int
TABLE = {Key(level): 1.0 for level in range(2000)}
def h(t, p): return TABLE.get(Key(len(p)), 0.0)
""")
    assert afresh(UserHeuristic(mine.h), TREE)().function(TREE, ()) == 1


def test_a_large_table_of_objects_may_be_a_memo(run):
    mine = run("""
class Cell: value = None
CELLS = [Cell() for _ in range(1001)]
def h(t, p):
    cell = CELLS[int("1" + "".join(map(str, p)), 2)]
    if cell.value is None: cell.value = rule(h, t, p)
    return cell.value
""")
    report = audit(TREE, mine.h)
    assert {check.prefix: check.justified for check in report.checks} == pytest.approx(H_STAR)


def test_a_memo_out_of_reach_is_noticed_on_any_level(run):
    mine = run("""
MEMO = collections.UserDict()
def exact(t, p): return via(MEMO, exact, t, p)
def h(t, p): return exact(t, p) if len(p) > 1 else max(t.probabilities(p))
""")
    assert audit(Coins(5, 0.3), mine.h).unjustified == ()
