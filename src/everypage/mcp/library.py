"""The files that an agent may read, and the last few that it did."""

import io
import os
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path

from everypage.export.chunks import chunks
from everypage.mcp.results import RESULT_BYTES, Area, Chunk, File, wire_bytes
from everypage.model import limits
from everypage.model.errors import InputError
from everypage.model.geometry import Box, around
from everypage.model.options import Options
from everypage.model.records import DocumentRecord, Page
from everypage.model.wording import printable
from everypage.notices.models import Notice
from everypage.notices.statements import Statement, statements_of
from everypage.run.inputs import Input, snapshot
from everypage.run.original import PooledOriginal
from everypage.run.pool import Pool
from everypage.run.progress import Watcher
from everypage.run.session import Session

ZOOM_QUALITY = 85
REMEMBERED = 4  # documents, so that asking for the next part does not read them again
CHUNK_BYTES = RESULT_BYTES * 2 // 3  # on the wire, which leaves room for all else
Progress = Callable[[int, int], None]


class _Reporter(Watcher):
    def __init__(self, progress: Progress) -> None:
        self._progress, self._read, self._total = progress, 0, 0

    def started(self, name: str, pages: int) -> None:
        self._total = pages

    def page_read(self, name: str, page: Page) -> None:
        self._read += 1
        self._progress(self._read, self._total)


@dataclass
class Remembered:
    """A reading, with what was made of it for an earlier part of the same answer."""

    document: DocumentRecord
    chunks: dict[int, list[Chunk]] = field(default_factory=dict)  # by their size
    notice: Notice | None = None

    def chunked(self, size: int) -> list[Chunk]:
        if (cut := self.chunks.get(size)) is None:
            self.chunks = {size: (cut := chunks_of(self.document, size))}
        return cut

    @cached_property
    def statements(self) -> list[Statement]:
        return statements_of(self.document)


def chunks_of(document: DocumentRecord, size: int) -> list[Chunk]:
    def length(text: str) -> int:
        return max(len(text), wire_bytes(text) * size // CHUNK_BYTES)

    found = []
    for chunk in chunks(document, size, length=length):
        pages = groupby(sorted(chunk["boxes"], key=itemgetter("page")), itemgetter("page"))
        boxes = [Area(page=n, box=around(Box(*b["box"]) for b in own)) for n, own in pages]
        found.append(Chunk.model_validate(chunk | {"boxes": boxes}))
    return found


class Library:
    def __init__(self, folders: Sequence[Path], options: Options) -> None:
        self.folders, self.options = [folder.resolve() for folder in folders], options
        self._as_named = [*self.folders, *(folder.absolute() for folder in folders)]
        self._standing = Session(options)  # checks the options, and keeps the counts and the store
        self._remembered: dict[object, Remembered] = {}
        self._lock = threading.Lock()

    def located(self, path: str) -> Path:
        for folder in self.folders:
            # The name is checked first: on Windows, resolving one can contact another machine.
            named = Path(os.path.normpath(folder / path))
            if "\0" not in path and any(map(named.is_relative_to, self._as_named)):
                found = Path(os.path.realpath(named))
                if any(map(found.is_relative_to, self.folders)) and (
                    found.is_file() or found.is_dir()
                ):
                    return found
        raise InputError(
            f"{path}: there is no such file or folder under {', '.join(map(str, self.folders))}"
        )

    def listing(self, path: str | None) -> list[File]:
        """Return what a folder holds, or else the served folders do."""
        folders = [self.located(path)] if path else self.folders
        if not all(folder.is_dir() for folder in folders):
            raise InputError(f"{path} is no folder")
        found = []
        for child in (each for folder in folders for each in sorted(folder.iterdir())):
            with suppress(InputError, OSError):  # a link that leads outside, or nowhere
                real = self.located(str(child))
                is_alone = len(self.folders) == 1
                name = (child.relative_to(self.folders[0]) if is_alone else child).as_posix()
                if real.is_dir():
                    found.append(
                        File(path=printable(name), files=len(list(real.iterdir())), bytes=None)
                    )
                else:
                    found.append(File(path=printable(name), files=None, bytes=real.stat().st_size))
        return found

    def read(
        self, path: str, options: Options, pool: Pool, progress: Progress, anew: bool
    ) -> Remembered:
        """With `anew`, a reading that ran out of time is not reused."""
        file = self.located(path)
        facts = [each.lstat() for each in (file, *islice(file.rglob("*"), 2 * limits.ATTACHMENTS))]
        key = (file, *((each.st_size, each.st_mtime_ns) for each in facts), options)
        known = self._remembered.get(key)
        if not known or (anew and any("time-limit" in p.reasons for p in known.document.pages)):
            with self._session(options, pool, progress) as session:
                known = Remembered(session.document(Input(file, path)))
        with self._lock:
            self._remembered.pop(key, None)
            self._remembered = dict([*self._remembered.items(), (key, known)][-REMEMBERED:])
        return known

    def notice(self, known: Remembered, options: Options, pool: Pool, anew: bool) -> Notice:
        """With `anew`, fields that a reviewer has settled since are taken in."""
        if anew or not known.notice:
            known.notice = self._session(options, pool, lambda *_: None).notice(known.document)
        return known.notice

    def picture(
        self, path: str, number: int, part: Box | None, password: str | None, pool: Pool
    ) -> bytes:
        with snapshot(self.located(path), password or self.options.password) as source:
            data = PooledOriginal(pool, source).picture(number, part).result()
        if part:  # a scan's PNG is larger than some clients take
            from PIL import Image

            Image.open(io.BytesIO(data)).save(smaller := io.BytesIO(), "JPEG", quality=ZOOM_QUALITY)
            return smaller.getvalue()
        return data

    def _session(self, options: Options, pool: Pool, progress: Progress) -> Session:
        watchers = [*self._standing.watchers, _Reporter(progress)]
        quiet = replace(options, log=None, metrics=None)
        return Session(quiet, watchers, pool, store=self._standing.store)
