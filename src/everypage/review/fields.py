"""A stored document as a notice, with the values that reviewers have set."""

from everypage.model.errors import UsageError
from everypage.model.records import DocumentRecord
from everypage.notices.fields.typed import typed_value
from everypage.notices.models import FieldValue, Notice
from everypage.notices.notice import notice_of
from everypage.profiles.names import FIELD_NAMES
from everypage.profiles.profile import Profile
from everypage.review.intake import open_task
from everypage.review.store import Store, record


def reviewed_notice(store: Store, document: DocumentRecord, profile: Profile) -> Notice:
    """Return the notice, and bring its field tasks up to date."""
    with store.reading() as db:
        known = db.document_id(document.sha256)
        events = db.execute(
            "SELECT reviewer, detail FROM events WHERE document = ? AND action = 'set-field' "
            "ORDER BY id",
            (known,),
        ).fetchall()
        details = [(db.loaded(known, event["detail"]), event["reviewer"]) for event in events]
    decided = {
        detail["field"]: FieldValue(
            value=detail["value"], source="human", confidence=100, reviewer=reviewer
        )
        for detail, reviewer in details
    }
    notice = notice_of(document, profile, decided)
    if len(document.pages) == document.page_count:
        with store.writing() as db:
            db.execute(
                "UPDATE tasks SET state = 'done' WHERE document = ? AND kind = 'field'", (known,)
            )
            for problem in reversed(notice.problems):
                open_task(db, known, "field", problem.field, problem.page, problem.message)
    return notice


def set_field(
    store: Store, document: int, reviewer: str, name: str, text: str, before: list[FieldValue]
) -> None:
    """Set a field from what a reviewer typed. No text says that the notice gives none."""
    if name not in FIELD_NAMES and not name.startswith("section: "):
        raise UsageError(f"there is no field {name!r}")
    detail = {
        "field": name,
        "value": typed_value(name, text)
        if (text := text.strip()) and name in FIELD_NAMES
        else text or None,
        "before": [value.value or value.text for value in before],
    }
    with store.writing() as db:
        record(db, document, None, reviewer, "set-field", detail)
        db.execute(
            "UPDATE tasks SET state = 'done' WHERE document = ? AND kind = 'field' AND subject = ?",
            (document, name),
        )
