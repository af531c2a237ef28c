"""Copies an input, so that the bytes that are hashed, read and kept are the same.

The copy has no name that outlives the process, and the user's file is not held open.
"""

import hashlib
import io
import os
import stat
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from everypage.model import limits
from everypage.model.errors import InputError, UsageError
from everypage.sources.kinds import kind_of
from everypage.sources.source import Source

PART_BYTES = 1 << 20
Readable = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes]
TOO_LARGE = f"the file is over the limit of {limits.FILE_BYTES >> 30} GB; split it"


class Input(NamedTuple):
    content: Readable | tuple[Path, ...]  # several files are read as one package
    name: str


def named(content: Readable) -> Input:
    if isinstance(content, str | os.PathLike):
        return Input(content, os.fspath(content))
    if not isinstance(content, bytes | bytearray | memoryview) and (
        isinstance(content, io.TextIOBase) or not hasattr(content, "read")
    ):
        raise TypeError("give a path, bytes, or a file opened in binary mode")
    name = getattr(content, "name", None)
    return Input(content, name if isinstance(name, str) else "<bytes>")


def together(contents: Sequence[Readable]) -> Input:
    if len(contents) == 1:
        return named(contents[0])
    paths = tuple(Path(each) for each in contents if isinstance(each, str | os.PathLike))
    if not paths or len(paths) < len(contents):
        raise UsageError("name each file of a package by its path, or give a folder or a ZIP")
    from everypage.run.folders import common_folder

    return Input(paths, str(common_folder(paths)))


@contextmanager
def snapshot(
    content: Readable | tuple[Path, ...], password: str | None, name: str = ""
) -> Iterator[Source]:
    with ExitStack() as held:
        try:
            with _opened(content) as stream:
                copy, path = _private_file(held)
                sha256 = _copied(stream, copy, name)
        except OSError as error:
            raise InputError(f"{error.strerror}; check the path and its permissions") from None
        yield Source(path, sha256, password, is_temporary=True)


@contextmanager
def _opened(content: Readable | tuple[Path, ...]) -> Iterator[IO[bytes]]:
    if isinstance(content, bytes | bytearray | memoryview):
        yield io.BytesIO(content)
    elif not isinstance(content, str | os.PathLike | tuple):
        if content.seekable():
            content.seek(0)
        yield content
    elif isinstance(content, tuple) or Path(content).is_dir():
        from everypage.run.folders import pack

        with tempfile.TemporaryFile() as packed:
            pack(content if isinstance(content, tuple) else [Path(content)], packed)
            packed.seek(0)
            yield packed
    else:
        with Path(content).open("rb") as file:
            before = os.fstat(file.fileno())
            if before.st_size > limits.FILE_BYTES:
                raise InputError(TOO_LARGE)
            yield file
            after = os.fstat(file.fileno())
        is_same = (before.st_size, before.st_mtime_ns) == (after.st_size, after.st_mtime_ns)
        if stat.S_ISREG(before.st_mode) and not is_same:
            raise InputError("the file changed while it was being read; read it again")


def _private_file(held: ExitStack) -> tuple[IO[bytes], str]:
    """Return a temporary file, and the path by which workers can open it."""
    with _with_room():
        descriptors = Path(f"/proc/{os.getpid()}/fd")
        # A process that has changed its user hides its descriptors even from its children.
        if sys.platform == "linux" and descriptors.is_dir() and _is_own(descriptors):
            nameless = held.enter_context(tempfile.TemporaryFile(buffering=0))  # noqa: SIM115
            return nameless, f"{descriptors}/{nameless.fileno()}"
        file = tempfile.NamedTemporaryFile(buffering=0, prefix="everypage-")  # noqa: SIM115
        return held.enter_context(file), file.name


def _is_own(path: Path) -> bool:
    return path.stat().st_uid == os.geteuid()


def _copied(stream: IO[bytes], copy: IO[bytes], name: str) -> str:
    digest, part = hashlib.sha256(), stream.read(PART_BYTES)
    while len(part) < PART_BYTES and (more := stream.read(PART_BYTES)):
        part += more
    kind_of(part, name)  # so that a film is refused before it is copied
    while part:
        digest.update(part)
        with _with_room():
            while part:
                part = part[copy.write(part) :]
        if copy.tell() > limits.FILE_BYTES:
            raise InputError(TOO_LARGE)
        part = stream.read(PART_BYTES)
    return digest.hexdigest()


@contextmanager
def _with_room() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"it cannot be copied to the temporary folder: {error.strerror}; "
            "free some space, or name another folder in TMPDIR"
        ) from None
