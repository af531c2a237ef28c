"""Spreads tasks over worker processes on this machine."""

import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Protocol

from everypage.model.errors import Crash, EverypageError, Stopped
from everypage.run import tasks
from everypage.run.bench import bench, cores
from everypage.run.processes import Worker
from everypage.run.worker import Task
from everypage.sources.source import Source

LETTING_GO_SECONDS = 10


class Pool(Protocol):
    size: int

    def submit[Result](
        self, task: Task[Result], source: Source, timeout: float, deadline: float | None = None
    ) -> Future[Result]:
        """Run a task on a source. The future raises only an `EverypageError`."""

    def close(self) -> None: ...


def time_allowed(timeout: float, deadline: float | None) -> float:
    if deadline and (timeout := min(timeout, deadline - time.time())) <= 0:
        raise Crash("timeout", "the time was up")
    return timeout


class LocalPool:
    """Starts a worker only when all the others are busy, so one page costs one process."""

    def __init__(self, size: int | None) -> None:
        self.size = size or cores()
        self._threads = ThreadPoolExecutor(self.size)
        self._lock = threading.Lock()
        self._busy: set[Worker] = set()
        self._closed = False

    def submit[Result](
        self, task: Task[Result], source: Source, timeout: float, deadline: float | None = None
    ) -> Future[Result]:
        with self._lock:
            self._check_open()
            return self._threads.submit(self._call, task, source, timeout, deadline)

    def _call[Result](
        self, task: Task[Result], source: Source, timeout: float, deadline: float | None
    ) -> Result:
        self._check_open()
        with bench.borrowed(source, self.size) as worker:
            with self._lock:
                self._check_open()
                self._busy.add(worker)
            try:
                return worker.call(task, source, time_allowed(timeout, deadline))
            finally:
                with self._lock:
                    self._busy.remove(worker)
                if self._closed:  # it may have been killed, and not know it yet
                    worker.end()
                self._check_open()

    def _check_open(self) -> None:
        if self._closed:
            raise Stopped("reading was stopped")

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._busy:
                worker.kill()
        self._threads.shutdown()
        with bench.resting() as workers:
            for worker in workers:
                with suppress(EverypageError):
                    if worker.source:
                        worker.call(tasks.let_go, worker.source, LETTING_GO_SECONDS)
                worker.source = None
