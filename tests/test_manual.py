"""The manual's commands and links. Its Python examples run as doctests."""

import doctest
import pickle
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.multioutput import ClassifierChain

from explorer.cli import serve
from explorer.cli.arguments import parse
from explorer.cli.main import main
from explorer.cli.workspace import app_workspace
from tests.needs import REAL_MODEL, need_real_model

ROOT = Path(__file__).parents[1]
HOMEWORK = ROOT / "tests/fixtures/homework-v1"
PAGES = [*ROOT.glob("*.md"), ROOT / "sample_data/README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def read(page):
    return page.read_text(encoding="utf-8")


def blocks(page):
    """Each fenced block's language and text."""
    return re.findall(r"^```(\w*)\n(.*?)^```", read(page), re.DOTALL | re.MULTILINE)


def commands(text):
    """Each one's arguments, and the status that its comment promises."""
    lines = re.findall("^pcc-explorer(.*)", text, re.MULTILINE)
    return [(shlex.split(line, comments=True), int("# exits with 1" in line)) for line in lines]


def name_of(page):
    return str(page.relative_to(ROOT))


@pytest.fixture
def own_files(tmp_path, monkeypatch, heuristics_file):
    """Those that the manual supposes, in the current folder."""
    chance = np.random.default_rng(0)
    X = chance.normal(size=(60, 3)).round(2)
    Y = (X @ chance.normal(size=(3, 6)) + chance.normal(size=(60, 6)) > 0) * 1
    table = pd.DataFrame(X, columns=list("abc")).join(pd.DataFrame(Y).add_prefix("label"))
    monkeypatch.chdir(tmp_path)
    table.to_csv("mine.csv", index=False)
    table[:20].to_csv("test.csv", index=False)
    table[list("abc")].to_csv("new.csv", index=False)
    topics = chance.choice(["cats", "dogs", "rain"], (60, 2))
    posts = pd.DataFrame({"body": [f"Post {n} on {a} and {b}" for n, (a, b) in enumerate(topics)]})
    posts.to_csv("new-posts.csv", index=False)
    posts.assign(tags=[";".join(sorted({*pair})) for pair in topics]).to_csv(
        "posts.csv", index=False
    )
    columns = "".join(f"@attribute {name} numeric\n" for name in table)
    rows = table.to_csv(index=False, header=False)
    Path("mine.arff").write_text(f"@relation 'mine: -C -6'\n{columns}@data\n{rows}")
    Path("chain.pkl").write_bytes(pickle.dumps(ClassifierChain(LogisticRegression()).fit(X, Y)))
    shutil.copy(HOMEWORK / "roster.csv", "roster.csv")
    shutil.copytree(HOMEWORK / "handed-in", "handed-in")
    page = read(ROOT / "docs/reference/plugins.md")
    sources = (example.source for example in doctest.DocTestParser().get_examples(page))
    kept = ("def ", "class ", "import ", "from ", "gentle")
    heuristics_file.write_text("".join(source for source in sources if source.startswith(kept)))


@pytest.mark.parametrize("page", [page for page in PAGES if commands(read(page))], ids=name_of)
def test_a_reader_can_follow_the_page(page, own_files, monkeypatch, capsys):
    """Its files are saved, its commands are run, and they print what the page says."""
    monkeypatch.setattr(serve, "run_streamlit", lambda *_, **__: None)  # all but the listening
    if page.name == "language.md":
        need_real_model()
        monkeypatch.setattr("explorer.cli.workspace.DEFAULT_MODEL", REAL_MODEL)  # one download
    printed = ""
    for language, text in blocks(page):
        if file := re.match(r"# (\w+\.(py|graph))\n", text):
            Path(file[1]).write_text(text, encoding="utf-8")
        elif language == "text" and page.parent.name == "guides":
            assert [line for line in text.splitlines() if line not in printed] == []
        elif language == "sh":
            for words, status in commands(text):
                app_workspace.cache_clear()  # as in a new process
                takes_hours = page.name == "results.md" or "paper" in words
                assert parse(words).command == "study" if takes_hours else main(words) == status
            printed = capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_the_links_lead_somewhere(page):
    prose = re.sub(r"(?ms)^```.*?^```", "", read(page))
    for link in re.findall(r'(?:\]\(|src=")([^)"]+)', prose):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall("^#+ (.*)", read(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
