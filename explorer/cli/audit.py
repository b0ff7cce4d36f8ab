"""pcc-explorer audit"""

import argparse
import json
import math
import os
import sys
from contextlib import redirect_stdout
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from core.auditing.audit import Audit
from core.auditing.counterexamples import Trial, shrink, try_random_trees
from core.auditing.hunt import Finding, hunt
from core.auditing.regression import is_pytest_file, pytest_file
from core.auditing.report import Check
from core.catalogue import Catalogue
from core.errors import InputError
from core.files import write_whole
from core.plugins import Plugins
from core.searching.budget import Budget
from core.searching.heuristic import Heuristic
from core.searching.tree import BaseTree
from core.searching.tree_text import spell_tree
from core.sources.kinds.own_tree import OWN_TREE
from core.sources.problem import Problem
from explorer.cli.arguments import warn
from explorer.cli.source import open_source, terminal
from explorer.cli.source_flags import source_of
from explorer.host.workspace import Workspace
from explorer.rows.row import Row
from explorer.scene import findings
from explorer.scene.notation import Labels, counted

VIOLATION_FOUND = 1
ROWS = ROWS_SHOWN = 10


def run(arguments: argparse.Namespace, workspace: Workspace) -> int:
    source = source_of(arguments)
    source.check_auditable()
    if arguments.out is not None:
        _check_target(Path(arguments.out))
    # What the user's own code prints must not end up in the JSON.
    with redirect_stdout(sys.stderr):
        heuristic, plugins = _heuristic(arguments.heuristic, workspace.plugins)
        versus = (
            None if arguments.versus is None else _heuristic(arguments.versus, workspace.plugins)[0]
        )
        problem = open_source(source, arguments, workspace)
        first = problem.held_out[: arguments.rows or ROWS]
        rows = first if arguments.row is None else [arguments.row]
        progress = terminal()
        seed = source.seed
        tree_of = partial(_tree, problem, arguments.rule)
        found = hunt(tree_of, rows, heuristic, seed, progress, versus)
        row_fails = bool(found[0].violations)
        count = 0 if row_fails else arguments.random_trees
        trial = try_random_trees(heuristic, count, seed, progress)
        progress(1, "")
    failed = row_fails or trial.failing is not None

    if arguments.json:
        print(
            json.dumps(
                {"data": source.name, "heuristic": arguments.heuristic} | _json(found, trial)
            )
        )
    else:
        _print_rows(problem, found, versus)
        if trial.failing:
            print(f"It fails on a random tree: {OWN_TREE} --tree {spell_tree(trial.failing)}")
        elif trial.checked:
            print(f"No violation in {counted(trial.checked, 'random tree')}.")
    if left_out := [finding for finding in found if finding.versus_error]:
        warn(
            f"--versus was left out in {counted(len(left_out), 'row')}. {left_out[0].versus_error}"
        )
    if trial.skipped and not failed:
        raise InputError(findings.skipped(trial))

    remarks = sys.stderr if arguments.json else sys.stdout
    if arguments.out is not None and not failed:
        print("There is no failure to save.", file=remarks)
    elif arguments.out is not None:
        try:
            with redirect_stdout(sys.stderr):
                tree = trial.failing or tree_of(found[0].row)
                report = found[0].report if row_fails else Audit(tree, heuristic, Budget()).report
                shrunk = shrink(tree, heuristic, report, seed)
            write_whole(arguments.out, pytest_file(shrunk, heuristic, plugins.function_files))
        except InputError as error:  # the verdict stands, and so does its exit status
            warn(f"{arguments.out} was not saved. {error}")
        else:
            print(f"Saved {arguments.out}.", file=remarks)
    return VIOLATION_FOUND if failed else 0


def _tree(problem: Problem, rules: list[str], row: int) -> BaseTree:
    """In the data's own words, although a rule may use those on screen."""
    return Row(problem, row, rules="\n".join(rules)).recipe[0].tree(row)


def _check_target(path: Path) -> None:
    if path.suffix != ".py":
        raise InputError(f"--out saves a pytest file, so {str(path)!r} must end in .py.")
    # Unlike pathlib, os.path never raises for a name that is too long.
    if os.path.isfile(path) and not is_pytest_file(path):  # noqa: PTH113
        raise InputError(f"--out would overwrite {path}, which is not a test that it wrote.")


def _heuristic(text: str, plugins: Plugins) -> tuple[Heuristic, Plugins]:
    """FILE.py:NAME is short for --plugin FILE.py with function:NAME."""
    if text.endswith(".py"):
        raise InputError(f"Say which function to audit: --plugin {text} --heuristic function:NAME.")
    path, _, name = text.rpartition(":")
    if path.endswith(".py"):
        text = f"function:{name}"
        plugins = Plugins([path])
    return Catalogue(plugins).heuristic(text), plugins


def _print_rows(problem: Problem, found: list[Finding], versus: Heuristic | None) -> None:
    labels = replace(Labels.of(problem.tree(found[0].row)), name_length=None, by_label=False)
    for finding in found[:ROWS_SHOWN]:
        report = finding.report
        verdict = findings.audit_verdict(report, finding.log_optimum, labels, finding.violations)
        lines = [f"row {finding.row}: {verdict.headline}. {verdict.text}"]
        lines.append(findings.consistency(report, finding.inconsistencies))
        if versus is not None and finding.versus_error is None:
            lines.append(findings.dominance(report, versus.title, labels))
        print("\n  ".join(lines).translate(_ASCII))
    if len(found) > 1:
        failing = sum(finding.violations > 0 for finding in found)
        changed = sum(bool(finding.report.changed_answer) for finding in found)
        summary = (
            f"Violations in {failing} of {len(found)} rows; they changed the answer in {changed}."
        )
        if len(found) > ROWS_SHOWN:
            summary += (
                f" Shown are {ROWS_SHOWN}, the worst." if failing else f" Shown are {ROWS_SHOWN}."
            )
        print(summary)


# A redirected output on Windows cannot take these.
_ASCII = str.maketrans({"`": "", "≥": ">=", "×": "x", "’": "'", "−": "-"})


def _json(found: list[Finding], trial: Trial) -> dict[str, Any]:
    admissible = None
    if found[0].violations or trial.failing:
        admissible = False
    elif all(finding.report.admissible for finding in found) and not trial.skipped:
        admissible = True
    return {
        "admissible": admissible,
        "rows": list(map(_row_json, found)),
        "random_trees": trial.checked,
        "random_counterexample": trial.failing and spell_tree(trial.failing),
    }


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
