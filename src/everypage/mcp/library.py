"""The files that an agent may read, and the last few that it did."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from everypage.api import Reading
from everypage.document import Document, Page
from everypage.errors import InputError
from everypage.export import awaited
from everypage.notices.models import Notice
from everypage.options import Options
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


class Library:
    def __init__(self, folders: Sequence[Path], options: Options) -> None:
        self.folders, self.options = [folder.resolve() for folder in folders], options
        self.pool = LocalPool(options.workers)
        self._standing = Reading(
            options, pool=self.pool
        )  # checks the options, and keeps the counts
        self._remembered: dict[object, Document] = {}
        self._lock = threading.Lock()

    def located(self, path: str) -> Path:
        for folder in self.folders:
            found = (folder / path).resolve()
            if any(found.is_relative_to(allowed) for allowed in self.folders) and found.is_file():
                return found
        raise InputError(f"{path}: there is no such file under {', '.join(map(str, self.folders))}")

    def document(self, path: str, options: Options, progress: Progress, anew: bool) -> Document:
        """With `anew`, a reading that ran out of time is not reused."""
        file = self.located(path)
        key = (file, file.stat().st_size, file.stat().st_mtime_ns, options)
        document = self._remembered.get(key)
        if document is None or (
            anew and any("time-limit" in page.reasons for page in document.pages)
        ):
            with self._reading(options, progress) as reading:
                document = reading.document(Input(file, path))
        with self._lock:
            self._remembered.pop(key, None)
            self._remembered = dict([*self._remembered.items(), (key, document)][-REMEMBERED:])
        return document

    def notice(self, document: Document, options: Options) -> Notice:
        return self._reading(options, lambda *_: None).notice(document)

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
