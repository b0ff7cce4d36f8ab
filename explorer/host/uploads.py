"""Files that came from a browser, and the folder that keeps them.

An upload is two files, ID.data with its bytes and ID.json with how they are read. The ID is a
digest, so nothing that a browser sent is ever part of a path.
"""

import hashlib
import json
import re
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from core.data.formats.choices import Reading
from core.errors import InputError, check_version
from core.files import clear_drafts, write_whole
from core.fitting.fit_cache import FitCache
from core.stored.old_upload_ids import first_id_parts

if TYPE_CHECKING:
    from core.data.dataset import Dataset
    from core.data.tables.label_choice import LabelChoice
    from core.data.tables.table import Table

FORMAT = "pcc-explorer-upload"
VERSION = 2
_ID_DIGITS = 24
ID_PATTERN = f"[0-9a-f]{{{_ID_DIGITS}}}"


@dataclass(frozen=True)
class Labels:
    """A `LabelChoice` by the columns' names, which hold even if a reader counts columns anew."""

    columns: tuple[str, ...]
    tags: bool
    blank_means_no: bool
    on: tuple[str, ...]
    note: str | None
    text: tuple[str, ...]
    roles: tuple[tuple[str, str], ...] = ()
    tag_separator: str | None = None

    @classmethod
    def of(cls, table: "Table", choice: "LabelChoice") -> "Labels":
        return cls(
            columns=tuple(table.columns[at].name for at in choice.positions),
            tags=choice.tags,
            blank_means_no=choice.blank_means_no,
            on=choice.on,
            note=choice.note,
            text=choice.text,
            roles=choice.roles,
            tag_separator=choice.tag_separator,
        )

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "Labels":
        values = dict(record)
        for name in ("columns", "on", "text"):
            values[name] = tuple(record[name])
        values["roles"] = tuple(tuple(pair) for pair in record.get("roles", ()))
        return cls(**values)

    @property
    def named_columns(self) -> tuple[str, ...]:
        return (*self.columns, *self.text, *(name for name, _ in self.roles))

    def choice(self, positions: tuple[int, ...]) -> "LabelChoice":
        from core.data.tables.label_choice import LabelChoice

        rest = {name: value for name, value in asdict(self).items() if name != "columns"}
        return LabelChoice(positions, **rest)


@dataclass(frozen=True)
class Upload:
    """A data set with its `labels`, or else new rows for the data set that `rows_for` names."""

    title: str
    file: str
    digest: str
    """The SHA-256 of the file's bytes."""
    size: int
    labels: Labels | None = None
    rows_for: str | None = None
    added: float = field(default_factory=time.time)
    encoding: str | None = None
    header: int | None = None
    version: int = VERSION

    @cached_property
    def id(self) -> str:
        """The same for the same file, read in the same way."""
        labels = asdict(self.labels) if self.labels else None
        if self.version == 1:
            parts = first_id_parts(self.file, self.digest, labels, self.rows_for)
        else:
            parts = [self.file, self.digest, labels, self.rows_for, self.encoding, self.header]
        return digest_of(json.dumps(parts).encode())[:_ID_DIGITS]

    def table(self, content: bytes, known: Reading, *, trusted: bool) -> "Table":
        """The file as a table. `known` has hints for the reader, such as columns' names."""
        from core.data.formats.reading import read_table
        from core.stored.first_uploads import reopened_table

        if self.version == 1:
            return reopened_table(content, known)
        reading = replace(known, encoding=self.encoding, header=self.header)
        return read_table(content, reading, trusted=trusted)

    def dataset(self, content: bytes, *, trusted: bool) -> "Dataset":
        from core.data.dataset import Dataset
        from core.data.tables.label_choice import choose_labels
        from core.stored.first_uploads import reopened

        assert self.labels is not None
        if self.version == 1:
            return reopened(self.title, content, self.labels.columns, self.labels.choice(()))
        table = self.table(content, Reading(names=self.labels.named_columns), trusted=trusted)
        positions = choose_labels(table, self.labels.columns, None).positions
        return Dataset.of(self.title, table, self.labels.choice(positions))


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@dataclass(frozen=True)
class UploadFolder:
    path: Path

    def listed(self) -> tuple[list[Upload], dict[str, str]]:
        """The uploads, newest first; and by ID, why each of the others cannot be used."""
        uploads, damaged = [], {}
        for path in self._records():
            try:
                uploads.append(_read_record(path))
            except InputError as error:
                damaged[path.stem] = str(error)
        return sorted(uploads, key=lambda upload: -upload.added), damaged

    def _records(self) -> list[Path]:
        try:
            paths = sorted(self.path.iterdir())
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError as error:
            raise InputError(f"Cannot read the folder {self.path}: {error.strerror}.") from error
        return [path for path in paths if re.fullmatch(rf"{ID_PATTERN}\.json", path.name)]

    def keep(self, upload: Upload, content: bytes) -> None:
        """The record is written last, so that no upload is listed without its bytes."""
        try:
            self.path.mkdir(0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot write {self.path}: {error.strerror}.") from error
        record = {"format": FORMAT, **asdict(upload)}
        data_file = self.path / f"{upload.id}.data"
        record_file = self.path / f"{upload.id}.json"
        write_whole(data_file, content)
        try:
            write_whole(record_file, json.dumps(record, indent=1))
        except InputError:
            with suppress(OSError):
                if not record_file.exists():
                    data_file.unlink()
            raise

    def content(self, upload: Upload) -> bytes:
        with suppress(OSError):
            content = (self.path / f"{upload.id}.data").read_bytes()
            if digest_of(content) == upload.digest:
                return content
        raise InputError("Its kept copy is damaged or gone. Upload it again on the Data page.")

    def has(self, upload_id: str) -> bool:
        return any(self.path.glob(f"{upload_id}.data"))

    def delete(self, upload_id: str, fits: FitCache) -> None:
        """Also clears the fits, which hold its words. The record goes last, to allow a retry."""
        for path in self._records():
            if path.stem == upload_id:
                try:
                    path.with_suffix(".data").unlink(missing_ok=True)
                    fits.clear()
                    self._clear_leftovers()
                    path.unlink(missing_ok=True)
                except OSError as error:
                    raise InputError(f"Cannot delete {path}: {error.strerror}.") from error

    def _clear_leftovers(self) -> None:
        """A server that is killed in `keep` leaves a draft, or bytes without their record."""
        clear_drafts(self.path)
        for path in self.path.glob("*.data"):
            if re.fullmatch(ID_PATTERN, path.stem) and not path.with_suffix(".json").exists():
                path.unlink(missing_ok=True)


def _read_record(path: Path) -> Upload:
    damaged = InputError(f"The record of an upload is damaged: {path}.")
    try:
        record = json.loads(path.read_bytes())
        if record.pop("format") != FORMAT:
            raise damaged
        check_version(f"{path} has upload", record["version"], VERSION)
        labels = record.pop("labels")
        upload = Upload(**record, labels=Labels.from_json(labels) if labels else None)
        datetime.fromtimestamp(upload.added)  # this raises if the time is damaged
        # The ID is a digest of the other fields, so it checks those.
        is_sound = isinstance(upload.title, str) and isinstance(upload.size, int)
        if not is_sound or upload.id != path.stem:
            raise damaged
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
        raise damaged from None
    return upload
