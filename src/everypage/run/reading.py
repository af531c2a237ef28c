"""Reads files in the order given, with their pages spread over a pool."""

import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

from everypage.layout.document.structure import structure
from everypage.model.errors import EverypageError, InputError
from everypage.model.options import Options
from everypage.model.records import Document, Page
from everypage.model.wording import counted
from everypage.ocr.catalogue import choose
from everypage.page.job import Job, unread_page
from everypage.profiles.profile import load_profile
from everypage.run.inputs import Input, on_disk
from everypage.run.pool import LocalPool, Pool
from everypage.run.worker import Crash
from everypage.sources.source import Contents, Place, Source

Item = TypeVar("Item")
PAGES_AHEAD = 16  # for each worker, so that one slow page does not idle the others
OPENING_SECONDS = 600
NO_OCR = ("no-ocr", "This page has text that only OCR can read, and --no-ocr was given.")
PAGE_LIMIT = ("page-limit", "This page needs OCR, and --ocr-max-pages was reached.")
TIME_LIMIT = ("time-limit", "This page needs OCR, and the time given by --ocr-timeout ran out.")


@dataclass(eq=False)
class Outcome:
    """One file's document or error. `source` stays readable until the next outcome is asked for."""

    name: str
    source: Source | None = None
    contents: Contents | None = None
    document: Document | None = None
    error: EverypageError | None = None
    pages: list[Page] = field(default_factory=list)
    recognised: int = 0
    cleanup: ExitStack = field(default_factory=ExitStack)


class Watcher:
    """Is told how a run goes. Progress bars, logs and metrics override what they need."""

    def started(self, name: str, pages: int) -> None: ...

    def page_read(self, name: str, page: Page) -> None: ...

    def finished(self, outcome: Outcome) -> None: ...

    def flush(self) -> None:
        """The run has ended, or is waiting for more files."""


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
        self._deadline = time.time() + options.ocr_timeout if options.ocr_timeout else None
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
        opened = _ahead(map(self._open, inputs), self.pool.size)
        for outcome, pending in _ahead(self._pages(opened), PAGES_AHEAD * self.pool.size):
            if pending:
                outcome.pages.append(page := self._settled(outcome, *pending))
                for watcher in self.watchers:
                    watcher.page_read(outcome.name, page)
                continue
            self._assemble(outcome)
            for watcher in self.watchers:
                watcher.finished(outcome)
            yield outcome
            self._unfinished.remove(outcome)
            outcome.cleanup.close()

    def _open(self, given: Input) -> tuple[Outcome, Future[Any] | None]:
        self._unfinished.add(outcome := Outcome(given.name))
        try:
            outcome.source = outcome.cleanup.enter_context(
                on_disk(given.content, self.options.password)
            )
        except InputError as error:
            outcome.error = error
            return outcome, None
        return outcome, self.pool.submit(
            "everypage.sources.files:contents", outcome.source, timeout=OPENING_SECONDS
        )

    def _pages(
        self, opened: Iterable[tuple[Outcome, Future[Any] | None]]
    ) -> Iterator[tuple[Outcome, tuple[Job, Future[Any]] | None]]:
        """Submit each file's pages, and follow them with a None that marks the file's end."""
        for outcome, listing in opened:
            places = self._places(outcome, listing.result()) if listing else []
            for watcher in self.watchers:
                watcher.started(outcome.name, len(places))
            for place in places:
                job = Job(place, self.options, self.profile, self.engine, self._refusal(outcome))
                yield outcome, (job, self._submit(outcome, job))
            yield outcome, None

    def _places(self, outcome: Outcome, listing: Contents | Exception) -> list[Place]:
        if not isinstance(listing, Contents):
            cause = f"it could not be opened: {listing.args[-1]}; get a new copy"
            outcome.error = listing if isinstance(listing, EverypageError) else InputError(cause)
            return []
        outcome.contents, count = listing, len(listing.places)
        if all(first > count for first, _ in self.options.pages or [(1, 1)]):
            outcome.error = InputError(f"it has only {counted(count, 'page')}; change --pages")
        return [place for place in listing.places if self.options.wants(place.number)]

    def _refusal(self, outcome: Outcome) -> tuple[str, str] | None:
        if self.options.no_ocr:
            return NO_OCR
        if self._deadline and time.time() >= self._deadline:
            return TIME_LIMIT
        return PAGE_LIMIT if outcome.recognised == self.options.ocr_max_pages else None

    def _submit(self, outcome: Outcome, job: Job) -> Future[Any]:
        deadline = None if job.refusal else self._deadline
        return self.pool.submit(
            "everypage.page.pipeline:read_page",
            outcome.source,
            job,
            timeout=self.options.page_timeout,
            deadline=deadline,
        )

    def _settled(self, outcome: Outcome, job: Job, future: Future[Any]) -> Page:
        """Return a page as it stands under the limits, which may have bitten since it was sent."""
        refusal = self._refusal(outcome)
        result = None if refusal and not job.refusal and future.cancel() else future.result()
        over_limit = (
            isinstance(result, Page)
            and result.engine
            and outcome.recognised == self.options.ocr_max_pages
        )
        out_of_time = (
            isinstance(result, Crash) and not job.refusal and self._refusal(outcome) == TIME_LIMIT
        )
        if result is None or over_limit or out_of_time:
            result = self._submit(outcome, replace(job, refusal=self._refusal(outcome))).result()
        if isinstance(result, Page):
            outcome.recognised += result.engine is not None
            return result
        code = result.args[0] if isinstance(result, Crash) else "crashed"
        return unread_page(job.place, code, f"This page was not read: {result.args[-1]}.")

    def _assemble(self, outcome: Outcome) -> None:
        if outcome.error:
            outcome.error = type(outcome.error)(f"{outcome.name}: {outcome.error}")
        elif contents := outcome.contents:
            outcome.document = Document(
                outcome.name.encode(errors="replace").decode(),  # a name need not be valid text
                contents.sha256,
                outcome.pages,
                len(contents.places),
                attachments=contents.attachments,
                profile=self.profile.name,
            )
            structure(outcome.document, contents.bookmarks)


def _ahead(items: Iterable[Item], count: int) -> Iterator[Item]:
    """Yield items in order, having already drawn up to `count` more."""
    drawn: deque[Item] = deque()
    for item in items:
        drawn.append(item)
        if len(drawn) > count:
            yield drawn.popleft()
    while drawn:
        yield drawn.popleft()
