"""The queue, and documents as wholes."""

from typing import Annotated

from fastapi import FastAPI, Query

from everypage.export.formats import FORMATS
from everypage.model.serialise import Data
from everypage.review import current, history, queue, removal
from everypage.review.decisions import take_back
from everypage.review.users import user_name
from everypage.web.requests import LARGEST_ID, Id, Reviewer, Undoing
from everypage.web.services import Services

Start = Annotated[int, Query(ge=0, lt=LARGEST_ID)]


def add_to(app: FastAPI, services: Services) -> None:
    store = services.store

    @app.get("/api/user")
    def user() -> dict[str, str]:
        """The name that the page offers as the reviewer's."""
        return {"name": user_name()}

    @app.get("/api/queue")
    def get_queue(
        show: queue.Filter = "waiting",
        search: Annotated[str, Query(max_length=200)] = "",
        start: Start = 0,
    ) -> Data:
        """Documents by what they wait for, found by their names and text."""
        with store.reading() as db:
            return queue.queue(db, show, search, start)

    @app.get("/api/figures")
    def get_figures(
        document: Annotated[int | None, Query(ge=1, lt=LARGEST_ID)] = None,
    ) -> list[Data]:
        """The next doubtful figures, of one document or of all that are not locked."""
        with store.reading() as db:
            return queue.doubtful_figures(db, document)

    @app.get("/api/documents")
    def list_documents() -> list[Data]:
        with store.reading() as db:
            return current.overview(db)

    @app.get("/api/documents/{document}")
    def get_document(document: Id) -> Data:
        with store.reading() as db:
            return current.summary(db, document)

    @app.get("/api/documents/{document}/file")
    def get_file(document: Id) -> Data:
        """The formats that can be made of it, and where a package's pages lie in its files."""
        with store.reading() as db:
            places = current.places_in_files(db, document) if db.is_open(document) else {}
        has_pdf = services.originals.can_be_searchable(document, places)
        return {
            "formats": [name for name in FORMATS if name != "pdf" or has_pdf],
            "pages": {
                number: {"file": place["file"], "file_page": place["file_page"]}
                for number, place in places.items()
                if place["file_page"]
            },
        }

    @app.delete("/api/documents/{document}")
    def remove_document(document: Id, reviewer: Annotated[Reviewer | None, Query()] = None) -> Data:
        """Delete a document with all that was made of it. Gives the line that stays."""
        services.originals.let_go()
        line = removal.remove(store, document, reviewer or user_name())
        services.notices.forget(document)
        return line

    @app.get("/api/removals")
    def list_removals() -> list[Data]:
        with store.reading() as db:
            return removal.removals(db)

    @app.get("/api/documents/{document}/history")
    def get_history(document: Id, start: Start = 0) -> Data:
        with store.reading() as db:
            return history.history(db, document, start)

    @app.post("/api/documents/{document}/undo")
    def undo(document: Id, undoing: Undoing) -> Data:
        """Take a decision back, by a new event."""
        undone = take_back(store, document, undoing.event, undoing.reviewer, undoing.request)
        if undone.action == "set-field":
            services.notices.reviewed(document)
        elif undone.page:
            services.notices.page_settled(document)
        return {"page": undone.page, "what": history.described(undone)}
