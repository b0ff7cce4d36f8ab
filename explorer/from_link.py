"""The tree that a link of the app shows, for a notebook."""

import argparse
import io
import os
import shlex
from collections.abc import Sequence
from contextlib import redirect_stderr
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl, urlsplit

from core.errors import InputError, about
from core.searching.tree import BaseTree
from core.sources.kinds.data_set import DataSource
from core.sources.kinds.language_model import LANGUAGE_MODEL
from explorer.cli.arguments import parse
from explorer.cli.workspace import open_app_workspace
from explorer.host.uploads import Upload, UploadFolder
from explorer.host.workspace import Workspace, own_folder
from explorer.lessons.source import lesson_files, read_lesson
from explorer.navigation import Query, names_a_view, query_shown
from explorer.openings import OPENINGS
from explorer.searches import BY_PATH, SingleSearch
from explorer.view import TRUTH, UPLOAD, View, link_parameters, upload_name, upload_title

if TYPE_CHECKING:
    from core.data.dataset import Dataset

_LESSONS = "lessons"
_WITHOUT_A_TREE = ("experiments", "trace")
_NOT_OF_THE_VIEW = ("step", "where", "layout", "part", "lesson", "slide", "student")
_FLAGS_HINT = (
    "If the app was started with flags, give them too, as in "
    'tree_from_link(link, "--data mine.csv --plugin mine.py").'
)


def tree_from_link(link: str, flags: str | Sequence[str | os.PathLike[str]] = ()) -> BaseTree:
    """The tree that the app shows at a link, with the row's changes, known labels and rules.

    Whatever the app would leave out with a notice raises a `ValueError` here.

    Parameters
    ----------
    link : str
        The address of a page, whole or from the first slash on. It is only read, and the app need
        not be running.
    flags : str or list of str, optional
        The flags that the app was started with, such as "--data mine.csv --labels last:6". They are
        needed if the link names data, a base model, a saved chain or a language model of your own.

    Examples
    --------
    >>> from core import search
    >>> search(tree_from_link("/?data=paper-tree")).prefix
    (1, 0, 1)
    """
    page, address = _split(link)
    arguments = _arguments(flags)
    workspace = open_app_workspace(arguments)
    uploads = _Uploads(workspace, arguments.workspace)
    if page == _LESSONS:
        view = _view_of_slide(address, workspace)
    else:
        view = _view_of(query_shown(page, address, workspace.start), workspace, uploads)

    source = view.source
    if isinstance(source, DataSource):
        if view.row is None and uploads.has_new_rows(view.data):
            view = view.changed(row=0)
        problem = source.fit(uploads.dataset(view.data), workspace, row=view.row)
        if f"/{page}" in BY_PATH and not names_a_view(address) and view.data in workspace.data:
            from core.sources.survey import telling_row

            view = view.changed(row=telling_row(problem))
        tree = SingleSearch(view, problem).tree
    elif view.edit:
        raise InputError("A single tree has no features to change.")
    else:
        tree = SingleSearch(view, source.open(workspace)).tree
    if view.why != TRUTH:
        tree.node(view.why)
    return tree


def _split(link: str) -> tuple[str, Query]:
    """The link's page and its parameters."""
    if not isinstance(link, str) or not ("/" in link or "?" in link):
        raise InputError(f'A link is a text such as "/?data=rain&row=31", not {link!r:.60}.')
    try:
        parts = urlsplit(link.strip())
    except ValueError as error:
        raise InputError(f"The link cannot be read: {error}.") from error
    page = parts.path.rstrip("/").rpartition("/")[2]
    address = dict(parse_qsl(parts.query, keep_blank_values=True))
    if page in _WITHOUT_A_TREE:
        raise InputError(f"The page /{page} has no tree that its link could name.")
    if page not in (*OPENINGS, _LESSONS):
        if not address:
            raise InputError(f"The app has no page {page!r:.60}.")
        page = ""  # the path at which a host serves the app
    known = [*link_parameters(), *_NOT_OF_THE_VIEW]
    for name in address:
        if name not in known:
            raise InputError(f"A link has no parameter {name!r:.60}. They are {', '.join(known)}.")
    return page, address


def _arguments(flags: str | Sequence[str | os.PathLike[str]]) -> argparse.Namespace:
    complaint = io.StringIO()
    try:
        words = shlex.split(flags) if isinstance(flags, str) else [os.fspath(w) for w in flags]
        with redirect_stderr(complaint):
            arguments = parse(words)
    except (TypeError, ValueError, SystemExit) as error:
        cause = complaint.getvalue().strip() or error
        raise InputError(f"The flags {flags!r:.80} cannot be read: {cause}") from None
    if arguments.command is not None:
        raise InputError(f"The flags are the app’s, without the command {arguments.command}.")
    return arguments


def _view_of(query: Query, workspace: Workspace, uploads: "_Uploads") -> View:
    data = query.get("data", "")
    if data.startswith(UPLOAD):
        uploads.named(data)  # says where it looked, if there is none
    if data == LANGUAGE_MODEL and workspace.language_model is None:
        raise InputError(
            'A link does not name its language model. Add the flag, as in tree_from_link(link, "'
            '--model") or "--model NAME".'
        )
    # The lab's links name the user's heuristic, on which the tree does not depend.
    query = {
        name: text
        for name, text in query.items()
        if not (name in ("method", "versus") and "function:" in text)
    }
    view, faults = View.usable_part(query, workspace)
    if faults:
        name, cause = next(iter(faults.items()))
        hint = f" {_FLAGS_HINT}" if name in ("data", "base", "method", "versus") else ""
        raise InputError(f"The link’s {name} cannot be used. {cause}{hint}")
    return view


def _view_of_slide(address: Query, workspace: Workspace) -> View:
    files = lesson_files(workspace.lessons)
    name = address.get("lesson", next(iter(files)))
    if name not in files:
        raise InputError(
            f"{name!r:.60} is no lesson with slides. Those are {', '.join(files)}. An exercise "
            "keeps its tree in the browser."
        )
    slides = read_lesson(files[name], workspace).slides
    numbered = {str(number): slide for number, slide in enumerate(slides, 1)}
    number = address.get("slide", "1")
    if number not in numbered:
        raise InputError(f"The lesson has slides 1 to {len(slides)}, and no {number!r:.40}.")
    first, *others = numbered[number].views.values()
    if any(_tree_key(view) != _tree_key(first) for view in others):
        raise InputError(
            f"Slide {number} offers several trees, and its link does not say which is on screen. "
            "Open the slide’s search in the app, and take the link of that page."
        )
    return first


def _tree_key(view: View) -> object:
    return view.source, view.row, view.edit, view.given, view.rules


class _Uploads:
    """The files that the app's owner has uploaded. The folder is opened only if one is named."""

    def __init__(self, workspace: Workspace, folder: str | None) -> None:
        self._workspace = workspace
        self._named_folder = folder

    def _folder(self) -> UploadFolder:
        return UploadFolder(own_folder(self._named_folder) / "uploads")

    def named(self, name: str) -> Upload:
        folder = self._folder()
        uploads, damaged = folder.listed()
        for upload in uploads:
            if upload_name(upload) == name:
                return upload
        raise InputError(
            damaged.get(name.rpartition("@")[2])
            or f"There is no upload {upload_title(name)!r:.80} in {folder.path}. Only the owner’s "
            "uploads are kept, and the flag --workspace names another folder."
        )

    def has_new_rows(self, name: str) -> bool:
        return name.startswith(UPLOAD) and self.named(name).labels is None

    def dataset(self, name: str) -> "Dataset":
        """An upload, or any other data set that the app offers."""
        if not name.startswith(UPLOAD):
            return self._workspace.load(name)
        from core.predicting.joined import joined
        from core.predicting.schema import Schema

        upload = self.named(name)
        with about(upload.title):
            content = self._folder().content(upload)
            if upload.labels:
                return upload.dataset(content, trusted=True)
            data = self.dataset(upload.rows_for or "")
            rows = upload.table(content, Schema.of(data).reading(), trusted=True)
            return joined(upload.title, rows, data)
