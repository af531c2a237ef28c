"""Turns a path, bytes or a stream into a file that workers can open."""

import io
import os
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

from everypage.model import limits
from everypage.model.errors import InputError
from everypage.sources.source import Source

Readable = str | os.PathLike[str] | bytes | bytearray | memoryview | BinaryIO
TOO_LARGE = f"the file is over the limit of {limits.FILE_BYTES >> 30} GB; split it"


class Input(NamedTuple):
    content: Readable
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


@contextmanager
def on_disk(content: Readable, password: str | None) -> Iterator[Source]:
    if isinstance(content, str | os.PathLike):
        path = Path(content)
        try:
            facts = path.stat()
        except OSError as error:
            raise InputError(f"{error.strerror}; check the path") from None
        if stat.S_ISDIR(facts.st_mode):
            raise InputError("it is a folder; read it with `everypage batch`")
        if facts.st_size > limits.FILE_BYTES:
            raise InputError(TOO_LARGE)
        if stat.S_ISREG(facts.st_mode):
            yield Source(str(path.resolve()), (facts.st_size, facts.st_mtime_ns), password)
            return
        with path.open("rb") as pipe, on_disk(pipe, password) as source:
            yield source
        return
    stream = io.BytesIO(content) if isinstance(content, bytes | bytearray | memoryview) else content
    if stream.seekable():
        stream.seek(0)
    with tempfile.TemporaryDirectory(prefix="everypage-", ignore_cleanup_errors=True) as folder:
        with (path := Path(folder) / "input").open("wb") as copy:
            while part := stream.read(1 << 20):
                if copy.write(part) and copy.tell() > limits.FILE_BYTES:
                    raise InputError(TOO_LARGE)
        with on_disk(path, password) as source:
            yield source
