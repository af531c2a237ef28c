"""A worker process: answers pickled tasks on standard input until that closes."""

import faulthandler
import gc
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache

from everypage.model import limits
from everypage.model.errors import Crash, EngineError, EverypageError
from everypage.sources.source import Source

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3
type Task[Result] = Callable[[Source], Result]


def answer[Result](task: Task[Result], source: Source, timeout: float) -> Result | EverypageError:
    try:
        with _dying_after(timeout):
            return task(source)
    except EverypageError as error:
        return error
    except MemoryError:
        return Crash("memory-limit", "it needs more memory than a worker may use")
    except ImportError as error:
        cause = " ".join(str(error).split())
        return EngineError(f"a library cannot be loaded ({cause}); install everypage again")
    except Exception as error:
        # Only the error's type: its text could quote the document.
        return Crash("crashed", f"reading it failed with {type(error).__name__}")


@contextmanager
def _dying_after(seconds: float) -> Iterator[None]:
    allow(seconds)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()


def allow(seconds: float) -> None:
    """End the process after so long, from a thread, which works even inside a stuck C call."""
    faulthandler.dump_traceback_later(seconds, exit=True, file=_nowhere())


@cache
def _nowhere() -> int:
    return os.open(os.devnull, os.O_WRONLY)


@cache
def tune() -> None:
    gc.set_threshold(50_000)  # imports and words make many objects and few cycles
    sys.setrecursionlimit(10_000)  # an old web page's unclosed tags nest ever deeper
    if sys.platform == "linux":
        import ctypes

        # glibc otherwise hands each page-sized buffer back to the kernel, and faults it in again.
        if configure := getattr(ctypes.CDLL(None), "mallopt", None):
            configure(M_MMAP_THRESHOLD, 32 << 20)
            configure(M_TRIM_THRESHOLD, 128 << 20)


def serve() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not land among the replies
    if sys.platform == "linux":
        import resource

        ceiling = resource.getrlimit(resource.RLIMIT_DATA)[1]
        most = limits.WORKER_BYTES if ceiling < 0 else min(ceiling, limits.WORKER_BYTES)
        resource.setrlimit(resource.RLIMIT_DATA, (most, ceiling))
    elif sys.platform == "win32":
        from everypage.run.windows import end_children_with_us

        end_children_with_us()
    tune()
    with suppress(ImportError):  # the first task will say what is missing
        import everypage.page.pipeline  # noqa: F401  (while the program that started us loads)
    gc.freeze()
    try:
        while True:
            pickle.dump(answer(*pickle.load(sys.stdin.buffer)), replies)
            replies.flush()
    except EOFError, BrokenPipeError:
        os._exit(0)  # there is nothing to save, and unloading the libraries takes long


if __name__ == "__main__":
    serve()
