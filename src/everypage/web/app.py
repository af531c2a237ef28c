"""The JSON API."""

import asyncio
import getpass
import mimetypes
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import quote, unquote

from fastapi import Depends, FastAPI, Header, HTTPException, Request, Response
from fastapi import Path as InPath
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from everypage.export.formats import FORMATS, Settings
from everypage.export.writers import render
from everypage.model import limits
from everypage.model.errors import EverypageError, OutputError, PasswordError, UsageError
from everypage.model.serialise import Data, page_data
from everypage.model.version import VERSION
from everypage.notices.models import Notice
from everypage.notices.output.wording import headline
from everypage.notices.output.writers import WRITERS
from everypage.review import current, fields
from everypage.review.corrections import Conflict
from everypage.review.database import NotFound
from everypage.review.decisions import decide
from everypage.review.intake import keep_pictures
from everypage.run.inputs import Input
from everypage.web.access import Access
from everypage.web.jobs import Job, Jobs
from everypage.web.requests import Decision, FieldDecision, checked_box

Id = Annotated[int, InPath(ge=1, lt=2**62)]
LONGEST_ID = 19  # digits
# Windows's registry can say otherwise, and a browser then refuses the scripts.
STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html"}
Password = Annotated[str | None, Header(alias="X-Password", description="Percent-encoded")]
STATUSES = {
    NotFound: 404,
    Conflict: 409,
    PasswordError: 423,
    UsageError: 422,
    OutputError: 500,
    EverypageError: 400,
}
MATRIX_TYPES = {"csv": "text/csv", "ics": "text/calendar"} | {
    name: format.media_type for name, format in FORMATS.items()
}


def app_for(jobs: Jobs, token: str) -> FastAPI:
    def unlock(request: Request, password: Password = None) -> None:
        """Any request about a stored document may bring its password."""
        document = request.path_params.get("document", "")
        if document.isascii() and document.isdecimal() and len(document) < LONGEST_ID:
            if password:
                jobs.unlock(int(document), unquote(password))
            elif jobs.options.password:
                with suppress(PasswordError):
                    jobs.unlock(int(document), jobs.options.password)

    for suffix, media_type in STATIC_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app = FastAPI(
        dependencies=[Depends(unlock)],
        title="everypage",
        version=VERSION,
        docs_url=None,
        redoc_url=None,
        openapi_url="/api/openapi.json",
    )
    app.add_middleware(Access, token=token)
    for error, status in STATUSES.items():
        app.add_exception_handler(error, partial(_refused, status))
    _add_jobs(app, jobs)
    _add_review(app, jobs)
    _add_downloads(app, jobs)
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app


def _refused(status: int, request: Request, error: Exception) -> Response:
    return JSONResponse({"detail": str(error)}, status)


def _add_jobs(app: FastAPI, jobs: Jobs) -> None:
    @app.post("/api/jobs", status_code=202)
    async def upload(
        request: Request, name: str = "upload", wait: bool = False, password: Password = None
    ) -> Job:
        """Read the file that is the request's body. With `wait`, answer when that is done."""
        too_large = HTTPException(
            413,
            f"the file is over the upload limit of {limits.UPLOAD_BYTES >> 20} MB; "
            "use `everypage read --store`",
        )
        if int(request.headers.get("content-length", 0)) > limits.UPLOAD_BYTES:
            raise too_large
        file = tempfile.TemporaryFile()  # noqa: SIM115  (nameless, so that a kill leaves nothing)
        try:
            async for part in request.stream():
                if file.write(part) and file.tell() > limits.UPLOAD_BYTES:
                    raise too_large
        except BaseException:
            file.close()
            raise
        job, done = jobs.add(Input(file, name[:255]), password and unquote(password), file.close)
        if wait:
            await asyncio.wrap_future(done)
        return job

    @app.get("/api/jobs")
    def list_jobs() -> list[Job]:
        return list(jobs.all.values())

    @app.get("/metrics")
    def metrics() -> Response:
        return Response(jobs.metrics.text(), media_type="text/plain; version=0.0.4")


def _add_review(app: FastAPI, jobs: Jobs) -> None:
    store = jobs.store

    @app.get("/api/user")
    def user() -> dict[str, str]:
        """The name that the page offers as the reviewer's."""
        return {"name": getpass.getuser()}

    @app.get("/api/documents")
    def list_documents() -> list[Data]:
        with store.reading() as db:
            return current.overview(db)

    @app.get("/api/documents/{document}")
    def get_document(document: Id) -> Data:
        with store.reading() as db:
            return current.summary(db, document)

    @app.get("/api/documents/{document}/pages/{number}")
    def get_page(document: Id, number: Id) -> Data:
        with store.reading() as db:
            page, revision = current.current_page(db, document, number)
        return page_data(page) | {"revision": revision}

    @app.post("/api/documents/{document}/pages/{number}")
    def decide_page(document: Id, number: Id, decision: Decision) -> Data:
        """Correct a word, type in a region, approve the page, or mark it for rescanning."""
        detail: dict[str, Any] = decision.model_dump(exclude={"action", "reviewer", "revision"})
        if decision.action == "type":
            detail["box"] = checked_box(decision.box, get_page(document, number))
        revision = getattr(decision, "revision", None)
        if decision.action == "correct" and decision.box:
            revision = None  # its box names it, whatever else has changed
            del detail["word"]
        elif decision.action == "correct" and None in (decision.word, revision):
            raise UsageError("name the word by its `box`, or by `word` and `revision`")
        decide(
            store,
            document,
            number,
            decision.reviewer,
            decision.action,
            detail,
            revision,
        )
        return get_page(document, number)

    @app.get("/api/documents/{document}/pages/{number}/image")
    def get_image(document: Id, number: Id) -> Response:
        query = "SELECT jpeg FROM pictures WHERE document = ? AND page = ?"
        with store.reading() as db:
            db.one(
                "page", "SELECT 1 FROM readings WHERE document = ? AND page = ?", document, number
            )
            db.sealed(document, b"")  # which fails if it is locked
        keep_pictures(store, document, [number], jobs.original_of(document))
        with store.reading() as db:
            jpeg = db.unsealed(document, db.one("picture", query, document, number)[0])
        return Response(jpeg, media_type="image/jpeg")

    @app.get("/api/documents/{document}/notice")
    def get_notice(document: Id) -> Data:
        notice = _notice(jobs, document)
        return notice.model_dump() | {"headline": headline(notice)}

    @app.post("/api/documents/{document}/fields")
    def set_field(document: Id, decision: FieldDecision) -> Data:
        before = _notice(jobs, document).fields.get(decision.field, [])
        fields.set_field(store, document, decision.reviewer, decision.field, decision.value, before)
        return get_notice(document)


def _add_downloads(app: FastAPI, jobs: Jobs) -> None:
    store = jobs.store

    @app.get("/api/documents/{document}/export/{format}")
    def get_export(document: Id, format: str) -> Response:
        """The document with its corrections, in any of `read`'s formats, or as `chunks`."""
        with store.reading() as db:
            read = current.current_document(db, document)
        content = render(read, format, Settings(file=jobs.original_of(document)))
        kind = FORMATS[format]
        return _download(content, read.path + kind.suffixes[0], kind.media_type)

    @app.get("/api/documents/{document}/matrix/{format}")
    def get_matrix(document: Id, format: Literal["md", "json", "csv", "xlsx", "ics"]) -> Response:
        notice = _notice(jobs, document)
        return _download(
            WRITERS[format](notice, []), f"{notice.path}.matrix.{format}", MATRIX_TYPES[format]
        )

    @app.get("/api/documents/{document}/audit")
    def get_audit(document: Id) -> Response:
        with store.reading() as db:
            record = current.audit_record(db, document)
        return _download(
            bytes(JSONResponse(record).body), f"{record['name']}.audit.json", "application/json"
        )


def _notice(jobs: Jobs, document: int) -> Notice:
    with jobs.store.reading() as db:
        read, profile = current.current_document(db, document), current.profile_of(db, document)
    return fields.reviewed_notice(jobs.store, read, profile)


def _download(content: bytes, name: str, media_type: str) -> Response:
    return Response(
        content,
        media_type=media_type,
        headers={"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"},
    )
