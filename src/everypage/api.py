"""The functions that every door calls: Python, the command line, the web app and MCP."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from everypage import export
from everypage.disk.writing import written_whole
from everypage.model.errors import InputError, UsageError
from everypage.model.options import Options, checked_options
from everypage.model.records import Document
from everypage.run.inputs import Input, Readable, named, on_disk
from everypage.run.pool import LocalPool, Pool
from everypage.run.reading import Outcome, Run, Watcher
from everypage.sources.source import Source

if TYPE_CHECKING:
    from everypage.notices.models import Notice

EXPORT_SECONDS = 3600


def read(file: Readable, **options: Any) -> Document:
    """Read a PDF or an image from a path, bytes or a binary file.

    The keywords are the command line's options, like `pages="1-3"` or `ocr_lang="deu"`. A page
    that cannot be trusted says so in its `status`; only a file that cannot be opened raises.
    """
    with Reading(checked_options(**options)) as reading:
        return reading.document(named(file))


def read_notice(file: Readable, **options: Any) -> "Notice":
    """Read a funding notice's fields and compliance matrix. It takes what `read` takes."""
    with Reading(checked_options(**options)) as reading:
        return reading.notice(reading.document(named(file)))


def save(
    document: Document,
    path: str | os.PathLike[str],
    format: str | None,
    original: Readable | None = None,
    password: str | None = None,
    overwrite: bool = False,
    **settings: Any,
) -> None:
    target, format = Path(path), format or export.format_for(os.fspath(path))
    if not format:
        raise UsageError(
            f"the name {target.name} does not say which format to write; give `format`"
        )
    if not overwrite:
        refuse_overwriting(target, [original or document.path])
    if format not in ("pdf", "html"):
        return write(target, export.pieces(document, format, export.Settings(**settings)))
    with closing(LocalPool(None)) as pool, on_disk(original or document.path, password) as source:
        given = with_original(export.Settings(**settings), pool, source)
        if (
            export.awaited(given.from_original("everypage.sources.files:contents")).sha256
            != document.sha256
        ):
            raise InputError(f"{document.path} has changed since it was read; read it again")
        write(target, export.pieces(document, format, given))


def write(target: Path, pieces: Iterable[bytes]) -> None:
    with written_whole(target) as file:
        file.writelines(pieces)


def refuse_overwriting(target: Path, inputs: Iterable[Readable]) -> None:
    for each in inputs:
        if (
            isinstance(each, str | os.PathLike)
            and target.exists()
            and Path(each).exists()
            and target.samefile(each)
        ):
            raise UsageError(
                f"{target} is the input; name another output, or allow this with --overwrite"
            )


def with_original(settings: export.Settings, pool: Pool, source: Source | None) -> export.Settings:
    def on_original(function: str, *arguments: Any) -> Any:
        return pool.submit(function, source, *arguments, timeout=EXPORT_SECONDS)

    return replace(settings, on_original=on_original)


class Reading(Run):
    """A run, with the log, the metrics and the store that its options ask for."""

    def __init__(
        self, options: Options, watchers: Iterable[Watcher] = (), pool: Pool | None = None
    ) -> None:
        super().__init__(options, watchers, pool)
        self.store = None
        if options.log:
            from everypage.run.events import EventLog

            self.watchers.append(EventLog(options.log))
        if options.metrics:
            from everypage.run.metrics import Metrics

            self.watchers.append(Metrics(options.metrics))
        if options.store:
            from everypage.review.store import Store

            self.store = Store(Path(options.store))

    def read(self, inputs: Iterable[Input]) -> Iterator[Outcome]:
        """Yield each file's outcome. With a store, a document comes with its corrections."""
        for outcome in super().read(inputs):
            if self.store and outcome.document and outcome.source:
                from everypage.review.intake import take_in

                picture_of = partial(
                    self.pool.submit,
                    "everypage.sources.preview:preview",
                    outcome.source,
                    timeout=self.options.page_timeout,
                )
                outcome.document = take_in(
                    self.store, outcome.document, outcome.source, self.profile, picture_of
                )
            yield outcome

    def document(self, given: Input) -> Document:
        (outcome,) = self.read([given])
        if outcome.document is None:
            raise outcome.error or InputError(given.name)
        return outcome.document

    def notice(self, document: Document) -> "Notice":
        from everypage.notices.notice import notice_of

        if not self.store:
            return notice_of(document, self.profile)
        from everypage.review.fields import reviewed_notice

        return reviewed_notice(self.store, document, self.profile)
