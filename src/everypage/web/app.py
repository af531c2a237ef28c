"""Puts the API and the page together."""

import json
import mimetypes
from functools import partial
from urllib.parse import unquote

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.requests import ClientDisconnect

from everypage.model.errors import EverypageError, OutputError, PasswordError, UsageError
from everypage.model.version import VERSION
from everypage.model.wording import printable
from everypage.review.database import Conflict, NotFound
from everypage.review.scans import Unconfirmed
from everypage.web.access import STATIC, Access
from everypage.web.requests import Password
from everypage.web.routes import documents, downloads, jobs, notices, pages
from everypage.web.services import Services
from everypage.web.wording import for_the_web

LONGEST_ID = 19  # digits
# Windows's registry can say otherwise, and a browser then refuses the scripts.
STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html"}
STATUSES = {
    NotFound: 404,
    Conflict: 409,
    PasswordError: 423,
    UsageError: 422,
    OutputError: 500,
    EverypageError: 400,
    ClientDisconnect: 400,
}


def app_for(services: Services, token: str) -> FastAPI:
    def unlock(request: Request, password: Password = None) -> None:
        """Any request about a stored document may bring its password."""
        document = request.path_params.get("document", "")
        if document.isascii() and document.isdecimal() and len(document) < LONGEST_ID:
            services.originals.unlock(int(document), password and unquote(password))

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
    app.add_exception_handler(RequestValidationError, _invalid)
    for routes in (jobs, documents, pages, notices, downloads):
        routes.add_to(app, services)
    app.mount("/", StaticFiles(directory=STATIC, html=True))
    return app


def _refused(status: int, request: Request, error: Exception) -> Response:
    message = str(error) if isinstance(error, Conflict) else for_the_web(str(error))
    asks = {"needs_anyway": True} if isinstance(error, Unconfirmed) else {}
    return JSONResponse({"detail": printable(message)} | asks, status)


def _invalid(request: Request, error: Exception) -> Response:
    """The input is not sent back, since it may be something that JSON cannot hold."""
    assert isinstance(error, RequestValidationError)
    faults = [{key: each[key] for key in ("type", "loc", "msg")} for each in error.errors()]
    return Response(json.dumps({"detail": faults}), 422, media_type="application/json")
