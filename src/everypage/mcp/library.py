"""The files that an agent may read, and the last few that it did."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from everypage.api import Reading
from everypage.export import awaited
from everypage.mcp.results import Chunk
from everypage.model.errors import InputError
from everypage.model.options import Options
from everypage.model.records import Document, Page
from everypage.notices.models import Notice
from everypage.run.inputs import Input, on_disk
from everypage.run.pool import LocalPool
from everypage.run.reading import Watcher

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

    document: Document
    chunks: dict[int, list[Chunk]] = field(default_factory=dict)  # by their size
    notice: Notice | None = None

    def chunked(self, size: int) -> list[Chunk]:
        if (chunks := self.chunks.get(size)) is None:
            chunks = [Chunk(**chunk) for chunk in self.document.chunks(size)]
            self.chunks = {size: chunks}
        return chunks


class Library:
    def __init__(self, folders: Sequence[Path], options: Options) -> None:
        self.folders, self.options = [folder.resolve() for folder in folders], options
        self.pool = LocalPool(options.workers)
        self._standing = Reading(
            options, pool=self.pool
        )  # checks the options, and keeps the counts
        self._remembered: dict[object, Remembered] = {}
        self._lock = threading.Lock()

    def located(self, path: str) -> Path:
        for folder in self.folders:
            found = (folder / path).resolve()
            if any(found.is_relative_to(allowed) for allowed in self.folders) and found.is_file():
                return found
        raise InputError(f"{path}: there is no such file under {', '.join(map(str, self.folders))}")

    def read(self, path: str, options: Options, progress: Progress, anew: bool) -> Remembered:
        """With `anew`, a reading that ran out of time is not reused."""
        file = self.located(path)
        key = (file, file.stat().st_size, file.stat().st_mtime_ns, options)
        known = self._remembered.get(key)
        if not known or (anew and any("time-limit" in p.reasons for p in known.document.pages)):
            with self._reading(options, progress) as reading:
                known = Remembered(reading.document(Input(file, path)))
        with self._lock:
            self._remembered.pop(key, None)
            self._remembered = dict([*self._remembered.items(), (key, known)][-REMEMBERED:])
        return known

    def notice(self, known: Remembered, options: Options, anew: bool) -> Notice:
        """With `anew`, fields that a reviewer has settled since are taken in."""
        if anew or not known.notice:
            known.notice = self._reading(options, lambda *_: None).notice(known.document)
        return known.notice

    def picture(self, path: str, number: int, password: str | None) -> bytes:
        with on_disk(self.located(path), password) as source:
            jpeg: bytes = awaited(
                self.pool.submit(
                    "everypage.sources.preview:preview",
                    source,
                    number,
                    timeout=self.options.page_timeout,
                )
            )
        return jpeg

    def _reading(self, options: Options, progress: Progress) -> Reading:
        return Reading(
            replace(options, log=None, metrics=None),
            [*self._standing.watchers, _Reporter(progress)],
            self.pool,
        )
