"""Reads the files that wait in the store, one after another, and knows their progress."""

import logging
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from typing import IO

from everypage.disk.guard import Guard
from everypage.model.errors import EverypageError, InputError, PasswordError, Stopped
from everypage.model.options import Options
from everypage.model.records import Page
from everypage.review.database import Conflict, NotFound
from everypage.review.store import Store
from everypage.review.uploads import Job, Uploads
from everypage.run.inputs import Input, snapshot
from everypage.run.metrics import Metrics
from everypage.run.pool import LocalPool
from everypage.run.progress import Outcome, Watcher
from everypage.run.session import Session
from everypage.web.notices import Notices
from everypage.web.wording import for_the_web

RECENT = 200  # finished jobs that the page is told about


@dataclass
class Reading(Watcher):
    """The job in hand. It has a pool of its own, so that closing that cancels it."""

    job: Job
    pool: LocalPool
    lock: threading.Lock = field(default_factory=threading.Lock)
    is_cancelled: bool = False
    is_storing: bool = False

    def started(self, name: str, pages: int) -> None:
        self.job.pages = pages

    def page_read(self, name: str, page: Page) -> None:
        self.job.read += 1

    def finished(self, outcome: Outcome) -> None:
        with self.lock:
            if self.is_cancelled:
                raise Stopped("reading was stopped")
            self.is_storing = outcome.document is not None

    def cancel(self) -> None:
        with self.lock:
            if self.is_storing:
                raise Conflict("it has already been read; remove the document instead")
            self.is_cancelled = True
        self.pool.close()


class Jobs:
    def __init__(self, options: Options, store: Store, guard: Guard, notices: Notices) -> None:
        self.metrics = Metrics(guard, options.metrics)
        self._options, self._store, self._notices = replace(options, metrics=None), store, notices
        self._uploads, self._queue = Uploads(store), ThreadPoolExecutor(1)
        self._lock, self._is_closed = threading.Lock(), False
        self._reading: Reading | None = None
        with Session(self._options, [], None, guard, store):  # reports a missing engine at once
            self._uploads.sweep()
        for job in self._uploads.jobs("state = 'waiting'"):
            self._queue.submit(self._run, job.id, None)

    def add(
        self, file: IO[bytes], name: str, password: str | None, finds_fields: bool
    ) -> tuple[Job, Future[None]]:
        job = self.get(self._uploads.add(file, name, finds_fields))
        return job, self._queue.submit(self._run, job.id, password)

    def add_given(self, given: Input) -> None:
        """Add a file or a folder that was named on the command line."""
        try:
            with snapshot(given.content, None, given.name) as source, source.open() as file:
                self.add(file, given.name, None, finds_fields=True)
        except InputError as error:
            self._uploads.add_failed(given.name, f"{given.name}: {error}")

    def get(self, job: int) -> Job:
        if not (found := self._listed("id = ?", job)):
            raise NotFound("there is no such job")
        return found[0]

    def all(self) -> list[Job]:
        return self._listed("1")

    def recent(self) -> list[Job]:
        return self._listed("state != 'done' OR id > (SELECT max(id) FROM uploads) - ?", RECENT)

    def _listed(self, where: str, *values: object) -> list[Job]:
        reading = self._reading  # taken first, or a job that ends meanwhile would seem to wait
        return [
            replace(reading.job, state="reading", document=None)
            if reading and job.id == reading.job.id and job.state == "waiting"
            else job
            for job in self._uploads.jobs(where, *values)
        ]

    def retry(self, job: int, password: str) -> tuple[Job, Future[None]]:
        with self._lock:
            if not (found := self.get(job)).needs_password:
                raise Conflict("this file is not waiting for a password")
            self._uploads.save(replace(found, state="waiting", error=None, needs_password=False))
        return self.get(job), self._queue.submit(self._run, job, password)

    def remove(self, job: int) -> None:
        """Cancel a job, or dismiss one that has ended. Its document stays."""
        with self._lock:
            is_over = self.get(job).state in ("done", "failed")
            if self._reading and self._reading.job.id == job and not is_over:
                self._reading.cancel()
            self._uploads.forget(job)

    def _run(self, number: int, password: str | None) -> None:
        with self._lock:
            waiting = self._uploads.jobs("id = ? AND state = 'waiting'", number)
            if self._is_closed or not waiting:
                return
            self._reading = reading = Reading(job := waiting[0], LocalPool(self._options.workers))
        try:
            with closing(reading.pool):
                self._read(reading, password or self._options.password)
        except EverypageError as error:
            job.error = for_the_web(str(error))
            job.needs_password = isinstance(error, PasswordError)
        except Exception:
            logging.getLogger(__name__).exception("reading %s failed", job.name)
            job.error = f"{job.name}: everypage failed on this file; its terminal shows why"
        try:
            if job.document or not self._is_closed:  # or else it waits for the next start
                self._uploads.save(replace(job, state="done" if job.document else "failed"))
        finally:
            self._reading = None

    def _read(self, reading: Reading, password: str | None) -> None:
        job, options = reading.job, replace(self._options, password=password)
        with self._store.reading() as db:
            newest = db.execute("SELECT max(id) FROM documents").fetchone()[0] or 0
        with Session(options, [reading, self.metrics], reading.pool, store=self._store) as session:
            document = session.document(Input(self._uploads.path_of(job.id), job.name))
        with self._store.reading() as db:
            job.document = db.document_id(document.sha256)
        job.duplicate = job.document <= newest
        if job.finds_fields:
            with suppress(EverypageError, NotFound):  # the document is stored whatever happens here
                self._notices.find_fields(job.document)

    def close(self) -> None:
        with self._lock:
            self._is_closed, reading = True, self._reading
        self._queue.shutdown(wait=False, cancel_futures=True)
        if reading:
            reading.pool.close()
