"""The command's arguments. It imports nothing heavy, so that --help answers at once."""

import argparse
import math
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

WRONG_INPUT = 2

Add = Callable[..., object]


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(WRONG_INPUT, f"{self.prog}: {message} (see --help)\n")


class _Omissible(argparse.Action):
    """A positional that may be left out. With nargs="?", no option could stand before it."""

    def __init__(self, *names: Any, **options: Any) -> None:
        super().__init__(*names, **options)
        self.required = False

    def __call__(self, _: object, found: argparse.Namespace, value: object, *__: object) -> None:
        setattr(found, self.dest, value)


def _whole(low: int, high: float = math.inf) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and low <= int(text) <= high):
            end = "up" if high == math.inf else f"to {high}"
            raise argparse.ArgumentTypeError(f"give a whole number from {low} {end}, not {text!r}")
        return int(text)

    return parse


def parser() -> argparse.ArgumentParser:
    whole = _Parser(
        prog="pcc-explorer",
        description="See and debug search in probabilistic classifier chains. "
        "Without a command, it opens the app.",
        allow_abbrev=False,
    )
    add = whole.add_argument
    add("--data", metavar="FILE_OR_DIR", help="put a file, a folder or openml:ID in the picker")
    _label_options(add)
    add("--chain", metavar="FILE", help=_CHAIN)
    add(
        "--model", nargs="?", const="", metavar="NAME", help=f"continue typed prompts with {_MODEL}"
    )
    add("--plugin", **_PLUGIN, dest="early_plugins")
    add("--heuristics-file", **_FUNCTIONS)
    add("--study", metavar="DIR", help="open this study on the Experiments page")
    add("--lessons", metavar="DIR", help="offer the lessons in this folder too")
    add("--workspace", metavar="DIR", help="keep uploads and studies in this folder")
    add("--port", type=_whole(1, 65535), help="the app's port (default: 8501, or the next free)")
    add("--host", default="localhost", help="the address to listen on (default: localhost)")
    add("--public", action="store_true", help="limit what visitors may ask, to host for strangers")
    commands = whole.add_subparsers(dest="command", metavar="COMMAND")
    for name, (about, add_options) in _COMMANDS.items():
        command = commands.add_parser(name, help=about, description=about, allow_abbrev=False)
        add_options(command.add_argument)
        command.add_argument("--plugin", **_PLUGIN)
    return whole


_PLUGIN: dict[str, Any] = {
    "action": "append",
    "default": [],
    "metavar": "FILE.py",
    "help": "use its functions as heuristics, and its methods and classifiers; repeat for more",
}
_FUNCTIONS: dict[str, Any] = {
    "metavar": "FILE.py",
    "help": "as --plugin, but it takes only the functions",
}
_SOURCE = "a sample such as yeast, a file, a name in the folder PCC_DATA_DIR, or openml:ID"
_MODEL = "a language model, by name or folder (default: HuggingFaceTB/SmolLM2-135M)"
_CHAIN = "a pickled chain, ours or scikit-learn's. Name only a file that you trust"


def _label_options(add: Add, **common: Any) -> None:
    forms = "first:N, last:N, a,b,c, tags:COLUMN or FILE.xml"
    add("--labels", help=f"which columns are labels: {forms}", **common)
    add(
        "--blank-means-no",
        action="store_true",
        help="an empty label cell means no, and not unknown",
        **common,
    )
    add(
        "--on",
        action="append",
        metavar="[LABEL=]VALUE",
        help="which of a label's two values counts as on; repeat for more",
        **common,
    )
    add(
        "--text",
        action="append",
        metavar="COLUMN",
        help="make features of the words in this column; repeat for more",
        **common,
    )


def _data_options(add: Add) -> None:
    add("source", metavar="SOURCE", help=_SOURCE)
    _label_options(add, default=argparse.SUPPRESS)


def _design_options(add: Add) -> None:
    add("--order", default="given", help="random, easiest, dependence, search, or columns: 2,0,1")
    add(
        "--structure",
        default="full",
        help="none, tree:BY or graph:BY:K (BY: marginal, conditional, random), or edges: 0-1,0-2",
    )


def _model_options(add: Add) -> None:
    _design_options(add)
    add(
        "--base",
        default="logistic",
        help="logistic (the default), svm, forest, boosting, bayes, neural, or a plug-in's",
    )
    add("--seed", type=int, default=0, help="for the split, the noise, the fit and the draws")


def _source_options(add: Add) -> None:
    _data_options(add)
    _model_options(add)
    add("--chain", default=argparse.SUPPRESS, metavar="FILE", help=f"in place of --base: {_CHAIN}")
    add("--noise", type=float, default=0.0, help="the share of label cells to change, up to 0.5")
    add("--tree", default="", metavar="TEXT", help="own-tree's probabilities, as in its link")
    _rule_option(add)


def _rule_option(add: Add) -> None:
    add(
        "--rule",
        action="append",
        default=[],
        help="what every answer must meet, such as 'count >= 1' or 'puppy -> dog'; repeat for more",
    )


def _inspect_options(add: Add) -> None:
    _data_options(add)
    add("--json", action="store_true", help="print the figures as JSON")


def _fit_options(add: Add) -> None:
    _data_options(add)
    _model_options(add)
    _rule_option(add)
    add("--out", required=True, metavar="MODEL", help="the file for --chain, such as chain.pkl")


def _predict_options(add: Add) -> None:
    add("source", metavar="[SOURCE]", help=f"to fit to, unless --chain is given: {_SOURCE}")
    add(
        "new",
        action=_Omissible,
        metavar="NEW",
        help="the rows to predict for; its columns are matched by name",
    )
    _label_options(add, default=argparse.SUPPRESS)
    _model_options(add)
    add("--chain", default=argparse.SUPPRESS, metavar="FILE", help=f"in place of SOURCE: {_CHAIN}")
    _rule_option(add)
    add("--given", action="store_true", help="keep the labels that NEW has, and predict the rest")
    add(
        "--out",
        required=True,
        metavar="FILE",
        help="a .csv or .xlsx of the labels, probability and proof, per row",
    )


def _text_options(add: Add) -> None:
    add("--model", default=argparse.SUPPRESS, metavar="NAME", help=f"for language-model: {_MODEL}")
    add("--prompt", metavar="TEXT", help="what the language model continues")
    add("--tokens", type=int, metavar="N", help="how many tokens it adds at most (default: 4)")
    add("--temperature", type=float, metavar="T", help="below 1 sharpens, and above 1 flattens")
    add("--top-k", type=int, metavar="K", help="keep each node's K likeliest tokens")
    add("--top-p", type=float, metavar="P", help="keep the fewest that hold this probability")


def _search_options(add: Add) -> None:
    _source_options(add)
    _text_options(add)
    add("--row", type=int, metavar="N", help="counted from 0 (default: the first held-out row)")
    add(
        "--method",
        metavar="NAME",
        help="such as greedy, beam:3, epsilon:0.25, mc-best:100, uniform-cost or astar:h_l:all "
        "(default: astar:h_nl:2, and beam:3 for a language model)",
    )
    add("--heuristics-file", default=argparse.SUPPRESS, **_FUNCTIONS)
    for budget in ("nodes", "evaluations"):
        add(f"--max-{budget}", type=int, metavar="N", help="the budget (default: as in the app)")
    add("--json", action="store_true", help="print the result as JSON")
    add(
        "--out",
        metavar="FILE",
        help="save a step as .svg, .png, .pdf or .dot; the run as .gif, .html or .json; "
        "or the trace table as .csv or .tex",
    )
    add("--step", type=_whole(0), metavar="N", help="the step that --out shows (default: the last)")
    add("--costs", action="store_true", help="have --out show -log costs")
    add(
        "--bits",
        action="store_true",
        help="name nodes by the paper's bit strings in an exported file, not by their labels",
    )
    add(
        "--hide",
        action="append",
        metavar="A,B",
        help="what --out leaves out: a node's numbers, such as g, e or h_l; edges; numbers, for "
        "all of those; title; legend",
    )


def _audit_options(add: Add) -> None:
    _source_options(add)
    kind = "FORMULA|function:NAME"
    add("--heuristic", required=True, metavar=kind, help="such as '0.9 * h_nl(2)' or function:mine")
    add("--versus", metavar=kind, help="a second heuristic, to check dominance against")
    add("--rows", type=_whole(1), metavar="N", help="held-out rows (default: 10)")
    add("--row", type=int, metavar="N", help="just this row, counted from 0")
    add(
        "--random-trees",
        type=_whole(0),
        default=0,
        metavar="N",
        help="if the rows show nothing, try so many random small trees",
    )
    add("--json", action="store_true", help="print the findings as JSON")
    add("--out", metavar="FILE.py", help="save the worst failure, shrunk, as a pytest file")


def _study_options(add: Add) -> None:
    add("sources", nargs="+", metavar="SOURCE", help="data sets, as for search")
    add("--out", required=True, metavar="DIR", help="the study's folder; a run in it resumes")
    _label_options(add, default=argparse.SUPPRESS)
    add("--base", default="logistic", help="one or more, such as logistic,svm (default: logistic)")
    _design_options(add)
    add("--protocol", default="quick", help="quick (the default), or paper: 10 folds, tuned links")
    add("--noise", default="0", help="levels such as 0,0.1; or paper, for up to 0.26 (default: 0)")
    add(
        "--method",
        action="append",
        metavar="NAME",
        help="repeat for more; default stands for the paper's and the plug-ins'",
    )
    add("--heuristics-file", default=argparse.SUPPRESS, **_FUNCTIONS)
    add("--timed-rows", type=_whole(1), metavar="N", help="rows to time in each fold")
    add("--seed", type=int, default=0, help="for the folds, the noise and the fits")
    add("--jobs", type=_whole(1), default=1, metavar="N", help="pieces to run at once (default: 1)")
    add("--scheduler", metavar="ADDRESS", help="run the pieces on this Dask cluster")


def _publish_options(add: Add) -> None:
    add("--out", required=True, metavar="DIR", help="the site's folder")
    add("--pyodide", metavar="DIR", help="copy this Pyodide in, so that the site needs no other")
    add("--lessons", default=argparse.SUPPRESS, metavar="DIR", help="add this folder's lessons")


def _exercise_options(add: Add) -> None:
    add("--students", required=True, metavar="N|ROSTER.csv", help="how many, or a list of them")
    add(
        "--method",
        default="astar:h_nl:2",
        metavar="NAME",
        help="the search that they work by hand (default: %(default)s)",
    )
    add(
        "--seed",
        type=_whole(0),
        default=1001,
        metavar="N",
        help="the first student's seed; the others get those after it (default: %(default)s)",
    )
    add("--site", metavar="URL", help="where the published site is, for the students' links")
    add("--out", required=True, metavar="DIR", help="the folder for the sheets, key and links")


def _mark_options(add: Add) -> None:
    add("homework", metavar="DIR", help="the folder that exercise made")
    add(
        "answers",
        nargs="+",
        metavar="ANSWERS",
        help="saved answers, a spreadsheet of typed ones, or a folder or zip of them",
    )
    add("--skip-numbers", action="store_true", help="mark only the visits and the answer")
    add("--out", metavar="FILE", help="a .csv or .xlsx for the marks (default: DIR/marks.csv)")


# Each is run by the module of its name.
_COMMANDS = {
    "search": ("search one row's tree and print the answer", _search_options),
    "audit": ("check a heuristic against the true optimum; exit 1 on a violation", _audit_options),
    "inspect": ("say how a data set is read", _inspect_options),
    "fit": ("fit a chain to SOURCE, print its held-out scores, and save it", _fit_options),
    "predict": ("predict the labels of NEW, by a saved chain or from SOURCE", _predict_options),
    "study": ("cross-validate the methods, as in the paper's section 5", _study_options),
    "publish": ("write the lessons, exercises and playground as a static site", _publish_options),
    "exercise": ("set homework: a sheet and a link for each student, and a key", _exercise_options),
    "mark": ("mark the homework that was handed in", _mark_options),
}


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    """A flag that would do nothing is refused."""
    whole = parser()
    arguments = whole.parse_args(argv)
    if arguments.command is not None:
        used = _COMMANDS[arguments.command][1]
        flags: list[str] = []
        used(lambda flag, **_: flags.append(flag))
        for name, default in vars(whole.parse_args([])).items():
            flag = f"--{name.replace('_', '-')}"
            if (
                name not in ("command", "early_plugins")
                and flag not in flags
                and getattr(arguments, name) != default
            ):
                whole.error(f"{arguments.command} does not take {flag}")
    arguments.plugin = vars(arguments).pop("early_plugins") + vars(arguments).get("plugin", [])
    if arguments.command == "predict" and arguments.new is None:
        if arguments.chain is None:
            whole.error("predict takes SOURCE and NEW, or else --chain FILE and NEW")
        arguments.source, arguments.new = None, arguments.source
    if idle := _idle(vars(arguments)):
        whole.error(idle)
    return arguments


_FOR_FITTING = {
    "order": "given",
    "structure": "full",
    "seed": 0,
    "blank_means_no": False,
    "on": None,
}
_FOR_TEXT = "prompt", "tokens", "temperature", "top_k", "top_p"


def _idle(given: dict[str, Any]) -> str | None:
    """Why one flag would do nothing beside the others."""
    unsaved = given["command"] == "search" and given["out"] is None
    if unsaved and (given["costs"] or given["bits"] or given["hide"] or given["step"] is not None):
        return "--step, --costs, --bits and --hide say what --out saves, so they need --out"
    if given["command"] == "search":
        for name in ("model", *_FOR_TEXT):
            sources = ["language-model"] + ["next-words"] * (name != "model")
            if given[name] is not None and given["source"] not in sources:
                return f"--{name.replace('_', '-')} needs the SOURCE {' or '.join(sources)}"
    if given["chain"] and given.get("base", "logistic") != "logistic":
        return "--chain stands in place of --base: give one of them"
    if given["command"] == "predict" and given["chain"]:
        if given["source"] is not None:
            return "predict does not take --chain together with SOURCE: give just NEW"
        for name, default in _FOR_FITTING.items():
            if given[name] != default:
                return f"--{name.replace('_', '-')} is for a fit, and --chain is fitted already"
    if given.get("scheduler") and given["jobs"] != 1:
        return "--scheduler stands in place of --jobs: give one of them"
    if given["command"] == "audit" and None not in (given["row"], given["rows"]):
        return "--row stands in place of --rows: give one of them"
    return None
