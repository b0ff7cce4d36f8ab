"""A study on disk: `study.json` lists its pieces, `pieces/` has those that are finished."""

import json
from pathlib import Path

from core.errors import InputError, check_version
from core.files import AnyPath, write_whole
from core.study.pieces import Json

FORMAT = "pcc-explorer-study"
VERSION = 1


class Folder:
    def __init__(self, path: AnyPath) -> None:
        self.path = Path(path)

    @property
    def begun(self) -> bool:
        return (self.path / "study.json").exists()

    def begin(self, about: Json) -> None:
        """Pieces of earlier runs stay, whether or not this one needs them."""
        if self.begun:
            self.about()
        elif (self.path / "results.csv").exists():
            raise InputError(f"{self.path} has a results.csv that no study wrote. Choose another.")
        try:
            (self.path / "pieces").mkdir(parents=True, exist_ok=True)
            (self.path / "results.csv").unlink(missing_ok=True)  # it was of the earlier settings
        except OSError as error:
            raise InputError(f"Cannot write to {self.path}: {error.strerror}.") from error
        document = {"format": FORMAT, "version": VERSION, **about}
        write_whole(self.path / "study.json", json.dumps(document, indent=1))

    def about(self) -> Json:
        document = _read(self.path / "study.json")
        if document is None or document.get("format") != FORMAT:
            raise InputError(f"{self.path} is no study: it has no study.json that can be read.")
        check_version(f"{self.path} has study", document.get("version"), VERSION)
        return document

    def piece(self, key: str) -> Json | None:
        """None if it is not finished, or is damaged and so must be done again."""
        return _read(self.path / "pieces" / f"{key}.json") if key.isalnum() else None

    def save(self, key: str, piece: Json) -> None:
        write_whole(self.path / "pieces" / f"{key}.json", json.dumps(piece, separators=(",", ":")))


def _read(path: Path) -> Json | None:
    try:
        document = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return None
    return document if isinstance(document, dict) else None
