"""A document in every format, with what reviewers did to it."""

from typing import Literal
from urllib.parse import quote

from fastapi import FastAPI, Response
from fastapi.responses import JSONResponse

from everypage.export.formats import FORMATS, Settings
from everypage.export.writers import render
from everypage.model.errors import OutputError
from everypage.notices.output.writers import WRITERS
from everypage.review import current, matrix
from everypage.web.requests import Id
from everypage.web.services import Services
from everypage.web.splice import SIGNED

MATRIX_TYPES = {"csv": "text/csv", "ics": "text/calendar"} | {
    name: format.media_type for name, format in FORMATS.items()
}


def add_to(app: FastAPI, services: Services) -> None:
    store = services.store

    @app.get("/api/documents/{document}/export/{format}")
    def get_export(
        document: Id, format: str, break_signature: bool = False, decrypt: bool = False
    ) -> Response:
        """The document with its corrections, in any of `read`'s formats, or as `chunks`."""
        with store.reading() as db:
            read = current.current_document(db, document)
        file = services.originals.with_scans(document, read)
        settings = Settings(decrypt=decrypt, break_signature=break_signature, file=file)
        try:
            content = render(read, format, settings)
        except OutputError as error:
            if SIGNED not in str(error):
                raise
            detail = f"{SIGNED}; download the original, or ask with break_signature=true"
            return JSONResponse({"detail": detail, "signed": True}, 409)
        kind = FORMATS[format]
        return _download(content, read.path + kind.suffixes[0], kind.media_type)

    @app.get("/api/documents/{document}/original")
    def get_original(document: Id) -> Response:
        """The file as it was given, byte for byte."""
        with store.reading() as db:
            db.check_open(document)  # a package may hold other files beside its locked one
            (name,) = db.one("document", "SELECT name FROM documents WHERE id = ?", document)
        return _download(store.original_of(document).read(), name, "application/octet-stream")

    @app.get("/api/documents/{document}/matrix/{format}")
    def get_matrix(document: Id, format: Literal["md", "json", "csv", "xlsx", "ics"]) -> Response:
        notice = services.notices.reviewed(document)
        with store.reading() as db:
            typed = matrix.typed_rows(db, document)
        name = f"{notice.path}.matrix.{format}"
        return _download(WRITERS[format](notice, typed), name, MATRIX_TYPES[format])

    @app.get("/api/documents/{document}/audit")
    def get_audit(document: Id) -> Response:
        with store.reading() as db:
            record = current.audit_record(db, document)
        return _download(
            bytes(JSONResponse(record).body), f"{record['name']}.audit.json", "application/json"
        )


def _download(content: bytes, name: str, media_type: str) -> Response:
    return Response(
        content,
        media_type=media_type,
        headers={"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"},
    )
