import math
from itertools import combinations

import pandas as pd

from core.catalogue import KINDS
from explorer.charts import callouts
from explorer.charts import timings as charts
from explorer.charts.style import ORCHID, PURPLE
from explorer.charts.timings import against_uniform_cost

SUMMARY = pd.DataFrame(
    {
        "method": ["astar:h_nl:3", "uniform-cost", "greedy"],
        "title": ["A* with h_nl^3", "Uniform-cost", "Greedy <b>"],
        "nodes": [100.0, 400.0, 15.0],
        "evaluations": [800.0, 399.0, 14.0],
        "ms": [6.0, 4.0, 0.5],
        "rows": 20,
        "out_of_budget": 0,
        "optimal": [20, 20, 13],
    }
)


def test_each_point_and_its_number_stand_at_the_measurement():
    panels = charts.nodes_against_time(SUMMARY, ["uniform-cost"])
    [figure], names = panels.figures, [name for _, name in panels.key]
    assert [(trace.x[0], trace.y[0]) for trace in figure.data] == [(6, 100), (4, 400), (0.5, 15)]
    assert figure.layout.yaxis.type == "log"
    assert (figure.layout.annotations[0].x, figure.layout.annotations[0].y) == (6, 2)
    assert [trace.marker.symbol.endswith("open") for trace in figure.data] == [False, False, True]
    assert names[0] == "A* with h<sub>nl</sub><sup>3</sup>: 100 nodes, 6 ms"
    assert "Greedy &lt;b&gt;" in names[2]


def test_bars_and_the_claim():
    assert charts.bars(SUMMARY).figures[3].data[0].text == ("100%", "100%", "65%")
    assert "25% of uniform-cost’s nodes, and takes 150% of its time" in against_uniform_cost(
        SUMMARY
    )


def test_the_sweep_has_a_line_per_heuristic():
    names = ["astar:h_nl:0", "astar:h_nl:1", "astar:h_l:1"]
    figure = charts.depth_sweep(SUMMARY.assign(method=names)).figures[0]
    nodes = [(list(trace.x), list(trace.y)) for trace in figure.data]
    assert nodes == [([0, 1], [100, 400]), ([1], [15])]


def test_only_a_search_that_looks_ahead_is_purple():
    purple = [k.default for k in KINDS if charts.style(k.default)[0] in (PURPLE, ORCHID)]
    assert purple == ["astar:h_nl:2", "astar:h_l:2", "astar:h_l:all"]


def test_numbers_of_coinciding_points_keep_apart():
    places = [(30 + dx, 300 + dy) for dx, dy in callouts.offsets([(30, 300)] * 12, 420, 330)]
    assert min(math.dist(a, b) for a, b in combinations(places, 2)) >= callouts.CLEARANCE
    assert all(0 < x < 420 and 0 < y < 330 for x, y in places)
