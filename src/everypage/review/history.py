"""What reviewers did to a document, in words."""

from typing import Any

from everypage.notices.models import spoken
from everypage.review.database import Conflict, Database
from everypage.review.events import Event, decisions

AT_ONCE = 100  # decisions
IN_A_CONFLICT = 3  # of the newest decisions are told, so that it stays a line or two


def history(db: Database, document: int, start: int) -> dict[str, Any]:
    """Return the decisions from the newest, leaving out the first `start`."""
    db.check_open(document)
    where = "undoes IS NULL ORDER BY id DESC LIMIT ? OFFSET ?"
    events = decisions(db, document, where, AT_ONCE + 1, start)
    query = "SELECT page, reading FROM pages WHERE document = ?"
    readings = dict(db.execute(query, (document,)).fetchall())
    rows = [
        {name: getattr(event, name) for name in ("id", "time", "page", "reviewer", "is_undone")}
        | {"what": described(event)}
        | {"is_superseded": not event.is_undone and _is_superseded(event, readings)}
        for event in events[:AT_ONCE]
    ]
    return {"decisions": rows, "next": start + AT_ONCE if len(events) > AT_ONCE else None}


def _is_superseded(event: Event, readings: dict[int, int]) -> bool:
    """A decision about a page holds for one reading, and a better scan brings another."""
    return event.page is not None and event.detail.get("reading") != readings[event.page]


def page_conflict(unseen: list[Event], what: str = "changed this page") -> Conflict:
    told = "".join(f" {each.reviewer}: {described(each)}." for each in unseen[-IN_A_CONFLICT:])
    return Conflict(f"someone else has {what}.{told} Look at it again")


def described(event: Event) -> str:
    detail = event.detail
    match event.action:
        case "correct" if detail["after"] == detail["before"]:
            return f"Confirmed “{detail['before']}”"
        case "correct" if detail["after"]:
            return f"Changed “{detail['before']}” to “{detail['after']}”"
        case "correct":
            return f"Removed “{detail['before']}”"
        case "type":
            return f"Typed in “{detail['text']}”"
        case "approve":
            return "Approved the page"
        case "rescan":
            return f"Asked for a new scan. {detail.get('note', '')}".strip(". ")
        case "replace":
            return f"Gave a better scan, {detail['name']}"
        case "set-cell":
            return f"Set {detail['column']} of {detail['row']['ID']} to “{detail['value']}”"
    verb = {"confirm": "Confirmed", "add": "Added to", "remove": "Removed from"}
    said = "none" if detail["value"] is None else detail["value"]
    return f"{verb.get(detail.get('how', ''), 'Set')} the {spoken(detail['field'])}: {said}"
