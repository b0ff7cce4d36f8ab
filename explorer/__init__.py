"""Everything a person sees. `show` is the one public name."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from explorer.notebook import show

__all__ = ["show"]


def __getattr__(name: str) -> Any:
    # On first use, so that the command's --help need not wait for the heavy libraries.
    if name == "show":
        from explorer.notebook import show

        return show
    raise AttributeError(f"module 'explorer' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
