"""pcc-explorer search"""

import argparse
import json
import sys
from contextlib import redirect_stdout
from dataclasses import replace
from typing import Any

from core import record, search
from core.catalogue import DEFAULT_METHOD, TEXT_METHOD, built_in_kind
from core.data.samples import TEXT_SOURCES
from core.searching.events import Result
from core.searching.methods.monte_carlo import MostFrequent, MostProbable
from core.searching.trace import to_json
from core.sources.problem import FittedProblem, Problem
from explorer.cli.idle import check_seed
from explorer.cli.outputs import checked_out
from explorer.cli.source import open_source, setup_of, tell
from explorer.exports.formats import Exportable
from explorer.host.workspace import Workspace
from explorer.rows.row import Row
from explorer.scene.notation import joined
from explorer.scene.numbers import probability


def run(arguments: argparse.Namespace, workspace: Workspace) -> int:
    usual = TEXT_METHOD if arguments.source in TEXT_SOURCES else DEFAULT_METHOD
    method = workspace.catalogue.method(usual if arguments.method is None else arguments.method)
    if arguments.out is not None:
        checked_out(arguments)
    problem = open_source(setup := setup_of(arguments), arguments, workspace)
    row = problem.held_out[0] if arguments.row is None else arguments.row
    shown = Row(problem, row, bits=arguments.bits, rules="\n".join(arguments.rule))
    # What is printed keeps the data's own values, whatever a picture calls them.
    plain = shown.source[0].tree(row)
    nodes, evaluations = arguments.max_nodes, arguments.max_evaluations
    options: dict[str, Any] = {
        "max_nodes": plain.budget.nodes if nodes is None else nodes,
        "max_evaluations": plain.budget.evaluations if evaluations is None else evaluations,
        "seed": setup.seed,
    }
    with redirect_stdout(sys.stderr):  # what a plug-in prints must not end up in the JSON
        if arguments.out is None:
            result = search(plain, method, **options)
        else:
            trace = record(shown.tree, method, **options)
            result = replace(trace.result, labels=plain.labels(trace.result.prefix))
    # A plug-in's method may draw too, and nothing shows whether it did.
    drew = isinstance(method, MostFrequent | MostProbable) or not built_in_kind(method.name)
    check_seed(arguments, drew)
    if arguments.json:
        print(json.dumps({"data": setup.data, "row": row, "method": method.name} | to_json(result)))
    else:
        lines = {"data": setup.data, **_about_row(problem, row), "method": method.name}
        for name, value in (lines | _about_result(result, setup.is_text)).items():
            print(f"{name:<13}{value}")
    if arguments.out is not None:  # last, so that a file that cannot be made costs no answer
        with redirect_stdout(sys.stderr):
            subject = Exportable.of(trace, shown.tree, arguments.costs, shown.facts)
            hide = ",".join(arguments.hide) or None
            tell(arguments.out, subject.save(arguments.out, arguments.step, hide))
    return 0


def _about_row(problem: Problem, row: int) -> dict[str, str]:
    if not isinstance(problem, FittedProblem):
        return {}
    if (truth := problem.truth(row)) is None:
        return {"row": f"{row} (it lacks a label)"}
    kind = ""  # which rows a saved chain was trained on is not known
    if not problem.saved and row in problem.held_out:
        kind = " (held out)"
    elif row in problem.training:
        kind = " (a training row)"
    return {"row": f"{row}{kind}", "true labels": " ".join(map(str, truth))}


def _about_result(result: Result, text: bool) -> dict[str, str]:
    proof = "yes" if result.proven_optimal else f"no; no leaf exceeds {result.upper_bound:.6g}"
    if result.exhausted_budget:
        proof += f" (the budget ran out: raise --max-{result.exhausted_budget})"
    return {
        "answer": repr(joined(result.labels)) if text else " ".join(map(str, result.labels)),
        "probability": probability(result.log_probability, 6).replace("−", "-"),
        "proven": proof,
        "nodes": str(result.nodes),
        "evaluations": str(result.evaluations),
    }
