"""A search's nodes against time, on a clock that the tests move."""

import pytest

from core import Method, TableTree
from core.searching.budget import Budget
from core.sources.finding import source_named
from core.sources.problem import SingleTree
from core.study.timeline import MOST_POINTS, timeline
from tests.scenes import as_method
from tests.sources import opened

PROBLEM = SingleTree(TableTree({"": 0.6}))
BUDGET = Budget(nodes=40_000)


class Pacing(Method):
    """Visits the root once for each pause, and then a leaf. Only its pauses move its clock."""

    def __init__(self, monkeypatch, *pauses_by_run):
        self.pauses_by_run = pauses_by_run
        self.now = 0.0
        self.runs = 0
        monkeypatch.setattr("core.study.timeline.perf_counter", lambda: self.now)

    def solve(self, run):
        pauses = self.pauses_by_run[self.runs % len(self.pauses_by_run)]
        self.runs += 1
        for seconds in pauses:
            self.now += seconds
            run.visit(run.root)
        leaf = run.expand(run.root)[0]
        run.visit(leaf)
        return run.finish(leaf)


def test_a_step_is_a_visit_or_a_whole_draw():
    problem = opened(source_named("paper-tree"))
    assert timeline(problem, 0, as_method("astar:h_l:2"), BUDGET, 0).nodes == [0, 1, 2, 3, 4, 5]
    drawn = timeline(problem, 0, as_method("mc-best:2"), BUDGET, 0)
    assert (drawn.steps, drawn.nodes) == ([0, 1, 2], [0, 3, 6])


def test_a_short_search_is_repeated_and_its_hiccups_are_dropped(monkeypatch):
    method = Pacing(monkeypatch, [0.001, 0.009], [0.007, 0.002])
    assert timeline(PROBLEM, 0, method, BUDGET, 0).ms == pytest.approx([0, 1, 3, 3])


def test_a_method_may_take_another_course_each_time(monkeypatch):
    method = Pacing(monkeypatch, [0.001], [0.001, 0.002])
    assert timeline(PROBLEM, 0, method, BUDGET, 0).steps in ([0, 1, 2], [0, 1, 2, 3])


def test_a_long_search_runs_once_and_is_thinned_without_losing_a_pause(monkeypatch):
    pauses = [0.001] * 20_000
    pauses[12_344] += 5
    method = Pacing(monkeypatch, pauses)
    line = timeline(PROBLEM, 0, method, BUDGET, 0)
    assert method.runs == 1
    assert 100 <= len(line.steps) <= MOST_POINTS
    assert {0, 12_344, 12_345, 20_001} <= set(line.steps)
    assert line.nodes == line.steps
    expected = [min(step, 20_000) + (5000 if step >= 12_345 else 0) for step in line.steps]
    assert line.ms == pytest.approx(expected)


def test_reporting_progress_is_not_counted(monkeypatch):
    method = Pacing(monkeypatch, [0.1] * 10)

    def slow_progress(share, doing):
        method.now += 7

    assert timeline(PROBLEM, 0, method, BUDGET, 0, slow_progress).ms[-1] == pytest.approx(1000)
    assert method.now == pytest.approx(71)


def test_a_search_is_stopped_when_its_time_is_up(monkeypatch):
    method = Pacing(monkeypatch, [1] * 100)
    assert timeline(PROBLEM, 0, method, BUDGET, 0, most_seconds=2.5) is None
    assert method.now == 3
