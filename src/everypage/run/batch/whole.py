"""Lets each worker read and export whole files, so that the driver only copies and writes."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from queue import SimpleQueue
from typing import NamedTuple

from everypage.export.formats import FORMATS, Settings
from everypage.export.writers import render
from everypage.layout.document.structure import structure
from everypage.model.errors import EverypageError, InputError, Stopped
from everypage.model.options import Options
from everypage.model.records import DocumentRecord
from everypage.ocr.provider import EngineChoice
from everypage.page.job import PageJob
from everypage.profiles.profile import Profile
from everypage.run import tasks
from everypage.run.inputs import Input, snapshot
from everypage.run.progress import Outcome
from everypage.run.reading import NO_OCR, OPENING_SECONDS, record_of
from everypage.run.session import Session
from everypage.run.worker import allow
from everypage.sources.source import Source

MOST_PAGES = 500  # a longer file is spread over the workers
PAGES_A_FILE_LEFT = 20  # so near a batch's end, no worker is left alone with a long file
FILES_AHEAD = 2  # for each worker


@dataclass(frozen=True, slots=True)
class FileJob:
    options: Options
    profile: Profile
    engine: EngineChoice
    format: str
    settings: Settings


class Finished(NamedTuple):
    document: DocumentRecord  # without its content
    output: bytes


def convert(job: FileJob, name: str, most_pages: int, source: Source) -> Finished | None:
    """Runs in a worker. Returns None for a file that is to be split."""
    contents, options = tasks.list_pages(source), job.options
    if not 0 < len(places := [p for p in contents.places if options.wants(p.number)]) <= most_pages:
        return None
    pages, refusal = [], NO_OCR if options.no_ocr else None
    for place in places:
        allow(options.page_timeout)
        pages.append(
            tasks.read_page(PageJob(place, options, job.profile, job.engine, refusal), source)
        )
    allow(OPENING_SECONDS)
    document = record_of(name, source, pages, contents, options, job.profile)
    structure(document, contents.bookmarks)
    output = render(document, job.format, job.settings)
    document.pages, document.sections = [page.emptied() for page in pages], []
    return Finished(document, output)


def outcomes(
    session: Session, files: list[Input], format: str, settings: Settings
) -> Iterator[Outcome]:
    """Yield files as they finish. One that is long, or fails in any way, is read page by page."""
    options, size = session.options, session.pool.size
    is_limited = options.ocr_timeout or options.ocr_max_pages is not None
    needs_pages = is_limited or session.store or FORMATS[format].needs_original
    job = FileJob(options, session.profile, session.engine, format, settings)
    waiting, split = (deque[Input](), files) if needs_pages else (deque(files), [])
    running: dict[Future[Finished | None], tuple[Input, Outcome]] = {}
    done = SimpleQueue[Future[Finished | None]]()
    try:
        while waiting or running:
            while waiting and len(running) < FILES_AHEAD * size:
                given = waiting.popleft()
                most = MOST_PAGES if size == 1 else PAGES_A_FILE_LEFT * len(waiting) // size
                outcome = Outcome(given.name)
                if future := _submitted(session, job, given, outcome, min(most, MOST_PAGES)):
                    running[future] = given, outcome
                    future.add_done_callback(done.put)
                else:
                    split.append(given)
            if running:
                given, outcome = running.pop(future := done.get())
                with closing(outcome.cleanup):
                    if _is_finished(session, future, outcome):
                        yield outcome
                    else:
                        split.append(given)
    finally:
        for _, outcome in running.values():
            outcome.cleanup.close()
    yield from session.read(split)


def _submitted(
    session: Session, job: FileJob, given: Input, outcome: Outcome, most_pages: int
) -> Future[Finished | None] | None:
    if not most_pages:
        return None
    try:
        copy = snapshot(given.content, job.options.password, given.name)
        outcome.source = outcome.cleanup.enter_context(copy)
    except InputError:
        return None
    return session.pool.submit(
        partial(convert, job, given.name, most_pages), outcome.source, OPENING_SECONDS
    )


def _is_finished(session: Session, future: Future[Finished | None], outcome: Outcome) -> bool:
    try:
        if not (finished := future.result()):
            return False
    except Stopped:
        raise
    except EverypageError:
        return False
    outcome.document, outcome.output = finished
    outcome.pages = finished.document.pages
    for watcher in session.watchers:
        watcher.started(outcome.name, len(outcome.pages))
        for page in outcome.pages:
            watcher.page_read(outcome.name, page)
        watcher.finished(outcome)
    return True
