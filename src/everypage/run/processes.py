"""A worker process that can be killed by itself.

It is a plain subprocess. `multiprocessing` either forks, which is unsafe beside threads, or
imports the caller's script again, which breaks scripts that have no main guard.
"""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import cast

from everypage.model.errors import Crash, EverypageError
from everypage.run import worker
from everypage.run.worker import Task
from everypage.sources.source import Source

HUGE_PAGES = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}  # far fewer faults on a first page
SURROUNDINGS = {"ORT_DISABLE_TELEMETRY": "1", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
LAST_WORDS_BYTES = 300
EXIT_SECONDS = 2  # for a worker that has closed its pipe to end


class Worker:
    def __init__(self) -> None:
        self.environment = dict(os.environ)
        self.source: Source | None = None  # that it has open
        self._complaints = tempfile.TemporaryFile()  # noqa: SIM115
        modules = {"PYTHONPATH": os.pathsep.join(str(Path(each).absolute()) for each in sys.path)}
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", worker.__name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._complaints,
            env=HUGE_PAGES | os.environ | SURROUNDINGS | modules,
            start_new_session=True,  # so that it can be ended together with a Tesseract it started
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # deaf to Ctrl-C
        )

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def call[Result](self, task: Task[Result], source: Source, timeout: float) -> Result:
        assert self._process.stdin and self._process.stdout
        started, self.source = time.monotonic(), source
        earlier = self._complaints.seek(0, os.SEEK_END)
        try:
            pickle.dump((task, source, timeout), self._process.stdin)
            self._process.stdin.flush()
            reply = pickle.load(self._process.stdout)
        except EOFError, OSError, ValueError, pickle.UnpicklingError:
            if time.monotonic() - started >= timeout:
                reply = Crash("timeout", f"reading it took more than {timeout:.3g} s")
            else:
                reply = Crash("crashed", f"the process that was reading it {self._fate(earlier)}")
        if isinstance(reply, Crash):
            self.end()  # its libraries may be left in any state
        if isinstance(reply, EverypageError):
            raise reply
        return cast(Result, reply)

    def _fate(self, earlier: int) -> str:
        """`earlier` is how much it had complained before this task."""
        self._kill_children()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(EXIT_SECONDS)
        status, end = self._process.returncode or 0, self._complaints.seek(0, os.SEEK_END)
        self._complaints.seek(max(earlier if status < 0 else 0, end - LAST_WORDS_BYTES))
        lines = self._complaints.read().decode(errors="replace").strip().splitlines()
        said = f": {lines[-1]}" if lines else ""
        if sys.platform != "win32" and status == -signal.SIGKILL:
            return f"was killed, perhaps for lack of memory{said}"
        return f"ended with {signal.strsignal(-status) if status < 0 else f'status {status}'}{said}"

    def _kill_children(self) -> None:
        """Wait for it to end without collecting it, so that its group's number is still its own."""
        if sys.platform == "linux":
            with suppress(OSError):
                os.waitid(os.P_PID, self._process.pid, os.WEXITED | os.WNOWAIT)
            self.kill()

    def kill(self) -> None:
        with suppress(OSError):
            if sys.platform == "win32":
                self._process.kill()
            elif self._process.returncode is None:
                os.killpg(self._process.pid, signal.SIGKILL)

    def end(self) -> None:
        self.kill()
        self._complaints.close()
        with suppress(OSError), self._process:  # closes its pipes and waits
            pass
