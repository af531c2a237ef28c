"""A document as a notice: its fields and its matrix."""

from fastapi import FastAPI

from everypage.model.serialise import Data
from everypage.notices.models import Notice, spoken
from everypage.notices.output.listings import what_changed
from everypage.notices.output.markdown import BRIEF
from everypage.notices.output.typed import response_of
from everypage.notices.output.wording import headline, in_words
from everypage.profiles.names import FIELD_NAMES
from everypage.review import fields, matrix
from everypage.review.in_force import SEVERAL
from everypage.web.requests import CellDecision, FieldDecision, Id
from everypage.web.services import Services


def add_to(app: FastAPI, services: Services) -> None:
    store, notices = services.store, services.notices

    @app.get("/api/documents/{document}/notice")
    def get_notice(document: Id) -> Data:
        notice = notices.reviewed(document)
        with store.reading() as db:
            rows = matrix.rows_of(db, document, notice)
        data = notice.model_dump()
        for change, shown in zip(notice.changes, data["changes"], strict=True):
            shown["label"] = what_changed(change)
        responses = [response_of(row) | {"check": row["Check"]} for row in rows]
        return data | {"headline": headline(notice), "brief": _brief(notice), "rows": responses}

    @app.post("/api/documents/{document}/fields")
    def set_field(document: Id, decision: FieldDecision) -> Data:
        """Set, confirm, add or remove one of a field's values."""
        change = fields.FieldChange(
            decision.field, decision.value, decision.how, decision.index, decision.revision
        )
        read = notices.as_read(document)
        event = fields.change_field(
            store, document, read, decision.reviewer, change, decision.request
        )
        return get_notice(document) | {"event": event}

    @app.post("/api/documents/{document}/rows")
    def set_cell(document: Id, decision: CellDecision) -> Data:
        """Set the owner, response or status of a row of the matrix."""
        change = matrix.CellChange(
            decision.row, decision.text, decision.column.title(), decision.value, decision.before
        )
        notice = notices.as_read(document).notice
        event = matrix.change_cell(
            store, document, notice, decision.reviewer, change, decision.request
        )
        return {"event": event, "value": decision.value}


def _brief(notice: Notice) -> list[Data]:
    """Return every field in words, in the order in which an office asks, and missing sections."""
    names = dict.fromkeys([*BRIEF, *FIELD_NAMES, *(each.field for each in notice.problems)])
    return [
        {
            "field": name,
            "label": spoken(name),
            "said": [in_words(name, value) for value in notice.fields.get(name, [])],
            "takes_several": name in SEVERAL,
            "revision": fields.revision_of(notice.fields.get(name, [])),
        }
        for name in names
    ]
