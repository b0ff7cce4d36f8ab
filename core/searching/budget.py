"""How much a search may spend."""

from dataclasses import dataclass

from core.errors import check_count

MAX_NODES, MAX_EVALUATIONS = 100_000, 1_000_000


@dataclass(frozen=True)
class Budget:
    nodes: int = MAX_NODES
    evaluations: int = MAX_EVALUATIONS

    def __post_init__(self) -> None:
        check_count("max_nodes", self.nodes, 1)
        check_count("max_evaluations", self.evaluations, 1)


# These keep a search on screen to seconds. The second is for models that must be asked through
# predict_proba, which takes some 300 times as long as a linear model that is read directly.
SCREEN_BUDGET, SLOW_MODEL_BUDGET = Budget(40_000, 200_000), Budget(2_000, 20_000)


class OutOfBudget(BaseException):
    """Ends a search whose `budget` is spent. A user's `except Exception` does not catch it."""

    def __init__(self, budget: str) -> None:
        self.budget = budget
