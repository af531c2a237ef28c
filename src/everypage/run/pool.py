"""Spreads calls over worker processes on this machine."""

import os
import sys
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Protocol

from everypage.run.processes import Worker, bench
from everypage.run.worker import Crash


class Pool(Protocol):
    size: int

    def submit(
        self,
        function: str,
        source: Any,
        *arguments: Any,
        timeout: float,
        deadline: float | None = None,
    ) -> Future[Any]:
        """Run `module:name` on a source. The future gives its result, or its error as a value."""

    def close(self) -> None: ...


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class LocalPool:
    """Starts a worker only when all the others are busy, so one page costs one process."""

    def __init__(self, size: int | None) -> None:
        self.size = size or cores()
        self._threads = ThreadPoolExecutor(self.size)
        self._lock = threading.Lock()
        self._free: list[Worker] = []
        self._busy: set[Worker] = set()
        self._closed = False

    def submit(
        self,
        function: str,
        source: Any,
        *arguments: Any,
        timeout: float,
        deadline: float | None = None,
    ) -> Future[Any]:
        return self._threads.submit(self._call, function, (source, *arguments), timeout, deadline)

    def _call(
        self, function: str, arguments: tuple[Any, ...], timeout: float, deadline: float | None
    ) -> Any:
        if deadline and (timeout := min(timeout, deadline - time.time())) <= 0:
            return Crash("timeout", "the time was up")
        with self._lock:
            if self._closed:
                return Crash("crashed", "reading was stopped")
            worker = self._free.pop() if self._free else bench.take()
            self._busy.add(worker)
        result = worker.call(function, arguments, timeout)
        if isinstance(result, Crash):
            worker.end()  # its libraries may be left in any state
        with self._lock:
            self._busy.remove(worker)
            self._free += [worker] if worker.is_alive else []
        return result

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._busy:
                worker.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._free:
            worker.call("everypage.sources.files:close_all", (), 10)
        bench.keep(self._free)
        self._free = []
