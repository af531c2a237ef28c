"""Reads the files that are not done yet, and writes each one's output beside its namesakes."""

import hashlib
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from everypage.api import Reading, with_original, write
from everypage.disk.writing import PARTIAL
from everypage.export import FORMATS, Settings, pieces
from everypage.model.errors import EverypageError, NotADocument, OutputError
from everypage.model.version import VERSION
from everypage.run.batch.folder import DOCUMENT_SUFFIXES, Entry
from everypage.run.batch.journal import MANIFEST, Journal, Result
from everypage.run.inputs import Input
from everypage.run.reading import Outcome


class Mirror:
    def __init__(
        self, reading: Reading, folder: Path, output: Path, format: str, settings: Settings
    ) -> None:
        self._reading, self._folder, self._output = reading, folder, output
        self._format, self._settings = format, settings
        shaping = replace(reading.options, workers=None, log=None, metrics=None)
        recipe = repr((VERSION, shaping, reading.profile, reading.engine, format, settings))
        self.journal = Journal(output, hashlib.sha256(recipe.encode()).hexdigest()[:16])
        for leftover in output.rglob(f".*{PARTIAL}"):
            leftover.unlink()

    def read(self, entries: list[Entry]) -> Iterator[Result]:
        """Yield each entry's result once its output and its journal line are written."""
        for entry in (each for each in entries if each.skipped or each.failed):
            yield self._noted(
                entry,
                _without_output(
                    entry.name,
                    "failed" if entry.failed else "skipped",
                    entry.failed or entry.skipped,
                ),
            )
        files = [entry for entry in entries if not (entry.skipped or entry.failed)]
        outcomes = self._reading.read(
            Input(self._folder / entry.name, entry.name) for entry in files
        )
        writing: deque[tuple[Entry, Future[Result]]] = deque()
        writers = ThreadPoolExecutor(min(8, self._reading.pool.size))
        try:
            for entry, outcome in zip(files, outcomes, strict=True):
                writing.append((entry, writers.submit(self._written, outcome)))
                while writing and (writing[0][1].done() or len(writing) > 16):
                    yield self._noted(writing[0][0], writing.popleft()[1].result())
            yield from (self._noted(entry, result.result()) for entry, result in writing)
        finally:
            writers.shutdown(wait=False, cancel_futures=True)

    def _noted(self, entry: Entry, result: Result) -> Result:
        self.journal.add(entry, result)
        return result

    def _written(self, outcome: Outcome) -> Result:
        name, document = outcome.name, outcome.document
        output = name + FORMATS[self._format].suffixes[0]
        target = self._output / ("_" + output if output == MANIFEST else output)
        try:
            if not document:
                raise outcome.error or OutputError(name)
            target.parent.mkdir(parents=True, exist_ok=True)
            write(
                target,
                pieces(
                    document,
                    self._format,
                    with_original(self._settings, self._reading.pool, outcome.source),
                ),
            )
        except (EverypageError, OSError) as error:
            if (
                target.parent.is_dir()
                and len(target.name.encode(errors="replace")) < 256
                and target.is_file()
            ):
                target.unlink()  # it is of an earlier version of the file
            is_other = isinstance(error, NotADocument) and not name.lower().endswith(
                DOCUMENT_SUFFIXES
            )
            return _without_output(
                name, "skipped" if is_other else "failed", str(error).removeprefix(f"{name}: ")
            )
        return {
            "path": name,
            "status": document.status,
            "output": target.relative_to(self._output).as_posix(),
            "sha256": document.sha256,
            "pages": len(document.pages),
            "review": [page.number for page in document.pages if page.status == "review"],
            "unread": [page.number for page in document.pages if page.status == "unread"],
            "reasons": sorted({reason for page in document.pages for reason in page.reasons}),
            "attachments": document.attachments,
        }


def _without_output(name: str, status: str, error: str) -> Result:
    return {"path": name, "status": status, "error": error}
