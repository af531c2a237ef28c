"""Lists a file's pages with those of the files in it, and keeps the last ones open."""

import io
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from everypage.model import limits
from everypage.model.errors import InputError
from everypage.model.wording import printable
from everypage.sources.opening import as_damage, open_file
from everypage.sources.sheet import OpenFile, PageError, Sheet
from everypage.sources.source import Contents, Member, Place, Source

if TYPE_CHECKING:
    from everypage.sources.markup.leaves import Leaf

_open: dict[tuple[Source, tuple[int, ...]], OpenFile] = {}
_held: dict[tuple[Source, tuple[int, ...]], list[Member]] = {}  # the members of those


class PastLimit(InputError):
    """The whole file is refused, and not only the member at which that showed."""


def contents(source: Source) -> Contents:
    (listing := _Listing(source)).add((), None)
    if not listing.found.places:
        raise InputError("there are no files in it; name one that has some")
    return listing.found


@contextmanager
def sheet_at(source: Source, place: Place) -> Iterator[Sheet | Leaf]:
    if place.fault:
        raise PageError("attachment", f"The file {place.attachment} was not read: {place.fault}.")
    with closing(opened(source, place.member).sheet(place.page_index)) as sheet:
        yield sheet


def opened(source: Source, member: tuple[int, ...]) -> OpenFile:
    if (source, member) not in _open:
        for key in [k for k in _open if k[0] != source or k[1] != member[: len(k[1])]]:
            _held.pop(key, None)
            _open.pop(key).close()
        if member:
            name, data = _unpacked(_members(source, member[:-1])[member[-1]])
            _open[source, member] = open_file(lambda: io.BytesIO(data), name, source.password)
        else:
            _open[source, member] = open_file(source.open, "", source.password)
    return _open[source, member]


def close_all() -> None:
    _held.clear()
    while _open:
        _open.popitem()[1].close()


def _members(source: Source, member: tuple[int, ...]) -> list[Member]:
    if (source, member) not in _held:
        _held[source, member] = opened(source, member).members()
    return _held[source, member]


def _unpacked(member: Member) -> tuple[str, bytes]:
    if member.size > limits.UPLOAD_BYTES:
        raise InputError(
            f"it is over the limit of {limits.UPLOAD_BYTES >> 20} MB; save it and read it alone"
        )
    with as_damage():
        return member.name, member.read()


class _Listing:
    def __init__(self, source: Source) -> None:
        self._source, self.found = source, Contents()
        self._count = self._size = 0
        self._names = Counter[str]()

    def add(self, member: tuple[int, ...], name: str | None) -> None:
        file, found, before = opened(self._source, member), self.found, len(self.found.places)
        members = _members(self._source, member)
        self._check(before + file.page_count(), members)
        found.places += [
            Place(before + 1 + at, at, member, name) for at in range(file.page_count())
        ]
        found.secret = found.secret or getattr(file, "secret", None)
        if not member and hasattr(file, "metadata"):
            found.metadata = file.metadata
        if hasattr(file, "bookmarks"):
            found.bookmarks += [mark._replace(page=before + mark.page) for mark in file.bookmarks()]
        for position, each in enumerate(members):
            inner, inner_name = (
                (*member, position),
                self._unique(f"{name}/{each.name}" if name else each.name),
            )
            try:
                if len(inner) > limits.ATTACHMENT_DEPTH:
                    raise InputError(
                        f"it lies over {limits.ATTACHMENT_DEPTH} files deep; save it and read it"
                        " alone"
                    )
                self.add(inner, inner_name)
            except PastLimit:
                raise
            except InputError as error:
                found.places.append(Place(len(found.places) + 1, 0, inner, inner_name, str(error)))

    def _check(self, pages: int, members: list[Member]) -> None:
        self._count += len(members)
        self._size += sum(min(each.size, limits.UPLOAD_BYTES) for each in members)
        if pages > limits.PAGES:
            raise PastLimit(f"the file has more than the limit of {limits.PAGES:,} pages; split it")
        if self._count > limits.ATTACHMENTS:
            raise PastLimit(
                f"it holds more than the limit of {limits.ATTACHMENTS:,} files; split it"
            )
        if self._size > limits.UNPACKED_BYTES:
            raise PastLimit(
                f"it unpacks to more than the limit of {limits.UNPACKED_BYTES >> 30} GB; split it"
            )

    def _unique(self, name: str) -> str:
        """Pages belong to one file as long as their names agree."""
        self._names[name := printable(name)] += 1
        return name if self._names[name] == 1 else self._unique(f"{name} ({self._names[name]})")
