"""The files that wait to be read. They are in the store, so a stopped server loses none."""

import hashlib
import secrets
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal

from everypage.disk.writing import PARTIAL, failing_clearly, put
from everypage.model.wording import printable
from everypage.review.store import Store

PART_BYTES = 1 << 20
REMEMBERED = 1000  # uploads that are done with
ARRIVING = "arriving-"  # starts the name of a file that has no row yet


@dataclass
class Job:
    id: int
    name: str
    state: Literal["waiting", "reading", "done", "failed"]
    pages: int
    read: int
    document: int | None
    error: str | None
    needs_password: bool
    duplicate: bool  # the store already had this very file
    finds_fields: bool


class Uploads:
    def __init__(self, store: Store) -> None:
        self._store = store
        with failing_clearly(store.uploads):
            store.uploads.mkdir(0o700, exist_ok=True)

    def path_of(self, job: int) -> Path:
        return self._store.uploads / str(job)

    def add(self, file: IO[bytes], name: str, finds_fields: bool) -> int:
        file.seek(0)
        digest = hashlib.sha256()
        while part := file.read(PART_BYTES):
            digest.update(part)
        file.seek(0)
        # The copy is made first, since other writers would have to wait for it.
        put(file, arriving := self._store.uploads / (ARRIVING + secrets.token_hex(8)), 0o600)
        try:
            with self._store.writing() as db, failing_clearly(arriving):
                job = db.execute(
                    "INSERT INTO uploads (name, sha256, state, finds_fields, duplicate) VALUES "
                    "(?1, ?2, 'waiting', ?3, EXISTS (SELECT 1 FROM documents WHERE sha256 = ?2))",
                    (printable(name), digest.hexdigest(), finds_fields),
                ).lastrowid
                assert job
                db.execute(
                    "DELETE FROM uploads "
                    "WHERE id <= ? AND state != 'waiting' AND NOT needs_password",
                    (job - REMEMBERED,),
                )
                arriving.replace(self.path_of(job))
        finally:
            arriving.unlink(missing_ok=True)
        return job

    def add_failed(self, name: str, error: str) -> None:
        with self._store.writing() as db:
            db.execute(
                "INSERT INTO uploads (name, state, finds_fields, duplicate, error) "
                "VALUES (?, 'failed', 0, 0, ?)",
                (printable(name), printable(error)),
            )

    def jobs(self, where: str = "1", *values: object) -> list[Job]:
        with self._store.reading() as db:
            rows = db.execute(f"SELECT * FROM uploads WHERE {where} ORDER BY id", values).fetchall()
        return [
            Job(
                *(row[name] for name in ("id", "name", "state", "pages")),
                *(row[name] for name in ("pages", "document", "error")),
                *(bool(row[name]) for name in ("needs_password", "duplicate", "finds_fields")),
            )
            for row in rows
        ]

    def save(self, job: Job) -> None:
        """A file stays while it waits, for its turn or for its password."""
        with self._store.writing() as db:
            db.execute(
                "UPDATE uploads SET state = ?, pages = ?, document = ?, error = ?, "
                "needs_password = ?, duplicate = ? WHERE id = ?",
                (
                    job.state,
                    job.pages,
                    job.document,
                    job.error,
                    job.needs_password,
                    job.duplicate,
                    job.id,
                ),
            )
        if job.state != "waiting" and not job.needs_password:
            self._delete_file(self.path_of(job.id))

    def forget(self, job: int) -> None:
        with self._store.writing() as db:
            db.execute("DELETE FROM uploads WHERE id = ?", (job,))
        self._delete_file(self.path_of(job))

    def sweep(self) -> None:
        """Delete the files that a kill left without a row."""
        wanted = {str(job.id) for job in self.jobs("state = 'waiting' OR needs_password")}
        for path in self._store.uploads.iterdir():
            is_ours = path.name.isdecimal() or path.name.startswith(ARRIVING)
            if (is_ours or path.name.endswith(PARTIAL)) and path.name not in wanted:
                self._delete_file(path)

    def _delete_file(self, path: Path) -> None:
        with suppress(OSError):  # on Windows it may be open; the next start sweeps it
            path.unlink()
