"""Tell search engines about a page when, and only when, it has really changed."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from indexwhen.api import fingerprint, read_page

__all__ = ["fingerprint", "read_page"]


def __getattr__(name: str) -> object:
    """Every command imports this package, and few of them need a parser."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from indexwhen import api

    return getattr(api, name)
