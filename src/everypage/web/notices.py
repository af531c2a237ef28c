"""Keeps the last few notices worked out, and the queue's field tasks up to date."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from everypage.model.errors import EverypageError
from everypage.notices.models import Notice
from everypage.review import current, fields
from everypage.review.database import NotFound
from everypage.review.store import Store
from everypage.review.tasks import has_field_tasks

KEPT = 8  # notices; a reviewer works on one or two, and a large one takes a few megabytes
TELLING_FIELDS = {"application_due", "opportunity_number"}  # a receipt or a letter has neither


class Notices:
    def __init__(self, store: Store) -> None:
        self._store, self._lock = store, threading.Lock()
        self._kept: dict[int, tuple[int, fields.AsRead]] = {}  # with the pages' newest revision
        self._background, self._stale = ThreadPoolExecutor(1), set[int]()

    def as_read(self, document: int) -> fields.AsRead:
        with self._lock:
            with self._store.reading() as db:
                db.check_open(document)
                query = "SELECT max(revision) FROM pages WHERE document = ?"
                revision = db.execute(query, (document,)).fetchone()[0]
                if (kept := self._kept.get(document)) and kept[0] == revision:
                    return kept[1]
                record = current.current_document(db, document)
                profile = current.profile_of(db, document)
            self._kept.pop(document, None)
            if len(self._kept) >= KEPT:
                del self._kept[next(iter(self._kept))]
            self._kept[document] = (revision, read := fields.as_read(record, profile))
        return read

    def reviewed(self, document: int) -> Notice:
        read = self.as_read(document)
        with self._store.writing() as db:
            return fields.with_tasks_updated(db, document, read)

    def find_fields(self, document: int) -> None:
        """Open field tasks for a new document, if it looks like a notice."""
        if TELLING_FIELDS & self.as_read(document).notice.fields.keys():
            self.reviewed(document)

    def page_settled(self, document: int) -> None:
        """A field's doubts depend on its page's. The reviewer does not wait for this."""
        with self._store.reading() as db:
            if document in self._stale or not has_field_tasks(db, document):
                return
        self._stale.add(document)
        self._background.submit(self._refresh, document)

    def _refresh(self, document: int) -> None:
        self._stale.discard(document)
        with suppress(EverypageError, NotFound):  # the notice's own screen will say what is wrong
            self.reviewed(document)

    def forget(self, document: int) -> None:
        with self._lock:
            self._kept.pop(document, None)

    def close(self) -> None:
        self._background.shutdown(wait=False, cancel_futures=True)
