"""What the output formats are called, and what their writers are given."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from everypage.model.errors import UsageError
from everypage.model.geometry import Box
from everypage.model.records import Page

DEFAULT_CHUNK = 4000


class Format(NamedTuple):
    suffixes: tuple[str, ...]
    media_type: str
    joinable: bool = False  # several documents can follow each other in one output
    binary: bool = False
    needs_original: bool = False
    streams: bool = False  # its start does not depend on its end


FORMATS = {
    "md": Format((".md", ".markdown"), "text/markdown", joinable=True, streams=True),
    "text": Format((".txt", ".text"), "text/plain", joinable=True, streams=True),
    "json": Format((".json",), "application/json", joinable=True),
    "chunks": Format((".jsonl",), "application/jsonl", joinable=True),
    "graph": Format((".graph.json", ".graph"), "application/json", joinable=True),
    "hocr": Format((".hocr",), "application/xhtml+xml"),
    "alto": Format((".xml", ".alto"), "application/xml"),
    "html": Format((".html", ".htm"), "text/html", needs_original=True),
    "pdf": Format((".pdf",), "application/pdf", binary=True, needs_original=True),
    "xlsx": Format(
        (".xlsx",),
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        binary=True,
    ),
}


class Original(Protocol):
    """The file that was read. Workers open it."""

    def picture(self, number: int, part: Box | None = None) -> Future[bytes]:
        """Draw a page as a JPEG, or part of it as a PNG."""

    def searchable(self, pages: list[Page], decrypt: bool, break_signature: bool) -> bytes:
        """Return the file as a PDF in which these pages' words can be found."""


@dataclass(frozen=True, slots=True)
class Settings:
    chunk: int = DEFAULT_CHUNK
    decrypt: bool = False
    break_signature: bool = False
    file: Original | None = None
    keep_picture: Callable[[str, bytes], str] | None = None  # saves one by name, and gives its path
    page_markers: bool = True
    overlap: int = 0  # of chunks, in characters

    @property
    def original(self) -> Original:
        if self.file is None:
            raise UsageError("this format needs the original file; use Document.save")
        return self.file


def format_for(file_name: str) -> str | None:
    """Return the format that a file's name asks for."""
    matches = [
        (len(s), name)
        for name, f in FORMATS.items()
        for s in f.suffixes
        if file_name.lower().endswith(s)
    ]
    return max(matches)[1] if matches else None
