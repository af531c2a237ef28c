"""What to open and what is in it, as records that cross between processes."""

import io
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import BinaryIO, NamedTuple

from everypage.model.errors import InputError
from everypage.model.records import Metadata

# On Windows, a file that deletes itself can only be opened by those who agree to that.
SELF_DELETING = getattr(os, "O_TEMPORARY", 0)


@dataclass(frozen=True, slots=True)
class Source:
    """A file that does not change: a run's own copy of its input, or the store's."""

    path: str
    sha256: str
    password: str | None = field(default=None, repr=False)
    is_temporary: bool = False
    data: bytes | None = field(default=None, repr=False, compare=False)  # where no disk is shared

    def open(self) -> BinaryIO:
        if self.data is not None:
            return io.BytesIO(self.data)
        more = SELF_DELETING if self.is_temporary else 0
        try:
            return open(self.path, "rb", opener=lambda name, flags: os.open(name, flags | more))
        except OSError as error:
            raise InputError(f"its copy cannot be opened: {error.strerror}") from None

    def read(self) -> bytes:
        with self.open() as file:
            return file.read()


class Place(NamedTuple):
    """A page: in which embedded file (by position, outermost first), and which page of that."""

    number: int
    page_index: int
    member: tuple[int, ...] = ()
    attachment: str | None = None
    fault: str = ""  # why the embedded file could not be opened


class Member(NamedTuple):
    """A file within a file."""

    name: str
    read: Callable[[], bytes]
    size: int  # unpacked, as its container states it


class Bookmark(NamedTuple):
    title: str
    level: int
    page: int


@dataclass(slots=True)
class Contents:
    places: list[Place] = field(default_factory=list)
    bookmarks: list[Bookmark] = field(default_factory=list)
    metadata: Metadata = field(default_factory=Metadata)
    secret: bytes | None = field(default=None, repr=False)  # that only the password gives
