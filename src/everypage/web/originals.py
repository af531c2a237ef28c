"""What the app needs of stored files: their passwords, pictures and searchable copies."""

from collections.abc import Iterable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from hashlib import sha256

from everypage.model.errors import PasswordError, UsageError
from everypage.model.geometry import Box
from everypage.model.records import DocumentRecord, Page
from everypage.review import scans
from everypage.review.database import NotFound
from everypage.review.intake import keep_pictures
from everypage.review.store import Store
from everypage.run import tasks
from everypage.run.original import EXPORT_SECONDS, PooledOriginal
from everypage.run.pool import LocalPool
from everypage.run.reading import OPENING_SECONDS
from everypage.sources.kinds import HEAD_BYTES, kind_of
from everypage.sources.source import Source
from everypage.web import splice


class Originals:
    def __init__(self, store: Store, password: str | None) -> None:
        self._store, self._password = store, password
        self._pool = LocalPool(1)  # of its own, so that a picture never waits behind a file
        self._plain: set[int] = set()  # documents that turned out to need no password

    def unlock(self, document: int, password: str | None) -> None:
        """Open a stored document until the server stops. A wrong password raises."""
        if password:
            self._unlock(document, password)
        elif self._password:
            with suppress(PasswordError):
                self._unlock(document, self._password)

    def _unlock(self, document: int, password: str) -> None:
        source = self._store.original_of(document)
        if source.password or document in self._plain:
            return
        source = replace(source, password=password)
        contents = self._pool.submit(tasks.list_pages, source, OPENING_SECONDS).result()
        if contents.secret:
            self._store.unlock(source, contents.secret)
        elif not any(place.fault for place in contents.places):
            self._plain.add(document)

    def picture(self, document: int, number: int) -> bytes:
        with self._store.reading() as db:
            if jpeg := scans.stored_picture(db, document, number):
                return jpeg
        keep_pictures(self._store, document, [number], self.of(document))
        with self._store.reading() as db:
            if jpeg := scans.stored_picture(db, document, number):
                return jpeg
        # Drawing it again raises the reason, which may be a missing password.
        if isinstance(error := self.of(document).picture(number).exception(), PasswordError):
            raise error
        raise NotFound("this page has no picture")

    def of(self, document: int) -> PooledOriginal:
        return PooledOriginal(self._pool, self._store.original_of(document))

    def can_be_searchable(self, document: int, attached: Iterable[int]) -> bool:
        """`attached` numbers the pages that come from files inside the document."""
        with self._store.original_of(document).open() as file:
            kind = kind_of(file.read(HEAD_BYTES))
        with self._store.reading() as db:
            rescanned = scans.rescanned_pages(db, document)
        return kind in ("pdf", "image") and rescanned.isdisjoint(attached)

    def with_scans(self, document: int, record: DocumentRecord) -> Rescanned:
        original, better = self.of(document), {}
        with self._store.reading() as db:
            for number in scans.rescanned_pages(db, document):
                data, page = scans.scan_file(db, document, number)
                source = Source("", sha256(data).hexdigest(), original.source.password, data=data)
                better[number] = (PooledOriginal(self._pool, source), page)
        return Rescanned(original, better, {page.number: page for page in record.pages})

    def let_go(self) -> None:
        """Make idle workers close their files, so that those can leave the disk."""
        LocalPool(1).close()

    def close(self) -> None:
        self._pool.close()


@dataclass(frozen=True)
class Rescanned:
    """An original in which better scans stand in for some pages."""

    original: PooledOriginal
    better: dict[int, tuple[PooledOriginal, int]]  # by page: the scan, and its page that counts
    pages: dict[int, Page]

    def picture(self, number: int, part: Box | None = None) -> Future[bytes]:
        file, page = self.better.get(number, (self.original, number))
        return file.picture(page, part)

    def searchable(self, pages: list[Page], decrypt: bool, break_signature: bool) -> bytes:
        if any(self.pages[number].attachment for number in self.better):
            raise UsageError(
                "a page of an attached file was scanned again, so there is no searchable PDF; "
                "download another format"
            )
        own = [page for page in pages if page.number not in self.better]
        whole = self.original.searchable(own, decrypt, break_signature)
        if not self.better:
            return whole
        parts = {
            number: (file.searchable([replace(self.pages[number], number=page)], True, True), page)
            for number, (file, page) in self.better.items()
        }
        task = partial(splice.with_pages_replaced, whole, parts, break_signature)
        return self.original.pool.submit(task, self.original.source, EXPORT_SECONDS).result()
