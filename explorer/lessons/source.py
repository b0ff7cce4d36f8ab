"""Reading a lesson's file. `docs/reference/lessons.md` gives the format."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from core.errors import InputError, check_choice
from explorer.host.workspace import Workspace
from explorer.scene.trellis import LAYOUTS
from explorer.searches import BY_PATH, PageSearch, SingleSearch
from explorer.view import View, link_parameters

BUNDLED = Path(__file__).parent / "texts"
TABS = ("Search", "Node", "Code", "Area", "Answer", "Audit")
NUMBERS = ("g", "e", "f", "h", "h_l", "h_nl", "h_flip", "h_box", "h_auto", "h_star", "edges")
_SETTING = re.compile(r"(goal|show|until|tab|node|hide|choose): *(.*)")
_OPTION = re.compile(r"- \[([ x])\] +(.*?)(?: +=> +(.*))?")


@dataclass(frozen=True)
class Option:
    right: bool
    text: str
    reason: str


@dataclass
class Slide:
    """`views` has the slide's view, or with `choose:` one for each button, by its title."""

    title: str
    line: int
    kind: type[PageSearch] = SingleSearch
    views: dict[str, View] = field(default_factory=dict)
    step: int | None = None
    layout: str | None = None
    settings: dict[str, str] = field(default_factory=dict)
    text: str = ""
    options: list[Option] = field(default_factory=list)


@dataclass
class Lesson:
    file: str
    folder: Path
    title: str = ""
    goal: str = ""
    slides: list[Slide] = field(default_factory=list)


def lessons_folder(named: str) -> Path:
    """The folder that --lessons names, checked to hold some."""
    folder = Path(named).resolve()
    if not any(folder.glob("*.md")):
        raise InputError(f"{named} is no folder with lessons, which end in .md.")
    return folder


def lesson_files(extra: Path | None) -> dict[str, Path]:
    """By the name that a link uses: the file's, less its ending and any number in front."""
    files = sorted(BUNDLED.glob("*.md"), key=_by_number)
    if extra is not None:
        files += sorted(extra.glob("*.md"), key=_by_number)
    return {re.sub(r"^\d+-", "", path.stem): path for path in files}


def _by_number(path: Path) -> str:
    """So that 10-x comes after 9-x."""
    return re.sub("^[0-9]+", lambda number: number[0].zfill(20), path.name)


def read_lesson(path: Path, workspace: Workspace) -> Lesson:
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise InputError(f"Cannot read {path.name} as UTF-8 text: {error}.") from error
    lesson = Lesson(path.name, path.parent)
    for number, line in enumerate(map(str.rstrip, lines), start=1):
        with at_line(lesson, number):
            _read_line(lesson, line, number)
    if not (lesson.title and lesson.goal and lesson.slides):
        raise InputError(
            f"{path.name} needs a title (#), a goal: line and at least one slide (##)."
        )
    lasting = {"show": "", "hide": ""}  # these hold until a slide gives them anew
    for slide in lesson.slides:
        slide.settings = {**lasting, **slide.settings}
        lasting = {name: slide.settings[name] for name in lasting}
        with at_line(lesson, slide.line):
            _check_settings(slide)
            _read_link(slide, workspace)
    return lesson


@contextmanager
def at_line(lesson: Lesson, number: int) -> Iterator[None]:
    """Put the file and the line in front of any error's message."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{lesson.file}, line {number}: {error}") from error


def _read_line(lesson: Lesson, indented: str, number: int) -> None:
    line = indented.lstrip()
    setting = _SETTING.fullmatch(line)
    if line.startswith("## "):
        lesson.slides.append(Slide(line[3:].strip(), number))
    elif line.startswith("# "):
        lesson.title = line[2:].strip()
    elif setting and setting[1] == "goal":
        lesson.goal = setting[2]
    elif line and not lesson.slides:
        raise InputError("Text belongs to a slide, and a slide begins with ##.")
    elif setting:
        lesson.slides[-1].settings[setting[1]] = setting[2]
    elif option := _OPTION.fullmatch(line):
        mark, text, reason = option.groups()
        lesson.slides[-1].options.append(Option(mark == "x", text, reason or ""))
    elif lesson.slides:
        lesson.slides[-1].text += f"{indented}\n"


def _check_settings(slide: Slide) -> None:
    if slide.settings.get("until", "end") != "end":
        _check_step("until", slide.settings["until"])
    if slide.settings.get("tab", TABS[0]) not in TABS:
        raise InputError(f"tab is one of {', '.join(TABS)}.")
    if set(slide.settings["hide"].split()) - set(NUMBERS):
        raise InputError(f"hide takes any of {', '.join(NUMBERS)}, with spaces between.")
    if slide.options and not any(option.right for option in slide.options):
        raise InputError("A question needs a right answer, marked - [x].")


def _check_step(name: str, text: str) -> None:
    if not re.fullmatch(r"[0-9]{1,9}", text):
        raise InputError(f"{name} is a step’s number, not {text!r}.")


def _read_link(slide: Slide, workspace: Workspace) -> None:
    """Set the slide's kind, step and views from its `show:` and its `choose:`."""
    try:
        parts = urlsplit(slide.settings["show"])
    except ValueError as error:
        raise InputError(f"show: is no link ({error}).") from None
    if parts.path not in BY_PATH:
        raise InputError(f"A slide needs show: and a link to one of {', '.join(BY_PATH)}.")
    slide.kind = BY_PATH[parts.path]
    query = dict(parse_qsl(parts.query))
    if unknown := set(query) - {*link_parameters(), "step", "layout"}:
        raise InputError(f"A link has no parameter {min(unknown)}.")
    if "step" in query:
        _check_step("step", query["step"])
        slide.step = int(query["step"])
    slide.layout = query.get("layout")
    check_choice("layout", slide.layout or "tree", LAYOUTS)
    # If the text names a node by its digits, as in `101`, the picture has to do so too.
    texts = [slide.text, *(f"{option.text} {option.reason}" for option in slide.options)]
    if "data" in query and re.search("`[0-9.]+`", " ".join(texts)):
        query.setdefault("bits", "1")
    for title, change in _choices(slide.settings.get("choose")).items():
        slide.views[title], notices = View.from_query(query | change, workspace)
        if notices:
            raise InputError(notices[0])


def _choices(text: str | None) -> dict[str, dict[str, str]]:
    """`method = greedy | Wide => beam:3` as each button's title and what it changes."""
    if text is None:
        return {"": {}}
    name, _, values = map(str.strip, text.partition("="))
    if name not in link_parameters() or not values:
        raise InputError("choose: takes a link’s parameter and its values, as in d = 1 | 2 | 3.")
    choices = {}
    for choice in values.split("|"):
        title, _, value = map(str.strip, choice.rpartition("=>"))
        choices[title or value] = {name: value}
    return choices
