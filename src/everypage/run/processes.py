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
from contextlib import suppress
from typing import Any

from everypage.run.worker import Crash

IDLE_SECONDS = 60  # for which a worker waits, with its networks loaded, for a program's next call
START = "import sys; sys.path[:] = sys.argv[1:]; from everypage.run.worker import serve; serve()"
HUGE_PAGES = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}  # far fewer faults on a first page
SURROUNDINGS = {
    "ORT_DISABLE_TELEMETRY": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
}


class Worker:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-c", START, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=HUGE_PAGES | os.environ | SURROUNDINGS,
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


bench = _Bench()
atexit.register(bench.dismiss)
if sys.platform != "win32":
    os.register_at_fork(after_in_child=bench.__init__)  # type: ignore[misc]
