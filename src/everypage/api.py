"""The door for Python programs: `read`, and the document that it gives."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, fields
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from everypage.disk.guard import Guard
from everypage.export.formats import DEFAULT_CHUNK, FORMATS, Settings, format_for
from everypage.export.pictures import picture_keeper
from everypage.export.writers import pieces, render
from everypage.model.errors import InputError, UsageError
from everypage.model.options import checked_options
from everypage.model.records import DocumentRecord, Page
from everypage.run.inputs import Readable, named, snapshot, together
from everypage.run.original import PooledOriginal
from everypage.run.pool import LocalPool
from everypage.run.session import Session

if TYPE_CHECKING:
    from everypage.notices.models import Notice


@dataclass(slots=True)
class Document(DocumentRecord):
    """A file's pages, each with its verdict."""

    @property
    def title(self) -> str | None:
        """The one that the file states, or else its first heading."""
        return self.metadata.title or next((section.title for section in self.sections), None)

    @property
    def author(self) -> str | None:
        return self.metadata.author

    @property
    def created(self) -> datetime | None:
        return datetime.fromisoformat(said) if (said := self.metadata.created) else None

    @property
    def modified(self) -> datetime | None:
        return datetime.fromisoformat(said) if (said := self.metadata.modified) else None

    def to_markdown(self, page_markers: bool = True) -> str:
        return render(self, "md", Settings(page_markers=page_markers)).decode()

    def to_text(self) -> str:
        return render(self, "text").decode()

    def to_json(self) -> str:
        return render(self, "json").decode()

    def chunks(
        self, size: int = DEFAULT_CHUNK, overlap: int = 0, length: Callable[[str], int] = len
    ) -> list[dict[str, Any]]:
        """Return pieces of at most `size`, with their pages, boxes, section and status.

        `size` and `overlap` are in characters, or in whatever `length` counts, such as tokens.
        """
        from everypage.export.chunks import chunks

        return list(chunks(self, size, overlap, length))

    def save(
        self,
        path: str | os.PathLike[str],
        format: str | None = None,
        *,
        original: Readable | None = None,
        password: str | None = None,
        overwrite: bool = False,
        chunk: int = DEFAULT_CHUNK,
        decrypt: bool = False,
        break_signature: bool = False,
        pictures: str | os.PathLike[str] | None = None,
    ) -> None:
        """Write the document in the format given, or else the one that the name asks for."""
        target, format = Path(path), format or format_for(os.fspath(path))
        if not format:
            raise UsageError(
                f"the name {target.name} does not say which format to write; give `format`"
            )
        guard = Guard([self.path, original], overwrite)
        guard.claim(target, "the output")
        keep_picture = picture_keeper(pictures, format, target, guard)
        with ExitStack() as held:
            file = None
            if keep_picture or (format in FORMATS and FORMATS[format].needs_original):
                source = held.enter_context(snapshot(original or self.path, password))
                if source.sha256 != self.sha256:
                    raise InputError(f"{self.path} has changed since it was read; read it again")
                file = PooledOriginal(held.enter_context(closing(LocalPool(None))), source)
            settings = Settings(chunk, decrypt, break_signature, file, keep_picture)
            guard.replace(target, pieces(self, format, settings))


def read(file: Readable, **options: Any) -> Document:
    """Read a document, or a folder as one, from a path, bytes or a binary file.

    The keywords are the command line's options, like `pages="1-3"` or `ocr_lang="deu"`. A page
    that cannot be trusted says so in its `status`; only a file that cannot be opened raises.
    """
    with Session(checked_options(**options), guard=Guard([file])) as session:
        record = session.document(named(file))
    return Document(**{each.name: getattr(record, each.name) for each in fields(record)})


def iter_pages(file: Readable, **options: Any) -> Iterator[Page]:
    """Yield a document's pages in order while later ones are read, and keep none of them.

    It takes what `read` takes. With a store, the pages come when all have been read.
    """
    with Session(checked_options(**options), guard=Guard([file])) as session:
        if session.store:
            yield from session.document(named(file)).pages
            return
        outcome, pages = session.stream(named(file), in_parts=True)
        yield from pages
        if outcome.error:
            raise outcome.error


# Quoted, or `inspect.signature` would fail on a name that is imported late.
def read_notice(file: Readable | list[Readable], *more: Readable, **options: Any) -> "Notice":  # noqa: UP037
    """Read a funding notice or a solicitation: a file, several, a folder or a ZIP.

    It takes the options that `read` takes.
    """
    files = [*(file if isinstance(file, list) else [file]), *more]
    with Session(checked_options(**options), guard=Guard(files)) as session:
        return session.notice(session.document(together(files)))
