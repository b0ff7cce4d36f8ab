"""From a name or a path to a data set."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pandas.api.types import is_list_like

from core.data.dataset import Dataset
from core.data.formats.choices import PROPOSED, Reading
from core.data.formats.openml import read_openml
from core.data.formats.reading import read_table
from core.data.limits import within
from core.data.places import locate, stem
from core.data.sample_tables import load_sample
from core.data.samples import SAMPLES
from core.data.tables.label_choice import LabelChoice, choose_labels
from core.data.tables.table import Table
from core.errors import InputError, UnlabelledError, about, check_count
from core.files import AnyPath

Labels = str | os.PathLike[str] | Sequence[str] | None
On = Any
"""A value, a list of values, or a dict from labels to values."""
Columns = str | Sequence[str] | None


def load_dataset(
    source: AnyPath,
    *,
    labels: Labels = None,
    blank_means_no: bool = False,
    on: On = None,
    text: Columns = None,
    roles: Mapping[str, str] | None = None,
    header: int | None = None,
    tag_separator: str | None = None,
    encoding: str | None = None,
) -> Dataset:
    """Read a data set, as `X`, `Y`, `feature_names` and `label_names`.

    Parameters
    ----------
    source : str or path
        A sample's name, a file, a name in the folder PCC_DATA_DIR, or "openml:ID".
    labels : str, list or path, optional
        Which columns are labels, if the file does not say: "first:6", "last:14", "a,b,c" or a list
        of names, "tags:COLUMN", or the path of a Mulan XML.
    blank_means_no : bool
        Whether an empty cell of a two-valued label means no, rather than unknown.
    on : value, list or dict, optional
        Which of a label's two values counts as on: for every label that has it, or by label.
    text : str or list, optional
        The columns of free text whose words are features. `X` holds the texts themselves, and a
        chain makes TF-IDF features of them, from the rows that it is fitted to.
    roles : dict, optional
        By column: "number", "category", "text", "identifier", "label" or "ignored".
    header : int, optional
        The line or row that names the columns, counted from 1; or 0 if none does.
    tag_separator : str, optional
        What stands between the tags of a cell: any text, "space", "newline" or "none".
    encoding : str, optional
        That of a text file, such as "cp1251".

    The last four are proposed if they are not given. The result has each under the same name.

    Examples
    --------
    >>> data = load_dataset("yeast")
    >>> data.X.shape, data.Y.shape
    ((2417, 103), (2417, 14))
    """
    return load_one_of(
        1,
        source,
        labels,
        blank_means_no=blank_means_no,
        on=on,
        text=text,
        roles=roles,
        header=header,
        tag_separator=tag_separator,
        encoding=encoding,
    )


def load_one_of(
    count: int,
    source: AnyPath,
    labels: Labels = None,
    *,
    blank_means_no: bool = False,
    on: On = None,
    text: Columns = None,
    roles: Mapping[str, str] | None = None,
    header: int | None = None,
    tag_separator: str | None = None,
    encoding: str | None = None,
) -> Dataset:
    """One of `count` data sets. If there are several, a file's own choice of labels wins."""
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"A data set is given by a name or a path, not by {source!r:.60}.")
    if not isinstance(roles, Mapping | None):
        raise InputError(f"roles is a dict from columns to their roles, not {roles!r:.60}.")
    if header is not None:
        check_count("header", header, 0)
    on_values = _on_as_texts(on)
    texts = _listed(text)
    given_roles = tuple((str(column), role) for column, role in (roles or {}).items())
    shared = count > 1
    if isinstance(source, str) and source in SAMPLES:
        if shared:  # the options are for the files among them
            return load_sample(source)
        if labels is not None or blank_means_no or on_values:
            raise InputError(
                f"{source} is a sample, whose labels are fixed. For a file, give its path."
            )
        if texts:
            raise InputError(f"{source} is a sample, and has no text. For a file, give its path.")
        if given_roles or any(option is not None for option in (header, tag_separator, encoding)):
            raise InputError(f"{source} is a sample, read in one way. For a file, give its path.")
        return load_sample(source)

    named = (*label_columns(labels), *texts, *(column for column, _ in given_roles))
    path = locate(source)
    table = load_table(source, Reading(encoding, header, named))
    name = str(source) if path is None else path.name
    if labels is None:
        labels = [column for column, role in given_roles if role == "label"] or None
    with about(name):
        choice = _own_labels(table, path) if shared and labels is not None else None
        if choice is None:
            choice = labels_in(table, path, labels)
        else:
            given_roles = tuple((column, role) for column, role in given_roles if role != "label")
        choice = replace(
            choice,
            blank_means_no=blank_means_no,
            on=on_values,
            shared=shared,
            text=texts,
            roles=given_roles,
            tag_separator=tag_separator,
        )
        return Dataset.of(stem(name), table, choice)


def _own_labels(table: Table, path: Path | None) -> LabelChoice | None:
    """The labels that a file names itself, with a note that they overrule the user's."""
    try:
        own = labels_in(table, path, None)
    except UnlabelledError:
        return None
    note = "It says itself which columns are labels, so your choice was not used."
    return replace(own, note=own.note or note)


def label_columns(labels: Labels) -> tuple[str, ...]:
    """The columns that `labels` may be naming."""
    if isinstance(labels, str):
        return labels.removeprefix("tags:"), *labels.split(",")
    return () if isinstance(labels, os.PathLike) else _listed(labels)


def _on_as_texts(on: On) -> tuple[str, ...]:
    """As the command takes them: VALUE, or LABEL=VALUE."""
    if isinstance(on, Mapping):
        return tuple(f"{label}={value}" for label, value in on.items())
    return _listed(on)


def _listed(given: Any) -> tuple[str, ...]:
    if given is None:
        return ()
    return tuple(map(str, given)) if is_list_like(given) else (str(given),)


def labels_in(table: Table, path: Path | None, labels: Labels) -> LabelChoice:
    if isinstance(labels, os.PathLike) or (
        isinstance(labels, str) and labels.lower().endswith(".xml")
    ):
        return choose_labels(table, None, _content(Path(labels)))
    if labels is not None or path is None:
        return choose_labels(table, labels, None)
    # Mulan ships birds-train.arff and birds-test.arff beside one birds.xml.
    own = stem(path.name)
    shorter = [own[: cut.start()] for cut in re.finditer("[-_. ]", own)]
    for name in [own, *reversed(shorter)]:
        xml = path.with_name(f"{name}.xml")
        if xml.is_file():
            try:
                return choose_labels(table, None, _content(xml))
            except InputError:
                if name == own:  # an XML with a shorter name may belong to another file
                    raise
    return choose_labels(table, None, None)


def load_table(source: AnyPath, reading: Reading = PROPOSED) -> Table:
    path = locate(source)
    with about(str(source) if path is None else path.name):
        return read_openml(str(source)) if path is None else read_table(_content(path), reading)


def _content(path: Path) -> bytes:
    try:
        within("bytes", path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
