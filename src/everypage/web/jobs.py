"""Reads the files that are handed to the app, one after another, and keeps their progress."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Literal

from everypage.api import Reading
from everypage.model.errors import EverypageError, PasswordError
from everypage.model.options import Options
from everypage.model.records import Page
from everypage.review.store import Store, document_id
from everypage.run.inputs import Input
from everypage.run.metrics import Metrics
from everypage.run.pool import LocalPool
from everypage.run.reading import Watcher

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
    def __init__(self, options: Options, store: Store) -> None:
        self.options, self.store = replace(options, metrics=None, store=str(store.folder)), store
        self.metrics, self.pool = Metrics(options.metrics), LocalPool(options.workers)
        # Page pictures and downloads have a worker of their own, so they never wait behind a scan.
        self.side_pool = LocalPool(1)
        self.all: dict[int, Job] = {}
        self._numbers, self._queue = count(1), ThreadPoolExecutor(1)
        Reading(self.options, pool=self.pool)  # a missing engine is reported before the app starts

    def add(
        self,
        path: Path,
        name: str,
        password: str | None = None,
        afterwards: Callable[[], None] = lambda: None,
    ) -> tuple[Job, Future[None]]:
        job = Job(next(self._numbers), name)
        self.all[job.id] = job
        self.all.pop(job.id - REMEMBERED, None)
        done = self._queue.submit(self._read, job, path, password or self.options.password)
        done.add_done_callback(lambda _: afterwards())
        return job, done

    def _read(self, job: Job, path: Path, password: str | None) -> None:
        try:
            with Reading(
                replace(self.options, password=password), [job, self.metrics], self.pool
            ) as reading:
                document = reading.document(Input(path, job.name))
            with self.store.reading() as db:
                job.document = document_id(db, document.sha256)
        except EverypageError as error:
            job.error, job.needs_password = str(error), isinstance(error, PasswordError)
        finally:
            job.state = "done" if job.document else "failed"

    def close(self) -> None:
        self._queue.shutdown(wait=False, cancel_futures=True)
        self.pool.close()
        self.side_pool.close()
