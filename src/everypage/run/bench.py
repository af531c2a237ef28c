"""The workers of this whole program, which its pools borrow in turn, one task at a time."""

import atexit
import os
import sys
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from everypage.run.processes import Worker
from everypage.sources.source import Source

IDLE_SECONDS = 60  # for which a worker waits, with its networks loaded, for a program's next call


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class _Bench:
    def __init__(self) -> None:
        self._change = threading.Condition()
        self._idle: list[Worker] = []
        self._queue: deque[object] = deque()
        self._lent = 0
        self._timer: threading.Timer | None = None

    def warm_up(self) -> None:
        self._idle.append(Worker())

    @contextmanager
    def borrowed(self, source: Source, pool_size: int) -> Iterator[Worker]:
        """Wait until fewer workers are busy than there are cores, or than the pool asked for."""
        most = max(cores(), pool_size)
        with self._change:
            self._queue.append(turn := object())
            self._change.wait_for(lambda: self._queue[0] is turn and self._lent < most)
            self._queue.popleft()
            self._change.notify_all()
            worker = self._idle_worker(source) or Worker()
            self._lent += 1
        try:
            yield worker
        finally:
            with self._change:
                self._lent -= 1
                self._idle.append(worker)
                self._change.notify_all()

    def _idle_worker(self, source: Source) -> Worker | None:
        self._idle.sort(key=lambda worker: worker.source == source)
        while self._idle:
            worker = self._idle.pop()
            if worker.is_alive and worker.environment == dict(os.environ):
                return worker
            worker.end()
        return None

    @contextmanager
    def resting(self) -> Iterator[list[Worker]]:
        """Yield the idle workers, which nobody borrows meanwhile. They end unless needed soon."""
        with self._change:
            yield [worker for worker in self._idle if worker.is_alive]
            if self._timer:
                self._timer.cancel()
            self._timer = threading.Timer(IDLE_SECONDS, self.dismiss)
            self._timer.daemon = True
            self._timer.start()

    def dismiss(self) -> None:
        with self._change:
            while self._idle:
                self._idle.pop().end()


bench = _Bench()
atexit.register(bench.dismiss)
if sys.platform != "win32":
    os.register_at_fork(after_in_child=bench.__init__)  # type: ignore[misc]
