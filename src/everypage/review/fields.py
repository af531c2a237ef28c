"""A stored document as a notice, with what reviewers have decided about its fields."""

import hashlib
from typing import Any, Literal, NamedTuple

from everypage.model.errors import UsageError
from everypage.model.records import DocumentRecord, Status
from everypage.notices.fields.checks import out_of_order
from everypage.notices.fields.typed import typed_value
from everypage.notices.models import FieldValue, Notice, Problem
from everypage.notices.notice import notice_of
from everypage.profiles.names import FIELD_NAMES
from everypage.profiles.profile import Profile
from everypage.review.database import Conflict, Database
from everypage.review.events import Event, decisions, record, recorded
from everypage.review.in_force import RESTORED, SEVERAL, applied, clear, with_changes_that_stand
from everypage.review.store import Store
from everypage.review.tasks import update_field_tasks

How = Literal["set", "confirm", "add", "remove"]
SECTION = "section: "  # starts the name of a problem about a missing section


class AsRead(NamedTuple):
    """A notice as its pages give it. That is slow to work out, and decisions are quick to add."""

    notice: Notice
    page_status: Status
    is_whole: bool


class FieldChange(NamedTuple):
    field: str
    text: str  # none says that the notice gives no value
    how: How = "set"
    position: int | None = None  # among the values; None settles the whole field
    revision: str | None = None


def as_read(document: DocumentRecord, profile: Profile) -> AsRead:
    is_whole = len(document.pages) == document.page_count
    return AsRead(notice_of(document, profile), document.status, is_whole)


def reviewed_notice(store: Store, document: DocumentRecord, profile: Profile) -> Notice:
    """Return the notice, and bring its field tasks up to date."""
    read = as_read(document, profile)
    with store.writing() as db:
        return with_tasks_updated(db, db.document_id(document.sha256), read)


def with_tasks_updated(db: Database, document: int, read: AsRead) -> Notice:
    notice = with_decisions(db, document, read)
    if read.is_whole:
        update_field_tasks(db, document, notice.problems)
    return notice


def with_decisions(db: Database, document: int, read: AsRead) -> Notice:
    where = "page IS NULL AND action = 'set-field' ORDER BY id"
    events = [event for event in decisions(db, document, where) if not event.is_undone]
    if not events:
        return read.notice
    fields, problems = _copied(read.notice.fields), read.notice.problems
    # Whether the values are in order depends on the decisions, so that is checked afresh.
    stale = {problem.message for problem in out_of_order(_copied(fields))}
    for name in fields:
        clear(fields[name], stale)
    problems = [problem for problem in problems if problem.message not in stale]
    for event in events:
        name = event.detail["field"]
        fields[name] = applied(fields.get(name, []), event, read.notice)
        problems = _still_open(problems, name, fields[name], event)
    fields = {name: fields[name] for name in FIELD_NAMES if name in fields}
    problems += out_of_order(fields)
    problems += [
        Problem(field=name, code="doubtful", message=RESTORED, page=each.page)
        for name, values in fields.items()
        for each in values
        if RESTORED in each.problems
    ]
    status = "review" if problems and read.page_status == "trusted" else read.page_status
    decided = {"fields": fields, "problems": problems, "status": status}
    return with_changes_that_stand(read.notice.model_copy(update=decided))


def _copied(fields: dict[str, list[FieldValue]]) -> dict[str, list[FieldValue]]:
    return {name: [each.model_copy(deep=True) for each in own] for name, own in fields.items()}


def _still_open(
    problems: list[Problem], name: str, values: list[FieldValue], event: Event
) -> list[Problem]:
    """A field's other values keep their own doubts. Choosing the first settles their rivalry."""
    if values[0].reviewer:
        rivalries = {p.message for p in problems if p.field == name and p.code == "conflict"}
        problems = [each for each in problems if each.message not in rivalries]
    is_answered = name not in SEVERAL and values[0].reviewer
    is_settled = is_answered or event.detail.get("is_whole", True)
    own = set() if is_settled else {message for each in values for message in each.problems}
    return [each for each in problems if each.field != name or each.message in own]


def revision_of(values: list[FieldValue]) -> str:
    """Return a sign of a field as someone saw it, which changes with any of its values."""
    seen = [(each.value, each.time_zone, each.currency, each.reviewer) for each in values]
    return hashlib.sha256(ascii(seen).encode()).hexdigest()[:16]


def change_field(
    store: Store,
    document: int,
    read: AsRead,
    reviewer: str,
    change: FieldChange,
    request: str | None = None,
) -> int:
    if change.field not in FIELD_NAMES and not change.field.startswith(SECTION):
        raise UsageError(f"there is no field {change.field!r}")
    with store.writing() as db:
        if event := recorded(db, document, request):
            return event
        notice = with_decisions(db, document, read)
        values = notice.fields.get(change.field, [])
        if change.revision not in (None, revision_of(values)):
            raise Conflict("someone else has changed this field; look at it again")
        has_rivals = any(p.field == change.field and p.code == "conflict" for p in notice.problems)
        detail = _detail(change, values, has_rivals)
        event = record(db, document, None, reviewer, "set-field", detail, request)
        with_tasks_updated(db, document, read)
    return event


def _detail(change: FieldChange, values: list[FieldValue], has_rivals: bool) -> dict[str, Any]:
    how, name, text = change.how, change.field, change.text.strip()
    if (change.position or 0) >= len(values) and (change.position or how in ("confirm", "remove")):
        raise UsageError("the field has no such value")
    target = values[change.position or 0] if values and how != "add" else None
    typed: dict[str, Any] = {"value": text or None}
    cited = target
    if target and how in ("confirm", "remove"):
        typed = {"value": target.value}
        if how == "confirm" and target.value is None and not target.reviewer:
            raise UsageError("this value could not be read; type what the page says")
    elif text and name in FIELD_NAMES:
        value, zone, currency = typed_value(name, text, target)
        typed = {"value": value, "time_zone": zone, "currency": currency}
        same = [each for each in [target, *values] if each and each.value == value]
        if how == "set" and change.position is None:
            target = same[0] if same else target
        # A quote and its place belong to the value that stands there, or that could not be read.
        is_unread = target and target.value is None
        cited = same[0] if same else target if is_unread else None
        if target and not cited:
            typed["label"] = target.label
    elif how == "add":
        raise UsageError("type the value to add")
    elif change.position is not None and len(values) > 1:
        how = "remove"  # emptying one of several values leaves the others
    kept = cited.model_dump(mode="json") if cited else {}
    is_none = typed["value"] is None
    return {
        "field": name,
        "how": how,
        "value": typed["value"],
        "before": [each.value or each.text for each in values],
        "is_whole": change.position is None and how != "add",
        "leads": change.position is None or has_rivals,  # it becomes the field's first value
        "target": target and target.model_dump(mode="json", include={"value", "page", "box"}),
        "kept": {} if is_none else kept | typed,
    }
