"""What to open and what is in it, as records that cross between processes."""

from dataclasses import dataclass, field
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class Source:
    """A file on disk, or its bytes where there is no shared disk."""

    path: str
    stamp: tuple[int, int]  # size and time of change, to notice a file that is replaced
    password: str | None = field(default=None, repr=False)
    data: bytes | None = field(default=None, repr=False, compare=False)


class Place(NamedTuple):
    """A page: in which embedded file (by position, outermost first), and which page of that."""

    number: int
    page_index: int
    member: tuple[int, ...] = ()
    attachment: str | None = None
    fault: str = ""  # why the embedded file could not be opened


class Bookmark(NamedTuple):
    title: str
    level: int
    page: int


@dataclass(slots=True)
class Contents:
    sha256: str
    places: list[Place] = field(default_factory=list)
    attachments: list[str] = field(default_factory=list)
    bookmarks: list[Bookmark] = field(default_factory=list)
