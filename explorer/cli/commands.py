"""What the app and each command take, in the order and the words of their help."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from core.sources.finding import all_kinds
from explorer.cli.flags import (
    ABOUT_MODEL,
    CHAIN,
    ENCODING,
    HEADER,
    JSON,
    PLUGIN,
    READING,
    RULE,
    SOURCE,
    Flag,
    Group,
    repeatable,
    step_or_all,
    switch,
    whole,
)
from explorer.cli.source_flags import data_flags, source_groups

_FILE = Group("reading your own file", READING)
_CODE = Group("your own code", [PLUGIN])
_MODELS = Group(
    "your own models and code",
    [CHAIN, Flag("--model", "NAME", f"for language-model: {ABOUT_MODEL}"), PLUGIN],
)
_LOOK = (
    Flag(
        "--step",
        "N|all",
        "show the search up to this step; or all, for a page each in a .pdf or .tikz",
        type=step_or_all,
    ),
    Flag("--node", "NODE", "show what the heuristic read at this node, such as root or 10"),
    Flag(
        "--layout",
        "NAME",
        "tree; screen, as the player draws a large one; or trellis, with each state once",
        default="tree",
    ),
    repeatable("--hide", "A,B", "leave out parts, such as e, edges, numbers or legend"),
)
_FITTING = data_flags("base", "seed", "order", "structure")
# With a saved chain, these say how to read the new rows. The others are only for SOURCE.
_FOR_NEW_TOO = "labels", "text", "header", "encoding"


@dataclass(frozen=True)
class Command:
    """`usage` has what must be typed, and `groups` has all the flags under their headings."""

    about: str
    usage: str
    example: str
    groups: Sequence[Group]

    def __post_init__(self) -> None:
        names = Counter(flag.name for group in self.groups for flag in group.flags)
        for name, count in names.items():
            if count > 1:
                raise TypeError(f"{name} is taken. Give the source's parameter another name.")

    @property
    def flags(self) -> dict[str, Flag]:
        return {flag.key: flag for group in self.groups for flag in group.flags}


APP = Command(
    "See and debug search in probabilistic classifier chains.",
    "[COMMAND]",
    "--data mine.csv --labels last:6",
    [
        Group(
            "the app",
            [
                Flag(
                    "--data",
                    "SOURCE",
                    "open a data file, a .graph file, a folder of them, or openml:ID",
                ),
                Flag(
                    "--port",
                    "N",
                    "the port (default: 8501, or the next free)",
                    type=whole(1, 65535),
                ),
                CHAIN,
                Flag(
                    "--model", "NAME", f"load a language model: {ABOUT_MODEL}", nargs="?", const=""
                ),
                Flag("--study", "DIR", "open the study in this folder"),
                Flag("--lessons", "DIR", "add the lessons in this folder"),
                Flag("--workspace", "DIR", "keep uploads and studies in this folder"),
            ],
        ),
        Group("reading the file of --data", READING, needs="data"),
        _CODE,
        Group(
            "hosting the app for others",
            [
                Flag(
                    "--host", "ADDRESS", "where to listen (default: localhost)", default="localhost"
                ),
                switch("--public", "limit visitors to small uploads and searches, and no studies"),
            ],
        ),
    ],
)

_SEARCH = Command(
    "Find the most probable labels of one row.",
    "SOURCE",
    "rain --row 1429 --method greedy --out tree.png",
    [
        Group(
            "common",
            [
                SOURCE,
                Flag("--row", "N", "counted from 0 (default: the first held-out row)", type=int),
                Flag(
                    "--method",
                    "NAME",
                    "such as greedy, beam:3 or uniform-cost (default: astar:h_nl:2; astar:given "
                    "for a graph, and beam:3 for a language model)",
                ),
                RULE,
                JSON,
                Flag(
                    "--out",
                    "FILE",
                    "save a picture (.png .svg .pdf .tikz .dot), an animation (.gif), a player "
                    "(.html), a table (.csv .tex) or a trace (.json)",
                ),
            ],
        ),
        Group(
            "how the file of --out looks",
            [
                *_LOOK,
                switch("--costs", "show -log costs instead of probabilities"),
                switch("--bits", "name nodes like 101 instead of by their labels"),
            ],
            needs="out",
        ),
        _FILE,
        *source_groups(all_kinds()),
        Group(
            "limits (default: as in the app)",
            [
                Flag("--max-nodes", "N", "stop after visiting N nodes", type=int),
                Flag("--max-evaluations", "N", "stop after asking the model N times", type=int),
            ],
        ),
        _MODELS,
    ],
)

_AUDIT = Command(
    "Check that a heuristic never underestimates; exit 1 if it does.",
    "SOURCE --heuristic H",
    'yeast --heuristic "0.9 * h_nl(2)"',
    [
        Group(
            "common",
            [
                SOURCE,
                Flag(
                    "--heuristic",
                    "H",
                    "a formula, a plug-in's function:NAME, or for a graph given",
                    required=True,
                ),
                Flag("--rows", "N", "check the first N held-out rows (default: 10)", type=whole(1)),
                Flag("--row", "N", "check only this row, counted from 0", type=int),
                switch("--prove", "also prove it for every small tree; then SOURCE is optional"),
                JSON,
            ],
            one_of=["rows", "row"],
        ),
        Group(
            "the proof",
            [
                Flag("--proof-depth", "N", "up to so many labels (default: 5)", type=whole(1, 10)),
                Flag("--proof-seconds", "N", "give up after so long (default: 30)", type=whole(1)),
            ],
            needs="prove",
        ),
        Group(
            "what is checked",
            [
                Flag(
                    "--random-trees",
                    "N",
                    "if no row fails, try N small random trees too",
                    type=whole(0),
                    default=0,
                ),
                switch("--reads-only", "skip h*, and check only A*'s nodes, against their reads"),
                Flag(
                    "--out",
                    "FILE",
                    "save a small failing tree as a pytest file (.py), or the worst row in any "
                    "format of search, such as a player (.html) or a table (.csv .tex)",
                ),
                Flag("--versus", "H", "also check that it is never above this other heuristic"),
                RULE,
            ],
        ),
        Group("how the file of --out looks", _LOOK, needs="out"),
        _FILE,
        *source_groups(all_kinds()),
        _MODELS,
    ],
)

_INSPECT = Command(
    "Show how a data file is read.",
    "SOURCE",
    "mine.csv --labels last:6",
    [Group("common", [SOURCE, JSON]), _FILE, _CODE],
)

_FIT = Command(
    "Fit a chain, score it on held-out rows, and save it.",
    "SOURCE --out FILE",
    "posts.csv --labels tags:tags --text body --out chain.pkl",
    [
        Group(
            "common",
            [SOURCE, Flag("--out", "FILE", "where to save the chain", required=True), RULE],
        ),
        _FILE,
        Group("the chain", _FITTING),
        _CODE,
    ],
)

_PREDICT = Command(
    "Predict the labels of new rows.",
    "(--chain FILE | SOURCE) NEW --out FILE",
    "--chain chain.pkl new-posts.csv --out tagged.csv",
    [
        Group(
            "common",
            [
                CHAIN,
                Flag("source", "SOURCE", "or else the sample or data file to fit a chain to"),
                Flag("new", "NEW", "the file of new rows; its columns are matched by name"),
                Flag("--out", "FILE", "the .csv or .xlsx to write", required=True),
                switch("--given", "keep the labels that NEW already has, and predict the others"),
                RULE,
            ],
        ),
        Group("reading your own files", [flag for flag in READING if flag.key in _FOR_NEW_TOO]),
        Group(
            "reading SOURCE",
            [flag for flag in READING if flag.key not in _FOR_NEW_TOO],
            needs="source",
        ),
        Group("fitting to SOURCE", _FITTING, needs="source"),
        _CODE,
    ],
)

_STUDY = Command(
    "Compare search methods by cross-validation.",
    "SOURCE... --out DIR",
    "yeast --method greedy --method uniform-cost --out my-study",
    [
        Group(
            "common",
            [
                Flag(
                    "sources",
                    "SOURCE",
                    "samples such as yeast, data files, or openml:ID",
                    nargs="+",
                ),
                Flag(
                    "--out", "DIR", "the study's folder; an unfinished one resumes", required=True
                ),
                repeatable("--method", "NAME", "a method, or default for the paper's and your own"),
                Flag("--tables", "DIR", "also write its tables here, as LaTeX and as CSV"),
                Flag("--jobs", "N", "use N processes (default: 1)", type=whole(1), default=1),
                Flag("--scheduler", "ADDRESS", "or else run on this Dask cluster"),
            ],
            one_of=["jobs", "scheduler"],
        ),
        Group(
            "the experiment",
            [
                Flag(
                    "--base", "A,B", "classifiers: logistic (default), svm, ...", default="logistic"
                ),
                Flag(
                    "--noise",
                    "P,Q",
                    "label noise, such as 0,0.1; or paper, up to 0.26",
                    default="0",
                ),
                Flag("--timed-rows", "N", "time N rows of each fold", type=whole(1)),
                *data_flags("protocol", "seed", "order", "structure"),
            ],
        ),
        _FILE,
        _CODE,
    ],
)

_PUBLISH = Command(
    "Write the lessons and exercises as a static web site.",
    "--out DIR",
    "--out site",
    [
        Group(
            "common",
            [
                Flag("--out", "DIR", "the site's folder", required=True),
                Flag("--lessons", "DIR", "add the lessons in this folder"),
                Flag("--data", "FILE.graph", "offer this graph, or a folder's, in the exercises"),
                Flag(
                    "--pyodide", "DIR", "include this copy of Pyodide, so the site fetches nothing"
                ),
            ],
        ),
        _CODE,
    ],
)

_EXERCISE = Command(
    "Set homework: a different tree for each student, and a key.",
    "--students N|ROSTER.csv --out DIR",
    "--students 30 --method uniform-cost --out week1",
    [
        Group(
            "common",
            [
                Flag("--students", "N|ROSTER.csv", "how many, or a file of names", required=True),
                Flag("--out", "DIR", "the folder for the sheets, key and links", required=True),
                Flag(
                    "--method",
                    "NAME",
                    "the search that they work by hand (default: astar:h_nl:2, and astar:given "
                    "for a graph)",
                ),
                Flag("--data", "FILE.graph", "set this graph for everyone, in place of the trees"),
                Flag(
                    "--site", "URL", "the address of your published site, for the students' links"
                ),
                Flag(
                    "--seed",
                    "N",
                    "student 1 gets tree N, student 2 the next (default: %(default)s)",
                    type=whole(0),
                    default=1001,
                ),
            ],
            one_of=["data", "seed"],
        ),
        Group("reading the roster", [HEADER, ENCODING]),
        _CODE,
    ],
)

_MARK = Command(
    "Mark the homework that was handed in.",
    "DIR ANSWERS...",
    "week1 handed-in.zip",
    [
        Group(
            "common",
            [
                Flag("homework", "DIR", "the folder that exercise made"),
                Flag(
                    "answers", "ANSWERS", "answer files, spreadsheets, folders or zips", nargs="+"
                ),
                Flag("--out", "FILE", "the .csv or .xlsx to write (default: DIR/marks.csv)"),
                switch("--skip-numbers", "mark only the order of visits and the answer"),
            ],
        ),
        _CODE,
    ],
)

COMMANDS = {
    "search": _SEARCH,
    "audit": _AUDIT,
    "study": _STUDY,
    "inspect": _INSPECT,
    "fit": _FIT,
    "predict": _PREDICT,
    "publish": _PUBLISH,
    "exercise": _EXERCISE,
    "mark": _MARK,
}
"""Each is run by the module of its name."""
