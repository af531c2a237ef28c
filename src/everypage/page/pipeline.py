"""One page, from start to finish."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from everypage.layout.page.arrange import Layout, arrange
from everypage.model.errors import InputError
from everypage.model.geometry import Box, Placed, around, turn_between
from everypage.model.options import Options
from everypage.model.records import Block, Finding, Page, PageSource, Word, source_of
from everypage.ocr.registry import choose, engine_for
from everypage.page.gate.verdict import judge
from everypage.page.job import LETTER, PageJob, unread_page
from everypage.page.recognition import Recognised, recognise
from everypage.page.textlayer.route import Learnt, Route, route
from everypage.sources.files import sheet_at
from everypage.sources.sheet import PageError, Sheet
from everypage.sources.source import Source


def read_page(source: Source, job: PageJob) -> Page:
    size = LETTER
    try:
        with sheet_at(source, job.place) as sheet:
            size = (sheet.width, sheet.height)
            return _read_sheet(sheet, job, _learnt_of(source.sha256, job.place.member))
    except PageError as error:
        return unread_page(job.place, error.args[0], error.args[1], size)
    except InputError as error:
        return unread_page(job.place, "damaged", f"This page was not read: {error}.", size)


def _read_sheet(sheet: Sheet, job: PageJob, learnt: Learnt) -> Page:
    seconds: dict[str, float] = {}
    with _timed(seconds, "route"):
        stored = route(sheet, job.options.force_ocr, learnt)
    with _timed(seconds, "recognise"):
        read, left_unread = _recognised(sheet, stored, job)
        learnt.graphics.update(read.graphics)
    with _timed(seconds, "layout"):
        ink = read.ink or stored.ink
        layout = arrange(
            _on_page(stored.words + read.words, sheet), ink.rules if ink else lambda _: []
        )
        _add_unshown(layout, sheet)
    with _timed(seconds, "gate"):
        doubts = judge(layout.words, read.illegible, read.foreign, job.profile)
    findings = [*left_unread, *sheet.extras.findings, *stored.findings, *doubts]
    source = source_of(
        [word.source for word in layout.words] + ["ocr"] * bool(doubts or left_unread)
    )
    rotation = round(layout.angle / 90) % 4 * 90
    return Page(
        job.place.number,
        sheet.width,
        sheet.height,
        source,
        "unread" if left_unread else "review" if findings else "trusted",
        _route_taken(source, stored, read),
        layout.words,
        layout.blocks,
        [
            f._replace(
                box=Box(*(round(edge, 2) for edge in f.box.within(sheet.width, sheet.height)))
            )
            for f in findings
        ],
        rotation,
        round(turn_between(rotation, layout.angle), 1),
        job.engine.provenance() if source in ("ocr", "mixed") and not left_unread else None,
        job.place.attachment,
        seconds=seconds,
    )


def _recognised(sheet: Sheet, stored: Route, job: PageJob) -> tuple[Recognised, list[Finding]]:
    """Return what was recognised or, where that is not allowed, a finding for what was left."""
    options = job.options
    if not job.refusal:
        return recognise(
            sheet, stored, engine_for(job.engine, options.page_timeout), options.ocr_max_dim
        ), []
    if stored.to_read and not stored.words and sheet.has_scan():
        return Recognised(), [Finding(*job.refusal, around(stored.to_read))]
    # Only a look can tell writing that is being left out from a logo.
    seen = recognise(
        sheet, stored, engine_for(choose(Options()), options.page_timeout), options.ocr_max_dim
    )
    left: list[Placed] = [*seen.words, *seen.illegible, *seen.foreign]
    return Recognised(ink=seen.ink), [Finding(*job.refusal, around(left))] if left else []


@lru_cache(maxsize=1)
def _learnt_of(*document: object) -> Learnt:
    return Learnt()


def _on_page(words: list[Word], sheet: Sheet) -> list[Word]:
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


def _add_unshown(layout: Layout, sheet: Sheet) -> None:
    """Add stored values that have no ink. Their box is the whole page."""
    for line in sheet.extras.unshown:
        words = [
            Word(text, 0, 0, sheet.width, sheet.height, 100.0, "native", 10.0)
            for text in line.split()
        ]
        layout.blocks.append(Block("paragraph", [layout.add_line(words)]))


def _route_taken(source: PageSource, stored: Route, read: Recognised) -> str:
    if source == "blank":
        return "the page shows no text"
    beside = ", and other ink was recognised" if source == "mixed" else ""
    return (
        stored.reason
        + beside
        + (f" (shrunk to {read.shrunk_to_dpi} dpi)" if read.shrunk_to_dpi else "")
    )


@contextmanager
def _timed(seconds: dict[str, float], stage: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    seconds[stage] = time.perf_counter() - started
