"""The phrases of one document. `extract` and `extract_all` are loaded when first asked for."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from extraction.library import extract, extract_all

__all__ = ["extract", "extract_all"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from extraction import library

    return getattr(library, name)
