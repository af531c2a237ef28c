"""Puts files in place whole or not at all. Whether one may be replaced is for the caller to say."""

import hashlib
import os
import secrets
import shutil
import stat
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import IO

from everypage.model.errors import OutputError

PARTIAL = ".everypage-partial"
IN_MEMORY_BYTES = 16 << 20
BUSY_WAITS = (0.05, 0.1, 0.2, 0.4)  # seconds; a virus scanner holds a new file about this long


class Busy(OutputError):
    """A file cannot be replaced. On Windows, that is so while another program has it open."""


class Draft:
    """An output that is complete and has no name yet, so that a kill leaves nothing behind."""

    def __init__(self, file: IO[bytes], sha256: str) -> None:
        self._file, self.sha256 = file, sha256

    def put_at(self, path: Path, mode: int = 0o666) -> None:
        self._file.seek(0)
        put(self._file, path, mode)


@contextmanager
def drafted(pieces: Iterable[bytes]) -> Iterator[Draft]:
    digest = hashlib.sha256()
    with tempfile.SpooledTemporaryFile(IN_MEMORY_BYTES) as file:
        for piece in pieces:
            digest.update(piece)
            with failing_clearly(Path(tempfile.gettempdir())):
                file.write(piece)
        yield Draft(file, digest.hexdigest())


def put(content: IO[bytes], path: Path, mode: int = 0o666) -> None:
    """Write a file that takes `path`'s place and its permissions."""
    with failing_clearly(path):
        facts = facts_of(path)
        if facts and not stat.S_ISREG(facts.st_mode):  # a pipe or a device cannot be replaced
            with path.open("wb") as device:
                return shutil.copyfileobj(content, device)
        target, mode = path.resolve(), stat.S_IMODE(facts.st_mode) if facts else mode
        partial = target.with_name(f".{secrets.token_hex(4)}{PARTIAL}")
        try:
            with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                shutil.copyfileobj(content, file)
                file.flush()
                os.fsync(file.fileno())
            _rename(partial, target)
        finally:
            partial.unlink(missing_ok=True)


def _rename(partial: Path, target: Path) -> None:
    for seconds in BUSY_WAITS:
        try:
            partial.replace(target)
            return
        except PermissionError:
            time.sleep(seconds)
    raise Busy(f"cannot replace {target}: it is open in another program, or protected")


def append(path: Path, line: str) -> None:
    with failing_clearly(path), path.open("ab") as file:
        file.write(line.encode())


def facts_of(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except FileNotFoundError:
        return None


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def numbered(path: Path, word: str = "") -> Iterator[Path]:
    """Yield `a (2).md`, `a (3).md` and so on, where no such file exists."""
    for number in count(1 if word else 2):
        other = path.with_stem(f"{path.stem} ({word}{number})")
        if not os.path.lexists(other):
            yield other


@contextmanager
def failing_clearly(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(
            f"cannot write {path}: {error.strerror}; check the folder and the free space"
        ) from None
