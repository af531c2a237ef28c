"""Read every page of a PDF or scan, and say which pages can be trusted."""

from typing import TYPE_CHECKING, Any

from everypage.model.version import VERSION as __version__

if TYPE_CHECKING:
    from everypage.api import Document, iter_pages, read, read_notice
    from everypage.model.errors import (
        EngineError,
        EverypageError,
        InputError,
        OutputError,
        PasswordError,
        UsageError,
    )
    from everypage.model.records import Block, Cell, Finding, Page, Section, Table, Word

__all__ = [
    "Block",
    "Cell",
    "Document",
    "EngineError",
    "EverypageError",
    "Finding",
    "InputError",
    "OutputError",
    "Page",
    "PasswordError",
    "Section",
    "Table",
    "UsageError",
    "Word",
    "__version__",
    "iter_pages",
    "read",
    "read_notice",
]


def __getattr__(name: str) -> Any:
    # Loaded on first use, since every worker and `--help` imports this package too.
    if name not in __all__:
        raise AttributeError(f"module 'everypage' has no attribute {name!r}")
    from everypage import api
    from everypage.model import errors, records

    return next(getattr(home, name) for home in (errors, records, api) if hasattr(home, name))
