"""The files that an agent may read, and the last few that it did."""

import os
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from everypage.export.chunks import chunks
from everypage.mcp.results import Chunk
from everypage.model import limits
from everypage.model.errors import InputError
from everypage.model.options import Options
from everypage.model.records import DocumentRecord, Page
from everypage.notices.models import Notice
from everypage.run.inputs import Input, snapshot
from everypage.run.original import PooledOriginal
from everypage.run.pool import Pool
from everypage.run.progress import Watcher
from everypage.run.session import Session

REMEMBERED = 4  # documents, so that asking for the next part does not read them again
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
            cut = [Chunk(**chunk) for chunk in chunks(self.document, size)]
            self.chunks = {size: cut}
        return cut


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

    def picture(self, path: str, number: int, password: str | None, pool: Pool) -> bytes:
        with snapshot(self.located(path), password or self.options.password) as source:
            return PooledOriginal(pool, source).picture(number).result()

    def _session(self, options: Options, pool: Pool, progress: Progress) -> Session:
        watchers = [*self._standing.watchers, _Reporter(progress)]
        quiet = replace(options, log=None, metrics=None)
        return Session(quiet, watchers, pool, store=self._standing.store)
