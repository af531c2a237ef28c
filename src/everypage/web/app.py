"""The JSON API."""

import asyncio
import getpass
import tempfile
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import quote, unquote

from fastapi import FastAPI, Header, HTTPException, Request, Response
from fastapi import Path as InPath
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from everypage import export
from everypage.api import with_original
from everypage.model import limits
from everypage.model.errors import EverypageError, OutputError, UsageError
from everypage.model.serialise import Data, page_data
from everypage.model.version import VERSION
from everypage.notices.matrix import WRITERS, headline
from everypage.notices.models import Notice
from everypage.review import current, fields
from everypage.review.corrections import Conflict
from everypage.review.decisions import decide
from everypage.review.intake import keep_pictures
from everypage.review.store import NotFound, one
from everypage.run.inputs import on_disk
from everypage.web.guard import Guard
from everypage.web.jobs import Job, Jobs
from everypage.web.requests import Decision, FieldDecision, checked_box

Id = Annotated[int, InPath(ge=1, lt=2**62)]
Password = Annotated[str | None, Header(alias="X-Password", description="Percent-encoded")]
STATUSES = {NotFound: 404, Conflict: 409, UsageError: 422, OutputError: 500, EverypageError: 400}
MATRIX_TYPES = {"csv": "text/csv"} | {
    name: format.media_type for name, format in export.FORMATS.items()
}


def app_for(jobs: Jobs, token: str) -> FastAPI:
    app = FastAPI(
        title="everypage",
        version=VERSION,
        docs_url=None,
        redoc_url=None,
        openapi_url="/api/openapi.json",
    )
    app.add_middleware(Guard, token=token)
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
        folder = tempfile.TemporaryDirectory(prefix="everypage-", ignore_cleanup_errors=True)
        try:
            with (path := Path(folder.name) / "upload").open("wb") as file:
                async for part in request.stream():
                    if file.write(part) and file.tell() > limits.UPLOAD_BYTES:
                        raise too_large
        except BaseException:
            folder.cleanup()
            raise
        job, done = jobs.add(path, name[:255], password and unquote(password), folder.cleanup)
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
        decide(
            store,
            document,
            number,
            decision.reviewer,
            decision.action,
            detail,
            getattr(decision, "revision", None),
        )
        return get_page(document, number)

    @app.get("/api/documents/{document}/pages/{number}/image")
    def get_image(document: Id, number: Id) -> Response:
        with on_disk(store.original_of(document), jobs.options.password) as source:
            keep_pictures(
                store,
                document,
                [number],
                partial(
                    jobs.side_pool.submit,
                    "everypage.sources.preview:preview",
                    source,
                    timeout=jobs.options.page_timeout,
                ),
            )
        with store.reading() as db:
            return Response(
                one(
                    db,
                    "picture",
                    "SELECT jpeg FROM pictures WHERE document = ? AND page = ?",
                    document,
                    number,
                )[0],
                media_type="image/jpeg",
            )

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
    def get_export(document: Id, format: str, password: Password = None) -> Response:
        """The document with its corrections, in any of `read`'s formats, or as `chunks`."""
        with store.reading() as db:
            read = current.current_document(db, document)
        with on_disk(
            store.original_of(document), unquote(password) if password else jobs.options.password
        ) as source:
            content = export.render(
                read, format, with_original(export.Settings(), jobs.side_pool, source)
            )
        return _download(
            content,
            read.path + export.FORMATS[format].suffixes[0],
            export.FORMATS[format].media_type,
        )

    @app.get("/api/documents/{document}/matrix/{format}")
    def get_matrix(document: Id, format: Literal["md", "json", "csv", "xlsx"]) -> Response:
        notice = _notice(jobs, document)
        return _download(
            WRITERS[format](notice), f"{notice.path}.matrix.{format}", MATRIX_TYPES[format]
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
