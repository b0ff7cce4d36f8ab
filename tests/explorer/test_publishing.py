"""The site's folder and files. `tests/browser/test_site.py` uses the site."""

import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

from core.errors import InputError
from explorer.cli import publish
from explorer.cli.main import main
from explorer.course.site import build, pyodide
from explorer.course.site.archive import archive
from explorer.course.site.folder import LIST, SiteFolder
from explorer.lessons import source

ROOT = Path(__file__).parents[2]
LESSON = "# <b>Mine</b> & h_nl^2\ngoal: </script><i>\n## One\nshow: /\n</script>{answer}\n"


def tree_of(folder):
    files = filter(Path.is_file, folder.rglob("*"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_own_lessons_come_and_go(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(build, "STORIES", {})
    monkeypatch.setattr(source, "BUNDLED", tmp_path / "bundled")
    for name in ("bundled/1-first.md", "own/9-week #2 é.md"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(LESSON, encoding="utf-8")
    command = ["publish", "--out", str(out := tmp_path / "new/site")]
    plugins = [f"--plugin={ROOT}/tests/fixtures/{name}.py" for name in ("plugin", "site_plugin")]
    assert main([*command, "--lessons", str(tmp_path / "own"), *plugins]) == 0
    told = capsys.readouterr().out
    assert "plugin.py imports sklearn" in told
    assert "The source of site_plugin.py goes into the site" in told
    with zipfile.ZipFile(out / "assets/python.zip") as packed:
        assert [n for n in packed.namelist() if "plugins/" in n] == ["plugins/000/site_plugin.py"]

    linked = set()
    for page in out.glob("*.html"):
        text = page.read_text(encoding="utf-8")
        assert "<b>Mine" not in text
        assert text.count("</script>") == text.count("<script")
        links = re.findall(r'(?:href|src)="([^"]*)"', text)
        linked |= {unquote(urlsplit(link).path) for link in links}
    assert "lesson-week #2 é.html" in linked
    assert linked <= tree_of(out).keys()

    assert main(command) == 0
    assert [path.name for path in out.glob("lesson-*")] == ["lesson-first.html"]


def test_publishing_again_touches_only_our_files(tmp_path):
    theirs = {".git/config": b"a", "CNAME": b"b", "README.md": b"c"}
    (tmp_path / ".git").mkdir()
    for name, content in theirs.items():
        (tmp_path / name).write_bytes(content)
    SiteFolder(tmp_path).write({"index.html": b"1\n2\n", "old/gone.js": b"1"})
    (tmp_path / "notes.html").write_bytes(b"d")
    (tmp_path / "index.html").write_bytes(b"1\r\n2\r\n")  # as Git checks it out on Windows
    SiteFolder(tmp_path).write({"index.html": b"2"})
    found = tree_of(tmp_path)
    assert found == theirs | {"notes.html": b"d", "index.html": b"2", LIST: found[LIST]}
    assert not (tmp_path / "old").exists()

    with pytest.raises(InputError, match=r"notes\.html is not ours"):
        SiteFolder(tmp_path).write({"index.html": b"3", "notes.html": b"3"})
    assert tree_of(tmp_path) == found
    (tmp_path / "index.html").write_bytes(b"edited")
    with pytest.raises(InputError, match=r"index\.html was changed"):
        SiteFolder(tmp_path)


def test_an_interrupted_run_can_be_repeated(tmp_path):
    SiteFolder(tmp_path).write({"a": b"1", "c": b"1"})
    (tmp_path / "in-the-way").write_bytes(b"")
    with pytest.raises(InputError, match="Cannot write"):
        SiteFolder(tmp_path).write({"a": b"2", "in-the-way/b": b"2", "c": b"2"})
    SiteFolder(tmp_path).write({"a": b"3"})
    assert tree_of(tmp_path).keys() == {"a", "in-the-way", LIST}


def test_the_drafts_of_a_killed_run_are_not_published(tmp_path):
    SiteFolder(tmp_path).write({"a": b"1", "stays/b": b"1", "goes/c": b"1"})
    for folder in ("", "stays", "goes"):
        (tmp_path / folder / f".{'0' * 32}.part").write_bytes(b"half")
    SiteFolder(tmp_path).write({"a": b"1", "stays/b": b"1"})
    assert tree_of(tmp_path).keys() == {"a", "stays/b", LIST}


def listing(version=1, name="a"):
    return json.dumps({"format": "pcc-explorer site", "version": version, "files": {name: []}})


@pytest.mark.parametrize(
    ("files", "flags", "words"),
    [
        ({"out/index.html": ""}, [], "it holds index.html"),
        ({"out": ""}, [], "is a file"),
        ({f"out/{LIST}": "[]"}, [], "is damaged"),
        ({f"out/{LIST}": listing(name="../mine")}, [], "is damaged"),
        ({f"out/{LIST}": listing(version=2)}, [], "A newer release"),
        ({}, ["--pyodide", "nowhere"], f"npm install pyodide@{pyodide.VERSION}"),
        (
            {f"old/{name}": '"0.1"' for name in (*pyodide._SCRIPTS, *pyodide._DATA)},
            ["--pyodide", "old"],
            "is not version",
        ),
        ({}, ["--lessons", "nowhere"], "no folder with lessons"),
    ],
)
def test_a_refusal_comes_before_the_slow_work(files, flags, words, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delattr(publish, "site")
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    assert main(["publish", "--out", "out", *flags]) == 2
    assert words in capsys.readouterr().err
    assert tree_of(tmp_path).keys() == files.keys()


def test_pyodide_has_one_version():
    pinned = json.loads((ROOT / "package.json").read_text())["devDependencies"]["pyodide"]
    assert pinned == pyodide.VERSION
    manual = (ROOT / "docs/reference/site.md").read_text(encoding="utf-8")
    assert set(re.findall(r"pyodide@([\d.]+)", manual)) == {pinned}


def test_the_archive_runs_alone_and_outlives_a_broken_plugin(tmp_path):
    (plugin := tmp_path / "broken.py").write_text("open('only on the lecturer’s disk')", "utf-8")
    (packed := tmp_path / "python.zip").write_bytes(archive([plugin], {}))
    zipfile.ZipFile(packed).extractall(tmp_path / "site")
    script = """
import sys
sys.path.insert(0, sys.argv[1])
from explorer.scene import routing
from explorer.course.site.worker.messages import answer
routing.engine = lambda dot: sys.exit("drawn")
print(answer("exercise", '{"method": "mine"}', print))
answer("exercise", "{}", print)
"""
    command = [sys.executable, "-I", "-S", "-c", script, str(tmp_path / "site")]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.stderr == "drawn\n"
    assert "broken.py raised FileNotFoundError" in done.stdout
