"""Worker processes that can be killed one at a time.

They are plain subprocesses. `multiprocessing` either forks, which is unsafe beside threads, or
imports the caller's script again, which breaks scripts that have no main guard.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, Protocol

from everypage.run.worker import Crash

IDLE_SECONDS = 60  # for which a worker waits, with its networks loaded, for a program's next call
START = "import sys; sys.path[:] = sys.argv[1:]; from everypage.run.worker import serve; serve()"
SURROUNDINGS = {
    "ORT_DISABLE_TELEMETRY": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
}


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


class Worker:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-c", START, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | SURROUNDINGS,
            start_new_session=True,  # so that it can be ended together with a Tesseract it started
        )
        self.environment = dict(os.environ)

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def call(self, function: str, arguments: tuple[Any, ...], timeout: float) -> Any:
        assert self._process.stdin and self._process.stdout
        started = time.monotonic()
        try:
            pickle.dump((function, arguments, timeout), self._process.stdin)
            self._process.stdin.flush()
            return pickle.load(self._process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            self.end()
        if time.monotonic() - started >= timeout:
            return Crash("timeout", f"reading it took more than {timeout:.3g} s")
        return Crash("crashed", "the process that was reading it ended, perhaps for lack of memory")

    def kill(self) -> None:
        with suppress(OSError):
            if sys.platform == "win32":
                self._process.kill()
            elif self._process.returncode is None:
                os.killpg(self._process.pid, signal.SIGKILL)

    def end(self) -> None:
        self.kill()
        with suppress(OSError), self._process:  # closes its pipes and waits
            pass


class _Bench:
    """Workers that no pool is using."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: list[Worker] = []
        self._timer: threading.Timer | None = None

    def take(self) -> Worker:
        with self._lock:
            while self._waiting:
                worker = self._waiting.pop()
                if worker.is_alive and worker.environment == dict(os.environ):
                    return worker
                worker.end()
        return Worker()

    def keep(self, workers: list[Worker]) -> None:
        with self._lock:
            self._waiting += workers
            if self._timer:
                self._timer.cancel()
            self._timer = threading.Timer(IDLE_SECONDS, self.dismiss)
            self._timer.daemon = True
            self._timer.start()

    def dismiss(self) -> None:
        with self._lock:
            while self._waiting:
                self._waiting.pop().end()


_bench = _Bench()
atexit.register(_bench.dismiss)
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_bench.__init__)  # type: ignore[misc]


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
            worker = self._free.pop() if self._free else _bench.take()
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
        _bench.keep(self._free)
        self._free = []
