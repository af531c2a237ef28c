"""Pages, their pictures, and decisions about them."""

from typing import Annotated, Any

from fastapi import FastAPI, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from everypage.model.errors import InputError, UsageError
from everypage.model.serialise import Data, page_data
from everypage.model.wording import printable
from everypage.review.database import Locked
from everypage.review.decisions import decide
from everypage.review.doubts import doubts_on
from everypage.review.pages import standing_of
from everypage.review.scans import replace_page
from everypage.web.requests import Correction, Decision, Id, Reviewer, Typing, checked_box
from everypage.web.rescanning import read_scan
from everypage.web.routes.bodies import LONGEST_NAME, body_file
from everypage.web.services import Services
from everypage.web.wording import for_the_web

PAGE = "/api/documents/{document}/pages/{number}"


def add_to(app: FastAPI, services: Services) -> None:
    store = services.store

    @app.get(PAGE)
    def get_page(document: Id, number: Id) -> Data:
        with store.reading() as db:
            page, reading, revision = standing_of(db, document, number)
        doubts = [each._replace(message=for_the_web(each.message)) for each in doubts_on(page)]
        # Doubtful figures are among the doubts, and would crowd out the other reasons.
        reasons = [each.message for each in page.findings if each.code != "doubtful-value"]
        return page_data(page) | {
            "revision": revision,
            "reading": reading,
            "doubts": [each._asdict() for each in doubts],
            "notes": [for_the_web(message) for message in dict.fromkeys(reasons)],
        }

    @app.post(PAGE)
    def decide_page(document: Id, number: Id, decision: Decision) -> Data:
        """Correct a word, type in a region, approve the page, or mark it for rescanning."""
        unrecorded = {"action", "reviewer", "revision", "request"}
        detail: dict[str, Any] = decision.model_dump(exclude=unrecorded)
        revision = decision.revision
        if isinstance(decision, Typing):
            with store.reading() as db:
                detail["box"] = checked_box(decision.box, standing_of(db, document, number).page)
            is_numbered = decision.cell or decision.after_word is not None
            revision = revision if is_numbered or detail["box"] else None
        elif (
            isinstance(decision, Correction)
            and not decision.box
            and None in (decision.word, revision)
        ):
            raise UsageError("name the word by its `box`, or by `word` and `revision`")
        by, action = decision.reviewer, decision.action
        decided = decide(store, document, number, by, action, detail, revision, decision.request)
        page = get_page(document, number)
        if page["status"] == "trusted" or {"rescan", "changed"} & set(page["reasons"]):
            services.notices.page_settled(document)
        return page | decided._asdict()

    @app.get(f"{PAGE}/image")
    def get_image(document: Id, number: Id) -> Response:
        return Response(services.originals.picture(document, number), media_type="image/jpeg")

    @app.post(f"{PAGE}/scan")
    async def give_scan(
        request: Request,
        document: Id,
        number: Id,
        reviewer: Annotated[Reviewer, Query()],
        name: str = "scan",
        revision: int | None = None,
        anyway: bool = False,
    ) -> Data:
        """Read the file that is the request's body in this page's place.

        If corrections would be lost or the words are unlike the page's, that needs `anyway`.
        """
        name = printable(name[:LONGEST_NAME])

        def replaced() -> Data:
            try:
                scan = read_scan(store, services.options, document, number, file, name)
            except Locked:
                raise
            except InputError as error:  # the scan's own password is not the document's
                raise UsageError(str(error)) from None
            event = replace_page(store, document, number, reviewer, scan, revision, anyway)
            services.notices.page_settled(document)
            return get_page(document, number) | {"event": event}

        async with body_file(request) as file:
            return await run_in_threadpool(replaced)
