"""A slide's Markdown."""

import base64
import random

import pytest
from PIL import Image

from explorer.cli.main import main
from tests.scenes import lesson_with_markup, words_of

# Each of these was shown as it was typed by 1.1.0, where a slide was one plain paragraph.
PROSE = [
    "A* beats A*, and h* is A*'s ideal: h ≥ h* and h* ≤ 1.",
    "So e = g * h = 0.6 * 0.36, or g*h*w, or 0.9*h_nl(2)*2 and (a)*(b)*(c).",
    "h(1)**remaining and 2**3**4 are powers.",
    "h_l and h_nl, _this_, __init__ and a_b_c.",
    "It costs $5 or $6, from $5-$10.",
    "That is 5$ and 7$, or US$ 3 and CA$ 4.",
    "<b>bold</b> <script>alert(1)</script> <https://example.org> &amp; &#65;",
    "[0](1), [a][b], [a]: c and ![not a picture",
    r"C:\trees\_mine\(1\) and \# \\",
    "The rest is 1\n- 0.4, or 2\n+ 3, or 4\n* 5, since the year\n1. began.",
    "If g\n> 0.5 it wins\n=\n---\n### and\n    this is indented\n~~~\n| a | b |",
    "Two spaces end this line  \nand a backslash this\\\none. ~~Still~~ one paragraph.",
]


def slide(tmp_path, text):
    path = tmp_path / "mine.md"
    path.write_text(f"# A\ngoal: B\n## C\nshow: /?method=astar:h_nl:2\n{text}\n", encoding="utf-8")
    lesson = lesson_with_markup(path)
    return lesson["slides"][0]["variants"][0], lesson["slips"]


def outline(markup):
    """As HTML, without attributes. A formula is given by its TeX."""
    parts = []
    for part in markup:
        if isinstance(part, str):
            parts.append(part)
        elif part["tag"] == "math":
            [semantics] = part["children"]
            kind = part["attributes"].get("display", "math")
            parts.append(f"<{kind} {words_of(semantics['children'][1:])}>")
        else:
            parts.append(f"<{part['tag']}>{outline(part['children'])}</{part['tag']}>")
    return "".join(parts)


@pytest.mark.parametrize("text", PROSE)
def test_prose_reads_as_it_was_typed(text, tmp_path):
    variant, slips = slide(tmp_path, text)
    assert (outline(variant["text"]), slips) == (f"<p>{' '.join(text.split())}</p>", [])


@pytest.mark.parametrize("seed", range(5))
def test_so_does_any_mixture_of_the_words_of_search(seed, tmp_path):
    words = "A* h* A*, h*. h*) * g*h h_l h_nl^2 $5 5% 1. - + ( ) < > = [1] 2**d a_b `10` it".split()  # noqa: SIM905
    chance = random.Random(seed)
    lines = (" ".join(["So", *chance.choices(words, k=12), "on"]) for _ in range(20))
    text = "\n".join(lines)
    assert outline(slide(tmp_path, text)[0]["text"]) == f"<p>{' '.join(text.split())}</p>"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"**Theorem.** If $h \ge h^*$", r"<p><strong>Theorem.</strong> If <math h \ge h^*></p>"),
        (
            "*Proof.* A* stops.\n\nThen *h*.",
            "<p><em>Proof.</em> A* stops.</p><p>Then <em>h</em>.</p>",
        ),
        ("Steps:\n- one\n  more\n- two", "<p>Steps:</p><ul><li>one more</li><li>two</li></ul>"),
        ("Two things\n- a\n- b", "<p>Two things</p><ul><li>a</li><li>b</li></ul>"),
        ("**A* search**, *A* search*", "<p><strong>A* search</strong>, <em>A* search</em></p>"),
        ("**only h***, **h**", "<p><strong>only h*</strong>, <strong>h</strong></p>"),
        ("The sets {0, 1} and {a, b}", "<p>The sets {0, 1} and {a, b}</p>"),
        ("1. a\n   - b\n2. c", "<ol><li>a<ul><li>b</li></ul></li><li>c</li></ol>"),
        ("So\n\n$$\n\\frac{g}{h}\n$$\n\nholds", r"<p>So</p><block \frac{g}{h}><p>holds</p>"),
        (
            "$" + r"\frac{1}{1+" * 8 + "}" * 8 + "$",
            "<p><math " + r"\frac{1}{1+" * 8 + "}" * 8 + "></p>",
        ),
        ("So\n$$e = g$$\nholds", "<p>So <block e = g> holds</p>"),
        (r"\*a\* and \$b\$", "<p>*a* and $b$</p>"),
        ("**{nodes}** nodes, and `1*0*`", "<p><strong>4</strong> nodes, and `1*0*`</p>"),
        ("{nodes astar:formula:1 *h_nl(2)* 1}", "<p>4</p>"),
        (r"$e = {g 1} \cdot {h 1}$", r"<p><math e = \text{0.6} \cdot \text{0.36}></p>"),
        (r"$h_{nl} + {g} + \text{cost}$", r"<p><math h_{nl} + {g} + \text{cost}></p>"),
        ("$a = {answer}$", r"<p><math a = \text{101}></p>"),
    ],
)
def test_markdown(text, expected, tmp_path):
    variant, slips = slide(tmp_path, text)
    assert (outline(variant["text"]), slips) == (expected, [])


def test_the_answers_to_a_question_take_it_too(tmp_path):
    [option] = slide(tmp_path, "Which?\n- [x] $h^*$ => It is **exact**.")[0]["options"]
    assert outline(option["text"] + option["reason"]) == "<math h^*>It is <strong>exact</strong>."


@pytest.mark.parametrize(
    "tex", [r"\href{a.html}{a}", r"\includegraphics{b.png}", r"\style{top:0}{c}"]
)
def test_a_formula_cannot_link_load_or_style_anything(tex, tmp_path):
    variant, [_] = slide(tmp_path, f"${tex}$")
    assert outline(variant["text"]) == f"<p>${tex}$</p>"


def test_a_bold_letter_is_another_letter(tmp_path):
    """Chromium ignores the attribute that asks for another kind of letter."""
    variant, _ = slide(tmp_path, r"$\mathbf{y} \in \mathbb{R}$")
    assert words_of(variant["text"]).startswith(
        "\N{MATHEMATICAL BOLD SMALL Y}∈\N{DOUBLE-STRUCK CAPITAL R}"
    )


def test_a_picture_is_built_in(tmp_path):
    (tmp_path / "my art").mkdir()
    Image.new("RGB", (3, 2)).save(path := tmp_path / "my art/é.PNG")
    [paragraph] = slide(tmp_path, "![A map](<my art/é.PNG>)")[0]["text"]
    source = f"data:image/png;base64,{base64.b64encode(path.read_bytes()).decode()}"
    assert paragraph["children"][0]["attributes"] == {"src": source, "alt": "A map"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"$h \gee 1$", r"Unsupported function name: \gee"),
        (r"$\def\a{\a\a}\a$", "Too many expansions"),
        (f"${'x' * 2001}$", "at most 2,000 characters"),
        (f"${'(^{' * 300}{'}' * 300}$", "nested too deeply"),
        ("![a](gone.png)", "Cannot read the picture 'gone.png'"),
        ("![a](../secret.png)", "must lie in the lesson’s folder"),
        ("![a](linked.png)", "must lie in the lesson’s folder"),
        ("![a](https://example.org/a.png)", "must lie in the lesson’s folder"),
        ("![a](mine.md)", "must end in one of .png"),
        ("![a](large.png)", "more than 3 MB"),
    ],
    ids=lambda it: it[:20],
)
def test_a_slip_is_named_and_its_slide_still_opens(text, cause, tmp_path):
    (folder := tmp_path / "lessons").mkdir()
    (tmp_path / "secret.png").write_bytes(b"secret")
    (folder / "linked.png").symlink_to(tmp_path / "secret.png")
    (folder / "large.png").write_bytes(bytes(3_000_001))
    variant, [slip] = slide(folder, text)
    assert words_of(variant["text"]) == text
    assert slip.startswith("mine.md, line 3: ")
    assert cause in slip


def test_publish_tells_of_a_slip(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("explorer.lessons.source.BUNDLED", tmp_path / "none")
    monkeypatch.setattr("explorer.course.site.build.STORIES", {})
    slide(tmp_path, "![a](gone.png)")
    assert main(["publish", "--lessons", str(tmp_path), "--out", str(tmp_path / "site")]) == 0
    assert "warning: mine.md, line 3: Cannot read the picture" in capsys.readouterr().err
