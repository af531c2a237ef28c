"""Writes a document in a format. A writer is loaded only when it is asked for."""

from collections.abc import Callable, Iterable, Iterator

from everypage.export.formats import FORMATS, Settings
from everypage.model.errors import UsageError
from everypage.model.records import DocumentRecord, Page

Writer = Callable[[DocumentRecord, Settings], Iterator[str | bytes]]


def pieces(document: DocumentRecord, format: str, settings: Settings) -> Iterator[bytes]:
    return _encoded(_writer(format)(document, settings))


def streamed(
    document: DocumentRecord, pages: Iterable[Page], format: str, settings: Settings
) -> Iterator[bytes]:
    """Write pages as they come, in a format that `streams`."""
    from everypage.export import text
    from everypage.export.markdown import document as markdown

    return _encoded((markdown if format == "md" else text).write_pages(document, pages, settings))


def _encoded(given: Iterable[str | bytes]) -> Iterator[bytes]:
    return (each.encode(errors="replace") if isinstance(each, str) else each for each in given)


def render(document: DocumentRecord, format: str, settings: Settings | None = None) -> bytes:
    return b"".join(pieces(document, format, settings or Settings()))


def _writer(format: str) -> Writer:
    match format:
        case "md":
            from everypage.export.markdown import document

            return document.write
        case "text":
            from everypage.export import text

            return text.write
        case "json":
            from everypage.export import json_lines

            return json_lines.write
        case "chunks":
            from everypage.export import chunks

            return chunks.write
        case "graph":
            from everypage.export import graph

            return graph.write
        case "hocr":
            from everypage.export import hocr

            return hocr.write
        case "alto":
            from everypage.export import alto

            return alto.write
        case "html":
            from everypage.export import html

            return html.write
        case "pdf":
            from everypage.export import pdf

            return pdf.write
        case "xlsx":
            from everypage.export import xlsx

            return xlsx.write
    raise UsageError(f"there is no format {format!r}; use {', '.join(FORMATS)}")
