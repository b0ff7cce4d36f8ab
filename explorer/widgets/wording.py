"""The methods in plain words, for the pickers and their hints."""

METHODS = {
    "astar:h_nl": (
        "A*, best path ahead",
        "A* visits the node with the best hope. It bounds what is left by the likeliest path "
        "through the next d levels, which the paper calls h_nl.",
    ),
    "astar:h_l": (
        "A*, largest edges",
        "A* visits the node with the best hope. It bounds what is left by the largest edge of "
        "each of the next d levels, which the paper calls h_l.",
    ),
    "astar:h_l:all": (
        "A*, all largest edges",
        "A*, with what is left bounded by the largest edge of every level below.",
    ),
    "astar:h_flip": (
        "A*, greedy’s path",
        "A*, with what is left bounded by greedy’s path and up to d departures from it: h_flip. "
        "It wastes hardly a node where the model is sure of most labels.",
    ),
    "astar:h_box": (
        "A*, model’s ranges",
        "A*, with each later label bounded by the most that its model can give: h_box. It does "
        "best where labels are uncertain and depend little on one another.",
    ),
    "astar:auto": (
        "A*, automatic",
        "A* with h_flip, h_box or both, whichever suits the model and the row.",
    ),
}
ABOUT = {name: about for name, (_, about) in METHODS.items()} | {
    "uniform-cost": "Always visits the likeliest node so far. Its answer is the most probable.",
    "astar:formula": "A* with an estimate of your own. A wrong one can lose the best answer.",
    "epsilon": "Like uniform-cost, but it gives up nodes whose probability is at most ε.",
    "greedy": "Takes the likeliest branch each time, and never turns back.",
    "beam": "Goes level by level, and keeps only the B likeliest nodes of each.",
    "mc-mode": "Draws paths at random, and answers the one that came up most often.",
    "mc-best": "Draws paths at random, and answers the most probable of them.",
    "exhaustive": "Visits every node of the tree.",
    "depth-first": "Runs down to a leaf, then turns back to what could still beat it.",
    "ida": "Repeats a depth-first search, and lowers its threshold each time.",
    "weighted": "A* that leans on its estimate: quicker, and within a known factor of the best.",
    "discrepancy": "Follows greedy’s choices, but may leave them K times on a path.",
}
"""By the key of each kind of method."""
