"""Records what reviewers decide about pages, and takes decisions back."""

from typing import Any, NamedTuple

from everypage.model.geometry import Box, overlap
from everypage.review import corrections
from everypage.review.database import Conflict, Database, NotFound
from everypage.review.events import Event, decisions, record, recorded, standing_since
from everypage.review.history import page_conflict
from everypage.review.pages import keep, replayed, standing_as_seen
from everypage.review.store import Store
from everypage.review.tasks import update_page_tasks

LATER_FIRST = "a later change builds on this one; take that back first"
SAME_SPOT = 0.5  # of the smaller of two boxes; those of neighbouring lines share less
SUBJECTS = {"set-field": ("field",), "set-cell": ("key", "column")}  # what such an event is about


class Decided(NamedTuple):
    event: int
    previous: int  # the revision of the page to which it was applied


def decide(
    store: Store,
    document: int,
    number: int,
    reviewer: str,
    action: str,
    detail: dict[str, Any],
    revision: int | None = None,
    request: str | None = None,
) -> Decided:
    """Raise Conflict if the page has changed since `revision`.

    For a decision with a box, only a change in that place counts.
    """
    with store.writing() as db:
        if event := recorded(db, document, request):
            query = "SELECT max(id) FROM events WHERE document = ? AND page = ? AND id < ?"
            return Decided(event, db.one("page", query, document, number, event)[0])
        box = detail.get("box")
        before = standing_as_seen(db, document, number, None if box else revision)
        if box and action == "type" and revision is not None:
            _check_still_free(Box(*box), standing_since(db, document, number, revision))
        corrections.apply(before.page, action, reviewer, detail)
        detail = detail | {"reading": before.reading}
        event = record(db, document, number, reviewer, action, detail, request)
        keep(db, document, before._replace(revision=event))
        update_page_tasks(db, document, before.page)
    return Decided(event, before.revision)


def _check_still_free(box: Box, unseen: list[Event]) -> None:
    if scans := [each for each in unseen if each.action == "replace"]:
        raise page_conflict(scans)
    typed = [each for each in unseen if each.action == "type"]
    if there := [each for each in typed if overlap(box, Box(*each.detail["box"])) > SAME_SPOT]:
        raise page_conflict(there, "filled this spot")


def take_back(
    store: Store, document: int, event: int, reviewer: str, request: str | None = None
) -> Event:
    """Undo a decision by a new event, and return the one that was undone."""
    with store.writing() as db:
        if not (found := decisions(db, document, "id = ? AND undoes IS NULL", event)):
            raise NotFound("there is no such decision")
        if recorded(db, document, request):
            return found[0]
        _check_can_go(db, document, undone := found[0])
        detail = {"event": event, "action": undone.action, "reading": undone.detail.get("reading")}
        record(db, document, undone.page, reviewer, "undo", detail, request, undoes=event)
        if undone.page:
            try:
                standing = replayed(db, document, undone.page)
            except Conflict:
                raise Conflict(LATER_FIRST) from None
            keep(db, document, standing)
            update_page_tasks(db, document, standing.page)
    return undone


def _check_can_go(db: Database, document: int, event: Event) -> None:
    if event.is_undone:
        raise Conflict("this has already been taken back")
    where = "page IS ? AND id > ? AND undoes IS NULL"
    later = decisions(db, document, where, event.page, event.id)
    if any(_builds_on(each, event) for each in later if not each.is_undone):
        raise Conflict(LATER_FIRST)


def _builds_on(later: Event, event: Event) -> bool:
    """Tell the cases that a replay would not notice."""
    if event.page is None:
        keys = SUBJECTS[event.action]
        return later.action == event.action and all(
            later.detail[key] == event.detail[key] for key in keys
        )
    if "replace" in (event.action, later.action):
        return True
    if event.action not in corrections.CHANGES or later.action not in corrections.CHANGES:
        return False
    # Words without boxes are named by their numbers, which change with the count of words.
    keeps_count = event.action == "correct" and len(event.detail["after"].split()) == 1
    return not event.detail["box"] and not keeps_count
