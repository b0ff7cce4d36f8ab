"""What `prove` makes of mutated heuristics, beside what random trees alone catch."""

from collections import Counter, defaultdict

from benchmarks.mutants import Mutant, judgement, mutants
from core import audit, prove
from core.auditing.counterexamples import try_random_trees
from core.searching.heuristic import UserHeuristic

RANDOM_TREES = 1000
COLUMNS = (
    "mutants",
    "inadmissible",
    "inadmissible: caught against h*",
    "inadmissible: caught against J",
    "inadmissible: refuted",
    "sound",
    "sound: proved",
    "raises",
    "raises: unknown",
)


def outcomes(mutant: Mutant) -> list[str]:
    truth = judgement(mutant.function)
    verdict = prove(mutant.function)
    found = ["mutants", truth, f"{truth}: {verdict.status}"]
    if verdict.counterexample:
        assert audit(verdict.counterexample, mutant.function).violations
    if truth == "inadmissible":
        heuristic = UserHeuristic(mutant.function)
        for against, by_reads in (("h*", False), ("J", True)):
            if try_random_trees(heuristic, RANDOM_TREES, 0, by_reads=by_reads).failing:
                found.append(f"{truth}: caught against {against}")
    return found


def main() -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for mutant in mutants():
        counts[mutant.kind].update(outcomes(mutant))
    counts["all"] = sum(counts.values(), Counter())
    # Any other outcome is a surprise, and gets a column too.
    columns = list(dict.fromkeys([*COLUMNS, *counts["all"]]))
    print("| mutation |", " | ".join(columns), "|")
    for kind, count in counts.items():
        print(f"| {kind} |", " | ".join(str(count[column]) for column in columns), "|")


if __name__ == "__main__":
    main()
