"""Puts a page's record together."""

from everypage.layout.page.arrange import Layout
from everypage.model.geometry import Box, turn_between
from everypage.model.records import Block, BlockKind, Finding, Page, PageSource, Word, source_of
from everypage.page.account import Account
from everypage.page.job import PageJob
from everypage.page.textlayer.stored import Stored
from everypage.sources.sheet import Sheet

INKLESS_EM_POINTS = 10.0


def finished_page(
    sheet: Sheet,
    job: PageJob,
    stored: Stored,
    account: Account,
    layout: Layout,
    doubts: list[Finding],
    left_unread: list[Finding],
    seconds: dict[str, float],
) -> Page:
    layout, whole = (
        Layout(layout.angle, list(layout.words), list(layout.blocks)),
        Box(0, 0, sheet.width, sheet.height),
    )
    for text in [*sheet.extras.unshown, *stored.unshown]:
        _add_inkless(layout, "paragraph", text, whole)
    for text, box in sheet.extras.comments:
        _add_inkless(
            layout, "comment", text, box if box.x1 > box.x0 and box.bottom > box.top else whole
        )
    findings = [*left_unread, *sheet.extras.findings, *stored.findings, *doubts]
    sources: list[str] = [word.source for word in layout.words]
    source = source_of(
        [*sources, "ocr"] if account.illegible or account.foreign or left_unread else sources
    )
    if source == "blank" and account.figures:
        source = "ocr" if stored.is_scan else "native"
    for block in layout.blocks:
        block.box = block.box and _clipped(block.box, sheet)
    rotation = round(layout.angle / 90) % 4 * 90
    return Page(
        job.place.number,
        sheet.width,
        sheet.height,
        source,
        "unread" if left_unread else "review" if findings else "trusted",
        _route_taken(source, stored, account),
        layout.words,
        layout.blocks,
        [finding._replace(box=_clipped(finding.box, sheet)) for finding in findings],
        rotation,
        round(turn_between(rotation, layout.angle), 1),
        job.engine.provenance() if source in ("ocr", "mixed") and not left_unread else None,
        job.place.attachment,
        marks=[mark._replace(box=_clipped(mark.box, sheet)) for mark in account.marks],
        seconds=seconds,
    )


def _clipped(box: Box, sheet: Sheet) -> Box:
    return Box(*(round(float(edge), 2) for edge in box.within(sheet.width, sheet.height)))


def on_sheet(words: list[Word], sheet: Sheet) -> list[Word]:
    width, height, kept = sheet.width, sheet.height, []
    for word in words:
        if word.x0 < 0 or word.top < 0 or word.x1 > width or word.bottom > height:
            x0, top = min(max(0, word.x0), width - 0.1), min(max(0, word.top), height - 0.1)
            word = word._replace(
                x0=x0,
                top=top,
                x1=min(width, max(word.x1, 0.1)),
                bottom=min(height, max(word.bottom, 0.1)),
            )
        kept.append(word)
    return kept


def _add_inkless(layout: Layout, kind: BlockKind, text: str, box: Box) -> None:
    words = [Word(each, *box, 100.0, "native", INKLESS_EM_POINTS) for each in text.split()]
    layout.words += words
    layout.blocks.append(Block(kind, [(len(layout.words) - len(words), len(layout.words))]))


def _route_taken(source: PageSource, stored: Stored, account: Account) -> str:
    if source == "blank":
        return "the page shows no text"
    if account.figures and not account.words:
        return "the page shows only figures"
    beside = ", and other ink was recognised" if source == "mixed" else ""
    shrunk = f" (shrunk to {account.shrunk_to_dpi} dpi)" if account.shrunk_to_dpi else ""
    return stored.reason + beside + shrunk
