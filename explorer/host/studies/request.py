"""The settings with which the app started a study, so that the very same one can be resumed."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from core.data.dataset import Dataset
from core.errors import InputError, check_version
from core.files import write_whole
from core.searching.plain_data import from_json
from core.sources.resources import Resources
from core.study.folder import Folder, read_json
from core.study.plan import Plan

FILE = "request.json"
FORMAT = "pcc-explorer-study-request"
VERSION = 1
COMMAND = "the Experiments page"


@dataclass(frozen=True)
class Request:
    """`data` has names in the picker. With `noise`, the study has the paper's range of it."""

    title: str
    data: tuple[str, ...]
    bases: tuple[str, ...]
    methods: tuple[str, ...]
    noise: bool
    protocol: str
    order: str
    structure: str

    def plan(self, datasets: Sequence[Dataset], resources: Resources) -> Plan:
        return Plan(
            datasets=datasets,
            bases=self.bases,
            noise=None if self.noise else [0],
            protocol=self.protocol,
            methods=self.methods,
            order=self.order,
            structure=self.structure,
            resources=resources,
        )

    def save(self, folder: Folder) -> None:
        document = {"format": FORMAT, "version": VERSION, **asdict(self)}
        write_whole(folder.path / FILE, json.dumps(document, indent=1))

    @classmethod
    def of(cls, folder: Folder) -> "Request":
        document = read_json(folder.path / FILE) or {}
        try:
            if document.pop("format", None) == FORMAT:
                check_version(f"Its {FILE} has", document.pop("version", None), VERSION)
                request: Request = from_json(cls, document)
                return request
        except InputError:
            raise
        except (KeyError, TypeError, ValueError):
            pass
        raise InputError(f"Its {FILE} is damaged, so it cannot be resumed.")
