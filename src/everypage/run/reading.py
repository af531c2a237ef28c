"""Reads files in the order given, with their pages spread over a pool."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Self

from everypage.layout.document.parts import is_long
from everypage.layout.document.structure import structure, structured
from everypage.model.errors import Crash, EverypageError, InputError, Stopped
from everypage.model.options import TO_THE_END, Options
from everypage.model.records import DocumentRecord, Page
from everypage.model.wording import counted
from everypage.ocr.registry import choose
from everypage.page.job import PageJob, unread_page
from everypage.profiles.profile import Profile, load_profile
from everypage.run import tasks
from everypage.run.inputs import Input, snapshot
from everypage.run.pool import LocalPool, Pool
from everypage.run.progress import Outcome, Watcher
from everypage.sources.source import Contents, Place, Source

Step = tuple[Outcome, tuple[PageJob, Future[Page]] | None]  # a page, or the end of a file
PAGES_AHEAD = 16  # for each worker, so that one slow page does not idle the others
BYTES_A_PAGE = 8 << 20  # a file's copy counts as pages ahead too, which bounds the copies
OPENING_SECONDS = 600
NO_OCR = ("no-ocr", "This page has text that only OCR can read, and --no-ocr was given.")
PAGE_LIMIT = ("page-limit", "This page needs OCR, and --ocr-max-pages was reached.")
TIME_LIMIT = ("time-limit", "This page needs OCR, and the time given by --ocr-timeout ran out.")


class Run:
    """Checks the options at once, and reads on `read`. Close it, or use it in a `with`."""

    def __init__(
        self, options: Options, watchers: Iterable[Watcher] = (), pool: Pool | None = None
    ) -> None:
        self.options, self.profile, self.engine = (
            options,
            load_profile(options.profile),
            choose(options),
        )
        self.watchers = list(watchers)
        self.pool = pool or LocalPool(options.workers)
        self._owns_pool = pool is None
        self._deadline: float | None = None
        self._unfinished: set[Outcome] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._owns_pool:
            self.pool.close()
        while self._unfinished:
            self._unfinished.pop().cleanup.close()
        self.flush()

    def flush(self) -> None:
        for watcher in self.watchers:
            watcher.flush()

    def read(self, inputs: Iterable[Input]) -> Iterator[Outcome]:
        """Yield each file's outcome. The time for OCR is counted from this call."""
        for outcome, page in self._events(inputs):
            if page:
                outcome.pages.append(page)
                continue
            if outcome.document and outcome.contents:
                structure(outcome.document, outcome.contents.bookmarks)
            self._finish(outcome)
            yield outcome
            self._close(outcome)

    def stream(self, given: Input, in_parts: bool = False) -> tuple[Outcome, Iterator[Page]]:
        """Return a file's pages as they come. Its outcome keeps only their verdicts."""
        events = self._events([given])
        outcome, first = next(events)

        def pages() -> Iterator[Page]:
            if first and outcome.document and outcome.contents:
                rest = (page for _, page in events if page)
                is_cut = in_parts or is_long(outcome.document)
                for page in structured(chain([first], rest), outcome.contents.bookmarks, is_cut):
                    outcome.pages.append(page.emptied())
                    yield page
            self._finish(outcome)

        return outcome, pages()

    def _events(self, inputs: Iterable[Input]) -> Iterator[tuple[Outcome, Page | None]]:
        """Yield each page in turn, and None at the end of each file."""
        seconds = self.options.ocr_timeout
        self._deadline = time.time() + seconds if seconds else None
        opened = _ahead(map(self._open, inputs), self.pool.size, lambda _: 1)
        for outcome, pending in _ahead(self._steps(opened), PAGES_AHEAD * self.pool.size, _weight):
            if page := pending and self._settled(outcome, *pending):
                for watcher in self.watchers:
                    watcher.page_read(outcome.name, page)
            yield outcome, page

    def _finish(self, outcome: Outcome) -> None:
        for watcher in self.watchers:
            watcher.finished(outcome)

    def _close(self, outcome: Outcome) -> None:
        self._unfinished.remove(outcome)
        outcome.cleanup.close()

    def _open(self, given: Input) -> tuple[Outcome, Future[Contents] | None]:
        self._unfinished.add(outcome := Outcome(given.name))
        try:
            copy = snapshot(given.content, self.options.password, given.name)
            outcome.source = outcome.cleanup.enter_context(copy)
        except InputError as error:
            outcome.error = error
            return outcome, None
        return outcome, self.pool.submit(tasks.list_pages, outcome.source, OPENING_SECONDS)

    def _steps(self, opened: Iterable[tuple[Outcome, Future[Contents] | None]]) -> Iterator[Step]:
        for outcome, listing in opened:
            places = self._places(outcome, listing) if listing else []
            if outcome.error:
                outcome.error = type(outcome.error)(f"{outcome.name}: {outcome.error}")
            elif outcome.contents and outcome.source:
                outcome.document = record_of(
                    outcome.name,
                    outcome.source,
                    outcome.pages,
                    outcome.contents,
                    self.options,
                    self.profile,
                )
            for watcher in self.watchers:
                watcher.started(outcome.name, len(places))
            for place in places:
                job = PageJob(
                    place, self.options, self.profile, self.engine, self._refusal(outcome)
                )
                yield outcome, (job, self._submit(outcome, job))
            yield outcome, None

    def _places(self, outcome: Outcome, listing: Future[Contents]) -> list[Place]:
        found = _awaited(listing)
        if isinstance(found, EverypageError):
            is_crash = isinstance(found, Crash)
            outcome.error = InputError(f"it could not be opened: {found}") if is_crash else found
            return []
        outcome.contents, count = found, len(found.places)
        if all(first > count for first, _ in self.options.pages or [(1, 1)]):
            outcome.error = InputError(f"it has only {counted(count, 'page')}; change --pages")
        return [place for place in found.places if self.options.wants(place.number)]

    def _refusal(self, outcome: Outcome) -> tuple[str, str] | None:
        if self.options.no_ocr:
            return NO_OCR
        if self._deadline and time.time() >= self._deadline:
            return TIME_LIMIT
        return PAGE_LIMIT if outcome.recognised == self.options.ocr_max_pages else None

    def _submit(self, outcome: Outcome, job: PageJob) -> Future[Page]:
        assert outcome.source
        deadline = None if job.refusal else self._deadline
        task = partial(tasks.read_page, job)
        return self.pool.submit(task, outcome.source, self.options.page_timeout, deadline)

    def _settled(self, outcome: Outcome, job: PageJob, future: Future[Page]) -> Page:
        """Return a page as it stands under the limits, which may have bitten since it was sent."""
        refusal = self._refusal(outcome)
        result = None if refusal and not job.refusal and future.cancel() else _awaited(future)
        over_limit = (
            isinstance(result, Page)
            and result.engine
            and outcome.recognised == self.options.ocr_max_pages
        )
        out_of_time = (
            isinstance(result, Crash) and not job.refusal and self._refusal(outcome) == TIME_LIMIT
        )
        if result is None or over_limit or out_of_time:
            result = _awaited(self._submit(outcome, replace(job, refusal=self._refusal(outcome))))
        if isinstance(result, Page):
            outcome.recognised += result.engine is not None
            return result
        code = result.code if isinstance(result, Crash) else "crashed"
        return unread_page(job.place, code, f"This page was not read: {result}.")


def record_of(
    name: str,
    source: Source,
    pages: list[Page],
    contents: Contents,
    options: Options,
    profile: Profile,
) -> DocumentRecord:
    count = len(contents.places)
    past_the_end = (
        (first, last)
        for first, last in options.pages
        if (first if last == TO_THE_END else last) > count
    )
    return DocumentRecord(
        name.encode(errors="replace").decode(),  # a name need not be valid text
        source.sha256,
        pages,
        count,
        profile=profile.name,
        past_the_end=tuple(past_the_end),
        metadata=contents.metadata,
    )


def _awaited[Item](future: Future[Item]) -> Item | EverypageError:
    """Return a task's result, or the error that concerns it alone."""
    try:
        return future.result()
    except Stopped:
        raise
    except EverypageError as error:
        return error


def _weight(step: Step) -> int:
    outcome, page = step
    if page or not outcome.source:
        return 1
    return 1 + Path(outcome.source.path).stat().st_size // BYTES_A_PAGE


def _ahead[Item](items: Iterable[Item], most: int, weight: Callable[[Item], int]) -> Iterator[Item]:
    """Yield items in order, having already drawn more, up to a weight of `most`."""
    drawn: deque[tuple[Item, int]] = deque()
    total = 0
    for item in items:
        drawn.append((item, weight(item)))
        total += drawn[-1][1]
        while total > most:
            first, heavy = drawn.popleft()
            total -= heavy
            yield first
    while drawn:
        yield drawn.popleft()[0]
