"""Reads the files that are not done yet, and writes each one's output beside its namesakes."""

import hashlib
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from everypage.disk.ledger import unnumbered
from everypage.export.formats import FORMATS, Settings
from everypage.export.notes import omissions
from everypage.export.writers import pieces
from everypage.model.errors import EverypageError, NotADocument, OutputError, Stopped
from everypage.model.version import VERSION
from everypage.run.batch.folder import IGNORED, Entry
from everypage.run.batch.journal import MANIFEST, Journal, Result
from everypage.run.batch.whole import outcomes
from everypage.run.inputs import Input
from everypage.run.original import PooledOriginal
from everypage.run.progress import Outcome
from everypage.run.session import Session
from everypage.sources.kinds import NEVER_TEXT

MOST_WRITERS, MOST_UNWRITTEN = 8, 16  # threads; and files, which bounds the documents in memory


class Mirror:
    """In a drop folder a name may be used again for another document, so no result is replaced."""

    def __init__(
        self,
        session: Session,
        folder: Path,
        output: Path,
        format: str,
        settings: Settings,
        is_drop_folder: bool,
    ) -> None:
        self._session, self._folder = session, folder
        self._format, self._settings = format, settings
        shaping = replace(session.options, workers=None, log=None, metrics=None)
        recipe = repr((VERSION, shaping, session.profile, session.engine, format, settings))
        self.journal = Journal(output, hashlib.sha256(recipe.encode()).hexdigest()[:16])
        self._is_drop_folder = is_drop_folder or self.journal.has_been_watched

    def read(self, entries: list[Entry]) -> Iterator[Result]:
        """Yield each entry's result once its output and its journal line are written."""
        for entry in (each for each in entries if each.skipped or each.failed):
            status = "failed" if entry.failed else "skipped"
            result = _without_output(entry.name, status, entry.failed or entry.skipped)
            yield self._noted(entry, result)
        files = {entry.name: entry for entry in entries if not (entry.skipped or entry.failed)}
        inputs = [Input(self._folder / name, name) for name in files]
        writing: deque[tuple[Entry, Future[Result]]] = deque()
        writers = ThreadPoolExecutor(min(MOST_WRITERS, self._session.pool.size))
        try:
            for outcome in outcomes(self._session, inputs, self._format, self._settings):
                entry, held = files[outcome.name], outcome.cleanup.pop_all()
                writing.append((entry, writers.submit(self._written, outcome, held)))
                while writing and (writing[0][1].done() or len(writing) > MOST_UNWRITTEN):
                    yield self._noted(writing[0][0], writing.popleft()[1].result())
            yield from (self._noted(entry, result.result()) for entry, result in writing)
        finally:
            writers.shutdown(wait=False, cancel_futures=True)

    def _noted(self, entry: Entry, result: Result) -> Result:
        self.journal.add(entry, result, keeping=self._is_drop_folder)
        return result

    def _written(self, outcome: Outcome, held: ExitStack) -> Result:
        name, document = outcome.name, outcome.document
        try:
            with held:
                if not (document and outcome.source):
                    raise outcome.error or OutputError(name)
                original = PooledOriginal(self._session.pool, outcome.source)
                settings = replace(self._settings, file=original)
                made = outcome.output
                content = pieces(document, self._format, settings) if made is None else iter([made])
                wanted = name + FORMATS[self._format].suffixes[0]
                wanted = "_" + wanted if wanted == MANIFEST else wanted
                replacing = self._replaceable(name, document.sha256, wanted)
                output = self.journal.ledger.write(wanted, content, replacing)
        except Stopped:
            raise
        except EverypageError as error:
            is_other = isinstance(error, NotADocument) and not name.lower().endswith(NEVER_TEXT)
            return _without_output(
                name, "skipped" if is_other else "failed", str(error).removeprefix(f"{name}: ")
            )
        return {
            "path": name,
            "status": document.status,
            "output": output,
            "sha256": document.sha256,
            "pages": len(document.pages),
            "review": [page.number for page in document.pages if page.status == "review"],
            "unread": [page.number for page in document.pages if page.status == "unread"],
            "reasons": sorted({reason for page in document.pages for reason in page.reasons}),
            "attachments": document.attachments,
            "omissions": omissions(document),
        }

    def _replaceable(self, name: str, sha256: str, wanted: str) -> str | None:
        good = self.journal.last_good(name)
        is_like_it = good and unnumbered(good["output"]) == wanted
        if not self._is_drop_folder:
            return good["output"] if good and is_like_it else wanted
        return good["output"] if good and is_like_it and good["sha256"] == sha256 else None


def _without_output(name: str, status: str, error: str) -> Result:
    return {"path": name, "status": status, "error": error}


def is_left_out(result: Result) -> bool:
    return bool(result["status"] == "skipped" and result["error"] != IGNORED)
