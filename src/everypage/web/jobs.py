"""Reads the files that are handed to the app, one after another, and keeps their progress."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import count
from typing import Literal

from everypage.disk.guard import Guard
from everypage.model.errors import EverypageError, PasswordError
from everypage.model.options import Options
from everypage.model.records import Page
from everypage.review.store import Store
from everypage.run import tasks
from everypage.run.inputs import Input
from everypage.run.metrics import Metrics
from everypage.run.original import PooledOriginal
from everypage.run.pool import LocalPool
from everypage.run.progress import Watcher
from everypage.run.reading import OPENING_SECONDS
from everypage.run.session import Session

REMEMBERED = 1000  # jobs


@dataclass
class Job(Watcher):
    id: int
    name: str
    state: Literal["waiting", "reading", "done", "failed"] = "waiting"
    pages: int = 0
    read: int = 0
    document: int | None = None
    error: str | None = None
    needs_password: bool = False

    def started(self, name: str, pages: int) -> None:
        self.state, self.pages = "reading", pages

    def page_read(self, name: str, page: Page) -> None:
        self.read += 1


class Jobs:
    def __init__(self, options: Options, store: Store, guard: Guard) -> None:
        self.options, self.store = replace(options, metrics=None), store
        self.metrics, self.pool = Metrics(guard, options.metrics), LocalPool(options.workers)
        # Page pictures and downloads have a queue of their own, so they never wait behind a file.
        self._side_pool = LocalPool(1)
        self._plain: set[int] = set()  # documents that turned out to need no password
        self.all: dict[int, Job] = {}
        self._numbers, self._queue = count(1), ThreadPoolExecutor(1)
        Session(self.options, [], self.pool, guard, store)  # reports a missing engine at once

    def add(
        self,
        file: Input,
        password: str | None = None,
        afterwards: Callable[[], None] = lambda: None,
    ) -> tuple[Job, Future[None]]:
        job = Job(next(self._numbers), file.name)
        self.all[job.id] = job
        self.all.pop(job.id - REMEMBERED, None)
        done = self._queue.submit(self._read, job, file, password or self.options.password)
        done.add_done_callback(lambda _: afterwards())
        return job, done

    def _read(self, job: Job, file: Input, password: str | None) -> None:
        options = replace(self.options, password=password)
        try:
            with Session(options, [job, self.metrics], self.pool, store=self.store) as session:
                document = session.document(file)
            with self.store.reading() as db:
                job.document = db.document_id(document.sha256)
        except EverypageError as error:
            job.error, job.needs_password = str(error), isinstance(error, PasswordError)
        finally:
            job.state = "done" if job.document else "failed"

    def original_of(self, document: int) -> PooledOriginal:
        return PooledOriginal(self._side_pool, self.store.original_of(document))

    def unlock(self, document: int, password: str) -> None:
        """Open a stored document until the server stops. A wrong password raises."""
        source = self.store.original_of(document)
        if source.password or document in self._plain:
            return
        source = replace(source, password=password)
        contents = self._side_pool.submit(tasks.list_pages, source, OPENING_SECONDS).result()
        if contents.secret:
            self.store.unlock(source, contents.secret)
        elif not any(place.fault for place in contents.places):
            self._plain.add(document)

    def close(self) -> None:
        self._queue.shutdown(wait=False, cancel_futures=True)
        self.pool.close()
        self._side_pool.close()
