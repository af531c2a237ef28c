"""A connection to the store that encrypts what comes from a document with a password."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import orjson

from everypage.model.errors import OutputError, PasswordError

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

NONCE_BYTES = 12
SEALED_COLUMNS = (
    *(("readings", "data"), ("events", "detail"), ("tasks", "message"), ("pictures", "jpeg")),
    *(("pages", "data"), ("scans", "file"), ("scans", "jpeg")),
)


class NotFound(LookupError):
    """The store has no such document or page."""


class Conflict(Exception):
    """Someone else has changed what a decision was made about."""


class Locked(PasswordError):
    """A stored document is encrypted, and its password has not been given."""


class Database(sqlite3.Connection):
    secrets: dict[str, bytes]  # by the file's hash; they are never written

    def one(self, missing: str, query: str, *values: object) -> sqlite3.Row:
        row: sqlite3.Row | None = self.execute(query, values).fetchone()
        if row is None:
            raise NotFound(f"there is no such {missing}")
        return row

    def document_id(self, sha256: str) -> int:
        return int(self.one("document", "SELECT id FROM documents WHERE sha256 = ?", sha256)[0])

    def is_locked(self, document: int) -> bool:
        return bool(self._document(document)["locked"])

    def check_open(self, document: int) -> None:
        if not self.is_open(document):
            raise Locked("it is stored encrypted; give its password")

    def check_page(self, document: int, number: int) -> None:
        self.one("page", "SELECT 1 FROM pages WHERE document = ? AND page = ?", document, number)
        self.check_open(document)

    def is_open(self, document: int) -> bool:
        row = self._document(document)
        return not row["locked"] or row["sha256"] in self.secrets

    def sealed(self, document: int, value: str | bytes) -> str | bytes:
        if not (cipher := self._cipher(document)):
            return value
        nonce, plain = os.urandom(NONCE_BYTES), value.encode() if isinstance(value, str) else value
        return nonce + cipher.encrypt(nonce, plain, None)

    def unsealed(self, document: int, value: str | bytes) -> bytes:
        data = value.encode() if isinstance(value, str) else value
        if not (cipher := self._cipher(document)):
            return data
        from cryptography.exceptions import InvalidTag

        try:
            return cipher.decrypt(data[:NONCE_BYTES], data[NONCE_BYTES:], None)
        except InvalidTag:
            raise OutputError("the store's copy of this document is damaged") from None

    def loaded(self, document: int, value: str | bytes) -> Any:
        return orjson.loads(self.unsealed(document, value))

    def lock(self, document: int) -> bool:
        """Encrypt what the store holds of a document whose secret is known, if it is not yet."""
        if self.is_locked(document):
            return False
        self.execute("UPDATE documents SET locked = 1 WHERE id = ?", (document,))
        self.forget_text(document)
        with self.rewriting():
            for column in ("attachments", "metadata"):
                self._seal_column(document, "documents", column, owner="id")
            changed = sum(self._seal_column(document, *each) for each in SEALED_COLUMNS)
        return changed > 0

    def _seal_column(self, document: int, table: str, column: str, owner: str = "document") -> int:
        """Return how many values there were. They are taken singly, since pictures are large."""
        query = f"SELECT rowid FROM {table} WHERE {owner} = ? AND {column} NOT NULL"
        for (place,) in (places := self.execute(query, (document,)).fetchall()):
            (value,) = self.one("row", f"SELECT {column} FROM {table} WHERE rowid = ?", place)
            update = f"UPDATE {table} SET {column} = ? WHERE rowid = ?"
            self.execute(update, (self.sealed(document, value), place))
        return len(places)

    def forget_text(self, document: int) -> None:
        """Take a document out of the search index, which keeps deleted words until it is merged."""
        query = "DELETE FROM texts WHERE rowid IN (SELECT id FROM pages WHERE document = ?)"
        if self.execute(query, (document,)).rowcount:
            self.execute("INSERT INTO texts (texts) VALUES ('optimize')")

    @contextmanager
    def rewriting(self) -> Iterator[None]:
        """Lift the append-only rule. After an error, the transaction's rollback restores it."""
        triggers = self.execute("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'")
        for name, _ in (append_only := triggers.fetchall()):
            self.execute(f'DROP TRIGGER "{name}"')
        yield
        for _, statement in append_only:
            self.execute(statement)

    def _document(self, document: int) -> sqlite3.Row:
        return self.one("document", "SELECT * FROM documents WHERE id = ?", document)

    def _cipher(self, document: int) -> AESGCM | None:
        if not (row := self._document(document))["locked"]:
            return None
        self.check_open(document)
        secret = self.secrets[row["sha256"]]
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM
        from cryptography.hazmat.primitives.hashes import SHA256
        from cryptography.hazmat.primitives.kdf.hkdf import HKDF

        return AESGCM(HKDF(SHA256(), 32, row["sha256"].encode(), b"everypage store").derive(secret))
