"""Markdown, with a marker before each page and a notice on each page that is not trusted."""

import re
from collections.abc import Iterable, Iterator

from everypage.export.formats import Settings
from everypage.export.notes import omissions, verdict, why
from everypage.layout.document.flow import Flow
from everypage.layout.document.repeats import Printings
from everypage.layout.page.phrases import BULLETS
from everypage.model.geometry import Box
from everypage.model.records import ASIDES, Block, BlockKind, DocumentRecord, Page
from everypage.model.wording import printable

INLINE_MARKUP = re.compile(r"[\\`*|]|(?<![^\W_])_|_(?![^\W_])|~(?=~)|\](?=[(\[:])")
FIGURE = "<!-- figure -->"
SMALLEST_FIGURE_POINTS = 72  # a logo or a signature needs no mention
LINE_MARKUP = re.compile(
    r"^(?=#|[-+=]+(?: |$)|:?-+:?$)|(?:(?<=^\d)|(?<=^\d\d)|(?<=^\d{3})|(?<=^\d{4}))(?=[.)](?: |$))"
)
PLAIN_BULLET = re.compile(rf"^(?:[{BULLETS[:-4]}] ?|[o*–−-] )")


def escaped(text: str, struck: bool = False) -> str:
    """Return text that Markdown shows as it is, and that cannot pass for HTML or a page marker."""
    text = (
        re.sub(r"&(?=#?\w+;)", "&amp;", printable(text)).replace("<", "&lt;").replace(">", "&gt;")
    )
    text = INLINE_MARKUP.sub(r"\\\g<0>", text)
    return text.replace("\\~~", "~~") if struck else text


def has_strikes(parts: Iterable[tuple[Page, Block]]) -> bool:
    return any(word.struck for page, block in parts for word in page.words[block.words])


def table(rows: list[list[str]], struck: bool = False) -> str:
    lines = ["| " + " | ".join(escaped(cell, struck) for cell in row) + " |" for row in rows]
    return "\n".join([lines[0], "|" + " --- |" * len(rows[0]), *lines[1:]])


def paragraph(kind: BlockKind, level: int, text: str, struck: bool = False) -> str:
    """With `struck`, the text's `~~` are ours, and are kept."""
    if kind == "heading":
        return f"{'#' * level} {escaped(text, struck)}"
    if kind == "comment":
        return f"> Comment: {escaped(text)}"
    marker = ""
    if kind == "item" and (number := re.match(r"\d{1,3}[.)] ", text)):
        marker, text = "    " * level + number[0], text[number.end() :]
    elif kind == "item":
        marker, text = "    " * level + "- ", PLAIN_BULLET.sub("", text)
    return marker + LINE_MARKUP.sub(r"\\", escaped(text, struck))


def write(document: DocumentRecord, settings: Settings) -> Iterator[str]:
    flow, printings = Flow(document), Printings()
    attachment = None
    for page, following in zip(document.pages, [*document.pages[1:], None], strict=True):
        yield f"<!-- page {page.number} -->\n" + ("" if _runs_in(page) else "\n")
        if page.attachment and page.attachment != attachment:
            yield f"> Embedded file: {escaped(page.attachment)}\n\n"
        attachment = page.attachment
        if page.status != "trusted":
            yield f"> **{verdict(page)}.** {escaped(why(page))}\n\n"
        runs_out = following is not None and _runs_in(following)
        blocks = _arranged(
            [b for b in page.blocks if printings.is_new(page, b)], _runs_in(page), runs_out
        )
        if text := "".join(_blocks(page, blocks, flow, runs_out)).lstrip("\n"):
            yield text + ("\n" if runs_out else "\n\n")
    for note in omissions(document):
        yield f"> {escaped(note)}\n"


def _runs_in(page: Page) -> bool:
    """Say whether a page starts in mid-paragraph, so that no blank line should part the two."""
    first = next((block for block in page.blocks if block.kind not in ASIDES), None)
    return bool(first and first.continues and not first.table and page.status == "trusted")


def _arranged(blocks: list[Block], runs_in: bool, runs_out: bool) -> list[Block]:
    """Move headers, footers and footnotes out of a paragraph that crosses the page break."""
    body = [block for block in blocks if block.kind not in ASIDES]
    first = body[:1] * runs_in
    last = [block for block in body[-1:] * runs_out if not any(block is f for f in first)]
    return [*first, *(b for b in blocks if not any(b is end for end in first + last)), *last]


def _blocks(page: Page, blocks: list[Block], flow: Flow, runs_out: bool) -> Iterator[str]:
    before, depth, figures = None, -1, _figures(page)
    for block in blocks:
        starts_anew = not block.continues and not (before and before.kind == block.kind == "item")
        while starts_anew and figures and figures[0].bottom < page.box_of(block).bottom:
            yield f"\n\n{FIGURE}"
            figures.pop(0)
        if block.table:
            rows = block.table.rows()
            rows = rows if block.table.header_rows else [[""] * len(rows[0]), *rows]
            yield "\n\n" + table(rows, has_strikes([(page, block)]))
        else:
            depth = (
                min(block.level, depth + 1) if block.kind == "item" else -1
            )  # deeper would be code
            gap = (
                " "
                if block.continues and before and not before.table and before.kind not in ASIDES
                else "\n"
                if before and before.kind == block.kind == "item"
                else "\n\n"
            )
            yield gap + paragraph(
                block.kind,
                depth if block.kind == "item" else block.level,
                flow.text(page.lines_of(block)),
                has_strikes([(page, block)]),
            )
        before = block
    if not runs_out:
        yield f"\n\n{FIGURE}" * len(figures)


def _figures(page: Page) -> list[Box]:
    boxes = (mark.box for mark in page.marks if mark.kind == "figure")
    large = (b for b in boxes if min(b.x1 - b.x0, b.bottom - b.top) > SMALLEST_FIGURE_POINTS)
    return sorted(large, key=lambda box: box.bottom)
