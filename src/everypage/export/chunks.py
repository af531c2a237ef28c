"""Pieces of Markdown for search and agents, cut at sections, paragraphs or table rows."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from everypage.export.formats import Settings
from everypage.export.json_lines import compact
from everypage.export.markdown.blocks import block_of, code_lines, fenced
from everypage.export.markdown.inline import escaped
from everypage.export.markdown.tables import headed, piped, rows_of
from everypage.export.notes import verdict, why
from everypage.layout.document.flow import Flow, Passage, evened
from everypage.model.errors import UsageError
from everypage.model.records import DocumentRecord, Page, Table, source_of, status_of
from everypage.model.serialise import SCHEMA

SEAMS = (r"(?<=[.?!;])\s+", r"\s+")  # where an overlong paragraph is cut, in order of choice


class Piece(NamedTuple):
    text: str
    pages: list[Page]
    section: list[str]
    is_heading: bool = False


def write(document: DocumentRecord, settings: Settings) -> Iterator[bytes]:
    return (compact(chunk) + b"\n" for chunk in chunks(document, settings.chunk))


def chunks(document: DocumentRecord, size: int) -> Iterator[dict[str, Any]]:
    if not isinstance(size, int) or size < 1:
        raise UsageError(f"a chunk's size is a whole number of characters from 1, not {size!r}")
    for number, group in enumerate(_grouped(_pieces(document, size), size), start=1):
        pages = list({page.number: page for piece in group for page in piece.pages}.values())
        yield {
            "schema": SCHEMA,
            "path": document.path,
            "chunk": number,
            "attachment": pages[0].attachment,
            "pages": sorted(page.number for page in pages),
            "section": group[-1].section,
            "source": source_of(page.source for page in pages),
            "status": status_of(pages),
            "reasons": list(dict.fromkeys(reason for page in pages for reason in page.reasons)),
            "text": "\n\n".join(piece.text for piece in group),
        }


def _grouped(pieces: list[Piece], size: int) -> Iterator[list[Piece]]:
    group: list[Piece] = []
    length = 0
    for piece in pieces:
        new_section = group and piece.is_heading and not group[-1].is_heading
        new_status = group and status_of(piece.pages) != status_of(group[-1].pages)
        new_file = group and piece.pages[0].attachment != group[-1].pages[0].attachment
        if group and (length + len(piece.text) > size or new_section or new_status or new_file):
            yield group
            group, length = [], 0
        group.append(piece)
        length += len(piece.text) + 2
    if group:
        yield group


def _pieces(document: DocumentRecord, size: int) -> list[Piece]:
    flow = Flow(document.pages)
    pieces = [
        Piece(text, [page for page, _ in passage.parts], passage.section, passage.kind == "heading")
        for passage in flow.passages(with_running=True)
        for text in _texts(passage, flow, size)
    ]
    present = {page.number for piece in pieces for page in piece.pages}
    for page in document.pages:  # a page that gave no text must not simply be absent
        if page.number not in present and page.status != "trusted":
            pieces.append(Piece(f"> {verdict(page)}. {escaped(why(page))}"[:size], [page], []))
    return sorted(pieces, key=lambda piece: piece.pages[0].number)


def _texts(passage: Passage, flow: Flow, size: int) -> list[str]:
    page, block = passage.parts[0]
    if block.table:
        return _tables(passage, block.table, size)
    words = flow.words(passage.parts)
    if passage.kind == "code" and not any(word.struck for word in words):
        lines = code_lines(page, block)
        if (room := size - 2 * len(fenced(lines).partition("\n")[0]) - 2) > max(map(len, lines)):
            return [fenced(part.split("\n")) for part in _packed(lines, "\n", room) if part.strip()]
    level = passage.level if passage.kind == "heading" else 0
    if len(text := block_of(passage.kind, level, words)) > size:  # a cut would part the signs
        text = block_of(passage.kind, level, [word._replace(link=None) for word in words], False)
    return _cut(text, size)


def _tables(passage: Passage, first: Table, size: int) -> list[str]:
    tables = ((page, block.table) for page, block in passage.parts if block.table)
    rows = [
        row for page, t in tables for row in rows_of(page, t)[t.header_rows * t.repeats_header :]
    ]
    lines = piped(evened(headed(rows, first))).split("\n")
    head = "\n".join(lines[:2])
    if len(head) + 1 + max(map(len, lines[2:]), default=0) > size:
        return _packed([part for line in lines for part in _cut(line, size)], "\n", size)
    return [f"{head}\n{rows}" for rows in _packed(lines[2:], "\n", size - len(head) - 1)] or [head]


def _cut(text: str, size: int, seam: int = 0) -> list[str]:
    if len(text) <= size:
        return [text]
    if seam == len(SEAMS):
        return [text[at : at + size] for at in range(0, len(text), size)]
    return _packed(
        [small for part in re.split(SEAMS[seam], text) for small in _cut(part, size, seam + 1)],
        " ",
        size,
    )


def _packed(parts: list[str], glue: str, size: int) -> list[str]:
    packed: list[str] = []
    for part in parts:
        if packed and len(packed[-1]) + len(glue) + len(part) <= size:
            packed[-1] += glue + part
        else:
            packed.append(part)
    return packed
