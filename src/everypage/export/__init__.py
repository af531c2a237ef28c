"""The output formats, one file each. Each has a `write` that yields the output piece by piece."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from importlib import import_module
from typing import Any, NamedTuple

from everypage.model.errors import EverypageError, OutputError, UsageError
from everypage.model.records import Document

DEFAULT_CHUNK = 4000


class Format(NamedTuple):
    module: str
    suffixes: tuple[str, ...]
    media_type: str
    joinable: bool = False  # several documents can follow each other in one output
    binary: bool = False


FORMATS = {
    "md": Format("markdown", (".md", ".markdown"), "text/markdown", joinable=True),
    "text": Format("text", (".txt", ".text"), "text/plain", joinable=True),
    "json": Format("json_lines", (".json",), "application/json", joinable=True),
    "chunks": Format("chunks", (".jsonl",), "application/jsonl", joinable=True),
    "graph": Format("graph", (".graph.json", ".graph"), "application/json", joinable=True),
    "hocr": Format("hocr", (".hocr",), "application/xhtml+xml"),
    "alto": Format("alto", (".xml", ".alto"), "application/xml"),
    "html": Format("html", (".html", ".htm"), "text/html"),
    "pdf": Format("pdf", (".pdf",), "application/pdf", binary=True),
    "xlsx": Format(
        "xlsx",
        (".xlsx",),
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        binary=True,
    ),
}


@dataclass(frozen=True, slots=True)
class Settings:
    chunk: int = DEFAULT_CHUNK
    decrypt: bool = False
    break_signature: bool = False
    # Runs `module:name` in a worker, on the original file and these arguments.
    on_original: Callable[..., Future[Any]] | None = None

    def from_original(self, function: str, *arguments: Any) -> Future[Any]:
        if self.on_original is None:
            raise UsageError("this format needs the original file; use Document.save")
        return self.on_original(function, *arguments)


def awaited(future: Future[Any]) -> Any:
    if isinstance(result := future.result(), Exception):
        raise (
            result
            if isinstance(result, EverypageError)
            else OutputError(f"the output could not be made: {result.args[-1]}")
        )
    return result


def format_for(file_name: str) -> str | None:
    """Return the format that a file's name asks for."""
    matches = [
        (len(s), name)
        for name, f in FORMATS.items()
        for s in f.suffixes
        if file_name.lower().endswith(s)
    ]
    return max(matches)[1] if matches else None


def pieces(document: Document, format: str, settings: Settings) -> Iterator[bytes]:
    if format not in FORMATS:
        raise UsageError(f"there is no format {format!r}; use {', '.join(FORMATS)}")
    for piece in import_module(f"everypage.export.{FORMATS[format].module}").write(
        document, settings
    ):
        yield piece.encode(errors="replace") if isinstance(piece, str) else piece


def render(document: Document, format: str, settings: Settings | None = None) -> bytes:
    return b"".join(pieces(document, format, settings or Settings()))
