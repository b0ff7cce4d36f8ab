"""The exports, as LaTeX and Graphviz really set them. The pages are then read back."""

import re
import subprocess
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image
from sklearn.linear_model import LogisticRegression

import explorer
from core import ProbabilisticClassifierChain, TableTree, audit, load_dataset
from core.study.folder import Folder
from explorer.cli.main import main
from explorer.exports.quoting import latex_table, latex_text
from tests.explorer.test_exports import svg_texts
from tests.graphs import Week, romania
from tests.needs import need_programs
from tests.oracle import PAPER

SPECIAL = [r"a\input{b}%&#_^~$", '"q" `r\' <s>|-- ;,]', "éßøłą Я 标 🙂 ½α"]
# One of the document's own commands, which a name must not be able to call.
PREAMBLE = r"\usepackage{tikz}\renewcommand\today{\undefined}"


def special():
    data = load_dataset("xor")
    labels = pd.DataFrame(data.Y, columns=SPECIAL)
    chain = ProbabilisticClassifierChain(LogisticRegression()).fit(data.X, labels)
    return explorer.show(chain.tree([0, 1]))


def rain(**options):
    return explorer.show(explorer.tree_from_link("/?data=rain&row=1429"), **options)


SEARCHES = {
    "a worked tree": lambda: explorer.show(TableTree(PAPER)),
    "rain": rain,
    "rain as on screen": lambda: rain(layout="screen"),
    "a comparison": lambda: explorer.show(TableTree(PAPER), versus="astar:h_l:2"),
    "special characters": special,
    "an audit": lambda: explorer.show(audit(TableTree(PAPER), "greedy")),
    "a graph": lambda: explorer.show(romania(), "graph:given"),
    "a trellis": lambda: explorer.show(Week(), "viterbi", layout="trellis"),
}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    need_programs("pdflatex", "dot", "pdftotext")
    monkeypatch.chdir(tmp_path)


def output_of(*words):
    done = subprocess.run(words, capture_output=True, text=True, errors="replace", check=False)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr
    return done.stdout


def typeset(body, kind="{article}", preamble=PREAMBLE):
    """Each page's text."""
    source = rf"\documentclass{kind}{preamble}\pagestyle{{empty}}\begin{{document}}{body}"
    Path("main.tex").write_text(source + r"\end{document}", encoding="utf-8")
    log = output_of("pdflatex", "-interaction=nonstopmode", "-halt-on-error", "main.tex")
    assert "Overfull" not in log
    return output_of("pdftotext", "main.pdf", "-").split("\f")[:-1]


def in_a_frame(body):
    return rf"\begin{{frame}}{{A title}}{body}\end{{frame}}"


def numbers_in(text):
    return Counter(re.findall(r"0\.\d+|(?<![\w.])[1-9]\d\d(?![\d.])", text))


def numbers_drawn(player, tmp_path, **options):
    player.save("a.svg", **options)
    return numbers_in(" ".join(svg_texts((tmp_path / "a.svg").read_text("utf-8"))))


def picture():
    output_of("pdftoppm", "-r", "60", "-png", "-singlefile", "main.pdf", "page")
    with Image.open("page.png") as page:
        return page.convert("RGB")


@pytest.mark.parametrize("name", SEARCHES)
def test_in_an_article_it_has_the_figures_numbers(name, tmp_path):
    player = SEARCHES[name]()
    player.save("a.tikz")
    [page] = typeset(r"\input{a.tikz}")
    assert numbers_in(page) == numbers_drawn(player, tmp_path) != {}


@pytest.mark.parametrize("name", list(SEARCHES)[:5])
def test_in_beamer_it_has_a_slide_for_each_step(name, tmp_path):
    player = SEARCHES[name]()
    player.save("a.tikz", step="all", hide="sentence")
    slides = typeset(in_a_frame(r"\input{a.tikz}"), "{beamer}")
    assert len(slides) == len(player._exportable.figure(())["steps"])
    for step, slide in enumerate(slides):
        assert f"step {step}" in slide
        # By itself, step 0 has the tree's outline, and a step as on screen has other cards.
        if step == len(slides) - 1 or (step and "screen" not in name):
            assert numbers_in(slide) == numbers_drawn(player, tmp_path, step=step), step


@pytest.mark.parametrize("kind", ["{article}", "[handout]{beamer}"])
def test_without_overlays_every_step_is_the_last(kind, tmp_path):
    player = SEARCHES["a worked tree"]()
    player.save("a.tikz", step="all")
    body = r"\input{a.tikz}"
    [page] = typeset(in_a_frame(body) if "beamer" in kind else body, kind)
    assert re.findall(r"step \d", page) == ["step 4"]
    assert "this leaf is the" in page


def test_one_node_with_its_reads(tmp_path):
    player = rain(method="astar:h_nl:3")
    player.save("a.tikz", node="1")
    [page] = typeset(r"\input{a.tikz}")
    assert numbers_in(page) == numbers_drawn(player, tmp_path, node="1")


def test_it_takes_the_documents_fonts_and_styles_and_leaves_nothing_behind():
    SEARCHES["a worked tree"]().save("a.tikz")
    typeset(r"\input{a.tikz}")
    assert "CMR10" in output_of("pdffonts", "main.pdf")
    usual = picture()
    styled = (
        r"\renewcommand\familydefault{\sfdefault}\definecolor{pcc-answer}{RGB}{255,0,255}"
        r"\tikzset{pcc queued/.style={fill=green!100}, pcc picture/.style={"
        r"execute at end picture={\node[fill=blue] at (n101.south) {mine};}}}"
    )
    after = r"\ifdefined\pccfit\undefined\fi\pgfkeysifdefined{/tikz/pcc node/.@cmd}{\undefined}{}"
    [page] = typeset(rf"\input{{a.tikz}}{after}", preamble=PREAMBLE + styled)
    assert "mine" in page
    assert "CMSS10" in output_of("pdffonts", "main.pdf")
    colours = [{colour for _, colour in it.getcolors(10**6)} for it in (usual, picture())]
    assert {(0, 255, 0), (255, 0, 255)} <= colours[1] - colours[0]


@pytest.mark.parametrize("encoding", ["OT1", "T1"])
def test_any_character_compiles(encoding):
    codes = [*range(0x250), *range(0x370, 0x460), *range(0x2000, 0x2300), 0x6807, 0xFEFF, 0x1F642]
    rows = [[latex_text("".join(map(chr, codes[at : at + 4])))] for at in range(0, len(codes), 4)]
    tables = (latex_table("l", ["a"], rows[at : at + 30]) for at in range(0, len(rows), 30))
    text = "".join(typeset("\n\n".join(tables), preamble=rf"\usepackage[{encoding}]{{fontenc}}"))
    assert "[U+6807]" in text
    assert ("[U+0105]" in text) == (encoding == "OT1")


def test_a_name_stays_text():
    name = r"\today{} 50% & #1 {a} <b> c|d"
    [page] = typeset(latex_table("l", [latex_text(name)], []))
    assert "".join(name.split()) in "".join(page.split())


@pytest.mark.parametrize("name", SEARCHES)
def test_graphviz_lays_out_the_dot_file(name, tmp_path):
    player = SEARCHES[name]()
    player.save("a.dot")
    drawn = " ".join(svg_texts(output_of("dot", "-Tsvg", "a.dot")))
    assert numbers_drawn(player, tmp_path).keys() <= numbers_in(drawn).keys()


@pytest.mark.parametrize("preamble", ["", r"\usepackage{booktabs}"])
@pytest.mark.parametrize("name", ["rain", "special characters", "an audit", "a graph"])
def test_a_trace_table_has_the_numbers_of_its_csv_file(name, preamble):
    player = SEARCHES[name]()
    player.save("a.tex", step=5)
    player.save("a.csv", step=5)
    if "special" in name:  # each of those names is one long word
        preamble += r"\usepackage[landscape,margin=1cm]{geometry}"
    [page] = typeset(r"\noindent\input{a.tex}", preamble=preamble)
    printed = [float(number) for number in re.findall(r"\d+\.?\d*", page)]
    for g in pd.read_csv("a.csv")["g"]:
        assert pytest.approx(g, rel=0.006) in printed


def test_a_long_table_runs_over_pages_if_the_document_can():
    explorer.show(explorer.tree_from_link("/?data=yeast&row=56"), "greedy").save("a.tex")
    explorer.show(explorer.tree_from_link("/?data=yeast&row=56")).save("b.tex")
    wide = r"\usepackage{longtable,booktabs}\usepackage[margin=2cm]{geometry}"
    pages = typeset(r"\input{b.tex}", preamble=wide)
    assert len(pages) > 1
    assert re.search(r"^46\b", pages[-1], re.MULTILINE)
    [page] = typeset(r"\noindent\input{a.tex}", preamble=r"\usepackage[margin=2cm]{geometry}")
    assert re.search(r"^15\b", page, re.MULTILINE)


def test_a_studys_tables_are_written_with_booktabs(tmp_path):
    data = load_dataset("xor")
    table = pd.DataFrame(data.X).add_prefix("x").join(pd.DataFrame(data.Y).add_prefix("y"))
    table.to_csv("a_b & 50%.csv", index=False)
    words = ["study", "xor", "a_b & 50%.csv", "--labels", "last:3", "--noise", "0,0.1"]
    words += ["--method", "greedy", "--method", "astar:h_nl:2", "--out", "study"]
    assert main([*words, "--tables", "paper/tables"]) == 0
    files = sorted(path.name for path in (tmp_path / "paper/tables").glob("*.tex"))
    assert {"data_sets.tex", "nodes-logistic.tex", "wilcoxon-logistic-noise-0.1.tex"} <= set(files)
    assert "--tables" not in Folder("study").about()["command"]
    body = "\n\n".join(rf"\noindent\input{{paper/tables/{name}}}" for name in files)
    counted = r"\usepackage{booktabs}\let\rule@\toprule\def\toprule{\noalign{\hbox{RULE}}\rule@}"
    text = "".join(typeset(body, preamble=rf"\makeatletter{counted}"))
    assert text.count("RULE") == len(files)
    assert "b & 50%" in text
    nodes = pd.read_csv("paper/tables/nodes-logistic.csv", index_col=0)
    assert nodes.loc["xor", "greedy"] == 4
