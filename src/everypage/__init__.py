"""Read every page of a PDF or scan, and say which pages can be trusted."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from everypage.api import read, read_notice
    from everypage.model.errors import (
        EngineError,
        EverypageError,
        InputError,
        OutputError,
        PasswordError,
        UsageError,
    )
    from everypage.model.records import Block, Cell, Document, Finding, Page, Section, Table, Word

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
    "read",
    "read_notice",
]


def __getattr__(name: str) -> Any:
    # Loaded on first use, since every worker and `--help` imports this package too.
    if name not in __all__:
        raise AttributeError(f"module 'everypage' has no attribute {name!r}")
    home = "api" if name.islower() else "errors" if name.endswith("Error") else "document"
    return getattr(import_module(f"everypage.{home}"), name)
