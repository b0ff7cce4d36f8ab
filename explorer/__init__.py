"""Everything a person sees. `show` and `tree_from_link` are the public names."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from explorer.from_link import tree_from_link
    from explorer.notebook import show

# They are imported on first use, so that the command's --help need not wait for heavy libraries.
_MODULES = {"show": "explorer.notebook", "tree_from_link": "explorer.from_link"}
__all__ = ["show", "tree_from_link"]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'explorer' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return __all__
