"""Pieces of Markdown for search and agents, cut at sections, paragraphs or table rows."""

import hashlib
import html
from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import accumulate, groupby, islice, pairwise
from typing import Any, NamedTuple

from everypage.export.cutting import Room
from everypage.export.formats import Settings
from everypage.export.json_lines import compact
from everypage.export.markdown.blocks import block_of, code_lines, fenced
from everypage.export.markdown.inline import escaped
from everypage.export.markdown.tables import headed, piped, rows_of
from everypage.export.notes import verdict, why
from everypage.layout.document.flow import Flow, Passage, evened
from everypage.model.errors import UsageError
from everypage.model.geometry import Box, around
from everypage.model.records import DocumentRecord, Page, Table, source_of, status_of
from everypage.model.serialise import SCHEMA

GAP, ID_DIGITS = "\n\n", 20
Area = tuple[Page, Box | None]


class Piece(NamedTuple):
    text: str
    areas: list[Area]
    section: list[str]
    kind: str = "paragraph"

    @property
    def pages(self) -> list[Page]:
        return [page for page, _ in self.areas]


def write(document: DocumentRecord, settings: Settings) -> Iterator[bytes]:
    return (compact(each) + b"\n" for each in chunks(document, settings.chunk, settings.overlap))


def chunks(
    document: DocumentRecord, size: int, overlap: int = 0, length: Callable[[str], int] = len
) -> Iterator[dict[str, Any]]:
    if not isinstance(size, int) or size < 1:
        raise UsageError(f"a chunk's size is a whole number of characters from 1, not {size!r}")
    if not isinstance(overlap, int) or not 0 <= overlap <= size / 2:
        raise UsageError(f"the overlap is a whole number up to half the size, not {overlap!r}")
    room = Room(max(1, size - overlap - length(GAP) * bool(overlap)), length)
    groups = _grouped(_pieces(document, room), Room(size, length), Room(overlap, length))
    for number, group in enumerate(groups, start=1):
        pages = list({page.number: page for piece in group for page in piece.pages}.values())
        boxes = {(page.number, box): None for piece in group for page, box in piece.areas if box}
        text = GAP.join(piece.text for piece in group)
        named = f"{document.sha256} {number} {text}".encode(errors="replace")
        yield {
            "schema": SCHEMA,
            "id": hashlib.sha256(named).hexdigest()[:ID_DIGITS],
            "path": document.path,
            "chunk": number,
            "attachment": pages[0].attachment,
            "pages": sorted(page.number for page in pages),
            "boxes": [
                {"page": page, "box": [round(edge, 2) for edge in box]} for page, box in boxes
            ],
            "section": group[-1].section,
            "source": source_of(page.source for page in pages),
            "status": status_of(pages),
            "reasons": list(dict.fromkeys(reason for page in pages for reason in page.reasons)),
            "text": text,
        }


def _grouped(pieces: list[Piece], room: Room, overlap: Room) -> Iterator[list[Piece]]:
    """Only prose that was cut for its size overlaps."""
    group, used, gap = list[Piece](), 0, room.length(GAP)
    for piece in pieces:
        needed = room.length(piece.text)
        if group and ((must_part := _must_part(group[-1], piece)) or used + needed > room.size):
            yield group
            last, group, used = group[-1], [], 0
            is_prose = overlap.size and not must_part and last.kind not in ("table", "code")
            if is_prose and (tail := overlap.tail(last.text)):
                group, used = [last._replace(text=tail)], room.length(tail) + gap
        group.append(piece)
        used += needed + gap
    if group:
        yield group


def _must_part(last: Piece, piece: Piece) -> bool:
    return (
        (piece.kind == "heading" and last.kind != "heading")
        or status_of(piece.pages) != status_of(last.pages)
        or piece.pages[0].attachment != last.pages[0].attachment
    )


def _pieces(document: DocumentRecord, room: Room) -> list[Piece]:
    flow = Flow(document.pages)
    pieces = [
        Piece(text, areas, passage.section, passage.kind)
        for passage in flow.passages(with_running=True)
        for text, areas in _texts(passage, flow, room)
    ]
    present = {page.number for piece in pieces for page in piece.pages}
    for page in document.pages:  # a page that gave no text must not simply be absent
        if page.number not in present and page.status != "trusted":
            note = room.cut(f"> {verdict(page)}. {escaped(why(page))}")[0]
            pieces.append(Piece(note, [(page, None)], []))
    return sorted(pieces, key=lambda piece: piece.pages[0].number)


def _texts(passage: Passage, flow: Flow, room: Room) -> Iterator[tuple[str, list[Area]]]:
    if table := passage.parts[0][1].table:
        return _tables(passage, table, room)
    texts = _prose(passage, flow, room)
    if len(texts) > 1:
        return zip(texts, _shared_out(passage, texts), strict=True)
    areas = [(page, page.box_of(b) if page.has_look else None) for page, b in passage.parts]
    return ((text, areas) for text in texts)


def _shared_out(passage: Passage, texts: list[str]) -> Iterator[list[Area]]:
    """Find each part of a passage that was cut by counting its letters, with a word to spare."""
    words = [(at, w) for at, (page, b) in enumerate(passage.parts) for w in page.words[b.words]]
    ends = list(accumulate(_letters(word.text) for _, word in words))
    cuts = list(accumulate((_letters(html.unescape(text)) for text in texts), initial=0))
    places = (bisect_left(ends, cut * ends[-1] / max(1, cuts[-1])) for cut in cuts[:-1])
    for start, end in pairwise([*places, len(words)]):
        areas: list[Area] = []
        for at, own in groupby(words[start : end + 1], key=lambda each: each[0]):
            page = passage.parts[at][0]
            areas.append((page, around([word for _, word in own]) if page.has_look else None))
        yield areas


def _letters(text: str) -> int:
    return sum(map(str.isalnum, text))


def _prose(passage: Passage, flow: Flow, room: Room) -> list[str]:
    words = flow.words(passage.parts)
    if passage.kind == "code" and not any(word.struck for word in words):
        runs = room.packed(code_lines(*passage.parts[0]), fenced)
        if all(room.fits(fenced(run)) for run in runs):
            return [fenced(run) for run in runs if any(map(str.strip, run))]
    level = passage.level if passage.kind == "heading" else 0
    if not room.fits(text := block_of(passage.kind, level, words)):  # a cut would part the signs
        text = block_of(passage.kind, level, [word._replace(link=None) for word in words], False)
    return room.cut(text)


def _tables(passage: Passage, first: Table, room: Room) -> Iterator[tuple[str, list[Area]]]:
    rows, areas = list[list[str]](), list[Area]()
    for page, table in ((page, block.table) for page, block in passage.parts if block.table):
        own, repeated = rows_of(page, table), table.header_rows * table.repeats_header
        spans: list[list[int]] = [[] for _ in own]
        for cell in table.cells:
            spans[cell.row] += cell.words
        words = (page.words[min(each) : max(each)] if each else [] for each in spans[repeated:])
        areas += [(page, around(each) if each and page.has_look else None) for each in words]
        rows += own[repeated:]
    lines = piped(evened(headed(rows, first))).split("\n")
    head, body = lines[:2], lines[2:]
    if not all(room.fits("\n".join([*head, row])) for row in body or [""]):
        parts = [part for line in lines for part in room.cut(line)]
        yield from (("\n".join(run), _merged(areas)) for run in room.packed(parts, "\n".join))
        return
    left = iter(areas[len(areas) - len(body) :])
    for at, run in enumerate(room.packed(body, lambda run: "\n".join(head + run)) or [[]]):
        heading = areas[: len(areas) - len(body)] * (at == 0)
        yield "\n".join(head + run), _merged([*heading, *islice(left, len(run))])


def _merged(areas: list[Area]) -> list[Area]:
    """Return one for each page."""
    pages = {page.number: (page, list[Box]()) for page, _ in areas}
    for page, box in areas:
        pages[page.number][1].extend([box] if box else [])
    return [(page, around(boxes) if boxes else None) for page, boxes in pages.values()]
