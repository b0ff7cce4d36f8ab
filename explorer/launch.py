"""What the app was started with. Only the command line names a place on the server."""

import os
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from core.data.dataset import Dataset
from core.data.samples import SAMPLES
from core.data.sources import FOLDER_VARIABLE, data_files, load_one_of


@dataclass
class Launch:
    lessons: Path | None = None
    study: Path | None = None
    data: dict[str, Path | str] = field(default_factory=dict)
    """From --data: each data set's name in the picker, and its source."""
    label_options: dict[str, Any] = field(default_factory=dict)
    """How to read the labels of those."""
    start: dict[str, str] = field(default_factory=dict)
    """What a link without `data` opens on."""

    @cached_property
    def sources(self) -> dict[str, Path | str]:
        """All that a link may name, the user's own first."""
        own = self.data | listed(os.environ.get(FOLDER_VARIABLE)) | self.data
        return own | {name: name for name in SAMPLES}

    def load(self, name: str) -> Dataset:
        options = self.label_options if name in self.data else {}
        return load_one_of(len(self.data), self.sources[name], **options)


def listed(folder: str | None) -> dict[str, Path | str]:
    """Each of a folder's data sets once, by its shortest name."""
    names = {path: name for name, path in reversed(data_files(folder).items())}
    return {name: path.resolve() for path, name in sorted(names.items())}


LAUNCH = Launch()
