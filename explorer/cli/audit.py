"""pcc-explorer audit"""

import argparse
import json
import math
import sys
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any

from core.audit.audit import Audit
from core.audit.counterexamples import shrink, try_random_trees
from core.audit.hunt import Finding, hunt
from core.audit.regression import is_pytest_file, pytest_file
from core.audit.report import Check
from core.catalogue import Catalogue
from core.data.own_tree import OWN_TREE, spell_tree
from core.errors import InputError
from core.files import write_whole
from core.plugins import Plugins
from core.problems.problem import Problem, check_auditable
from core.problems.questions import Asked
from core.problems.workspace import Workspace
from core.search.budget import Budget
from core.search.heuristic import Heuristic
from explorer.cli.idle import check_seed
from explorer.cli.source import open_source, setup_of, terminal
from explorer.scene import findings
from explorer.scene.notation import Labels, counted

VIOLATION_FOUND = 1
ROWS = ROWS_SHOWN = 10


def run(arguments: argparse.Namespace, workspace: Workspace) -> int:
    check_auditable(setup := setup_of(arguments))
    if arguments.out is not None:
        _check_target(Path(arguments.out))
    # What the user's own code prints must not end up in the JSON.
    with redirect_stdout(sys.stderr):
        heuristic, plugins = _heuristic(arguments.heuristic, workspace.plugins)
        versus = (
            None if arguments.versus is None else _heuristic(arguments.versus, workspace.plugins)[0]
        )
        problem = open_source(setup, arguments, workspace)
        first = problem.held_out[: arguments.rows or ROWS]
        rows = first if arguments.row is None else [arguments.row]
        progress, seed = terminal(), setup.seed
        asked = Asked(problem, rules=arguments.rule)
        found = hunt(asked.tree, rows, heuristic, seed, progress, versus)
        failed = bool(found[0].violations)
        trial = try_random_trees(heuristic, 0 if failed else arguments.random_trees, seed, progress)
        small, tried = trial.failing, trial.checked
        if arguments.out is not None and (failed or small):
            tree = small or asked.tree(found[0].row)
            report = Audit(small, heuristic, Budget()).report if small else found[0].report
            shrunk = shrink(tree, heuristic, report, seed)
            write_whole(arguments.out, pytest_file(shrunk, heuristic, plugins.function_files))
        progress(1, "")
    if trial.skipped and not small:
        raise InputError(findings.skipped(trial))
    sampled = not all(finding.report.complete for finding in found)
    check_seed(arguments, drew=bool(sampled or tried or (failed and arguments.out)))

    if arguments.json:
        verdicts = [finding.report.admissible for finding in found]
        document = {
            "data": setup.data,
            "heuristic": arguments.heuristic,
            "admissible": False if failed or small else all(verdicts) or None,
            "rows": list(map(_row_json, found)),
            "random_trees": tried,
            "random_counterexample": small and spell_tree(small),
        }
        print(json.dumps(document))
    else:
        _print_rows(problem, found, versus)
        if small:
            print(f"It fails on a random tree: {OWN_TREE} --tree {spell_tree(small)}")
        elif arguments.random_trees and not failed:
            print(f"No violation in {counted(tried, 'random tree')}.")
    if arguments.out is not None:
        saved = f"Saved {arguments.out}." if failed or small else "There is no failure to save."
        print(saved, file=sys.stderr if arguments.json else sys.stdout)
    return VIOLATION_FOUND if failed or small else 0


def _check_target(path: Path) -> None:
    if path.suffix != ".py":
        raise InputError(f"--out saves a pytest file, so {str(path)!r} must end in .py.")
    if path.is_file() and not is_pytest_file(path):
        raise InputError(f"--out would overwrite {path}, which is not a test that it wrote.")


def _heuristic(text: str, plugins: Plugins) -> tuple[Heuristic, Plugins]:
    """FILE.py:NAME is short for --plugin FILE.py with function:NAME."""
    if text.endswith(".py"):
        raise InputError(f"Say which function to audit: --plugin {text} --heuristic function:NAME.")
    path, _, name = text.rpartition(":")
    if path.endswith(".py"):
        text, plugins = f"function:{name}", Plugins(heuristics_files=[path])
    return Catalogue(plugins).heuristic(text), plugins


def _print_rows(problem: Problem, found: list[Finding], versus: Heuristic | None) -> None:
    labels = replace(Labels.of(problem.tree(found[0].row)), name_length=None, by_label=False)
    for finding in found[:ROWS_SHOWN]:
        report = finding.report
        verdict = findings.audit_verdict(report, finding.log_optimum, labels, finding.violations)
        lines = [f"row {finding.row}: {verdict.headline}. {verdict.text}"]
        lines.append(findings.consistency(report, finding.inconsistencies))
        if versus is not None:
            lines.append(findings.dominance(report, versus.title, labels))
        print("\n  ".join(lines).translate(_ASCII))
    if len(found) > 1:
        failing = sum(finding.violations > 0 for finding in found)
        changed = sum(bool(finding.report.changed_answer) for finding in found)
        print(
            f"Violations in {failing} of {len(found)} rows; they changed the answer in {changed}."
            + (
                f" Shown are {ROWS_SHOWN}{', the worst' * bool(failing)}."
                if found[ROWS_SHOWN:]
                else ""
            )
        )


# A redirected output on Windows cannot take these.
_ASCII = str.maketrans({"`": "", "≥": ">=", "×": "x", "’": "'", "−": "-"})


def _row_json(finding: Finding) -> dict[str, Any]:
    report = finding.report
    return {
        "row": finding.row,
        "admissible": report.admissible,
        "consistent": report.consistent,
        "complete": report.complete,
        "nodes_checked": report.nodes_checked,
        "changed_answer": report.changed_answer,
        "probability": report.result.probability,
        "optimum_probability": None
        if finding.log_optimum is None
        else math.exp(finding.log_optimum),
        "culprit": report.culprit and _check_json(report.culprit),
        "violation_count": finding.violations,
        "violations": list(map(_check_json, report.violations)),
        "inconsistency_count": finding.inconsistencies,
        "dominates": report.dominates,
        "dominance_fails_at": report.dominance_fails_at,
    }


def _check_json(check: Check) -> dict[str, Any]:
    return {"prefix": check.prefix, "h": check.h, "h_star": check.h_star, "leaf": check.leaf}
