"""The teaching guide's pictures of a search in other people's slides and papers."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

from PIL import Image, ImageChops, ImageOps
from playwright.sync_api import Browser

from explorer.exports.embedding import snippet

ROOT = Path(__file__).parents[1]
_DECK = """<!doctype html><link rel="stylesheet" href="reveal.css">
<style>.reveal h2 {{ margin: 0 0 20px; font: 700 44px Georgia, serif; color: #333 }}</style>
<div class="reveal"><div class="slides"><section><h2>My own slide on A*</h2>{}</section>
<section></section></div></div>
<script src="reveal.js"></script><script>Reveal.initialize({{slideNumber: true}})</script>"""
_BEAMER = r"""\documentclass[aspectratio=169]{beamer}\usetheme{Madrid}\usepackage{tikz}
\title{Search}\date{}\begin{document}\begin{frame}{My own slide on A*}\centering
\input{search.tikz}\end{frame}\end{document}"""
_ARTICLE = r"""\documentclass{article}\usepackage{tikz,booktabs}\pagestyle{empty}\begin{document}
\begin{figure}[!h]\input{node.tikz}\caption{What $h_{nl}^2$ reads at node 1.}\end{figure}
\begin{table}[!h]\caption{A* with a heuristic that is too low.}\input{audit.tex}\end{table}
\end{document}"""


def make(browser: Browser, command: tuple[str, ...], folder: Path, pictures: Path) -> None:
    """From the files that the guide's own commands write."""
    guide = (ROOT / "docs/guides/teach.md").read_text(encoding="utf-8")
    for line in re.findall("^pcc-explorer ((?:search|audit) .*)", guide, re.MULTILINE):
        subprocess.run([*command, *shlex.split(line, comments=True)], cwd=folder, check=False)
    for name, source in (("beamer", _BEAMER), ("paper", _ARTICLE)):
        (folder / f"{name}.tex").write_text(source, encoding="utf-8")
        subprocess.run(["pdflatex", "-interaction=batchmode", name], cwd=folder, check=True)
    _sheet(_pages(folder / "beamer.pdf", 105), [1, 3]).save(pictures / "beamer.png")
    _sheet(_pages(folder / "steps.pdf", 50), [2, 5, 8, 12]).save(pictures / "steps.png")
    [paper] = _pages(folder / "paper.pdf", 140)
    ink = ImageChops.invert(paper).getbbox()
    ImageOps.expand(paper.crop(ink), 30, "white").save(pictures / "paper.png")

    for name in ("reveal.js", "reveal.css"):
        shutil.copy(ROOT / "node_modules/reveal.js/dist" / name, folder)
    (folder / "deck.html").write_text(_DECK.format(snippet("search.html", 2)), encoding="utf-8")
    with browser.new_page(viewport={"width": 1100, "height": 720}) as page:
        page.goto((folder / "deck.html").as_uri())
        page.frame_locator("iframe").locator('[data-state="current"]').first.wait_for()
        page.wait_for_timeout(1500)  # for the deck's transition
        page.screenshot(path=pictures / "deck.png")


def _pages(pdf: Path, resolution: int) -> list[Image.Image]:
    subprocess.run(
        ["pdftoppm", "-png", "-r", str(resolution), pdf, pdf.with_suffix("")], check=True
    )
    return [Image.open(it).convert("RGB") for it in sorted(pdf.parent.glob(f"{pdf.stem}-*.png"))]


def _sheet(pages: list[Image.Image], chosen: list[int]) -> Image.Image:
    """Two pages to a row, each in a frame."""
    framed = [ImageOps.expand(pages[number], 4, "#c8ccd2") for number in chosen]
    width, height = framed[0].size
    sheet = Image.new("RGB", (2 * width, len(framed) // 2 * height))
    for place, page in enumerate(framed):
        sheet.paste(page, (place % 2 * width, place // 2 * height))
    return sheet
