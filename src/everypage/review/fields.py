"""A stored document as a notice, with the values that reviewers have set."""

from everypage.model.errors import UsageError
from everypage.model.records import DocumentRecord
from everypage.notices import values
from everypage.notices.labels import CUES
from everypage.notices.models import FieldValue, Notice
from everypage.notices.notice import notice_of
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
    if name not in CUES and not name.startswith("section: "):
        raise UsageError(f"there is no field {name!r}")
    detail = {
        "field": name,
        "value": _typed(name, text.strip()),
        "before": [value.value or value.text for value in before],
    }
    with store.writing() as db:
        record(db, document, None, reviewer, "set-field", detail)
        db.execute(
            "UPDATE tasks SET state = 'done' WHERE document = ? AND kind = 'field' AND subject = ?",
            (document, name),
        )


def _typed(name: str, text: str) -> values.Value | None:
    if not text or name not in CUES:
        return text or None
    form = CUES[name][0].form
    written = (
        "$" + text.lstrip("$")
        if form is values.AMOUNT
        else "accepted anytime"
        if text == "anytime"
        else text
    )
    if not (
        match := form.pattern.fullmatch(
            written.replace("T", " ") if form is values.DATE and written[:4].isdigit() else written
        )
    ):
        raise UsageError(f'"{text}" is not a possible {name.replace("_", " ")}')
    try:
        return form.parse(match)
    except ValueError as error:
        raise UsageError(str(error)) from None
