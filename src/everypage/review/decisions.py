"""Records what reviewers decide about pages."""

from typing import Any

from everypage.review import corrections
from everypage.review.current import current_page
from everypage.review.intake import open_task
from everypage.review.store import Store, record


def decide(
    store: Store,
    document: int,
    number: int,
    reviewer: str,
    action: str,
    detail: dict[str, Any],
    revision: int | None = None,
) -> None:
    """Raise Conflict if the page has changed since `revision`, or the word to correct has."""
    with store.writing() as db:
        page, latest = current_page(db, document, number)
        if revision is not None and revision != latest:
            raise corrections.Conflict("someone else has changed this page; look at it again")
        corrections.apply(page, action, reviewer, detail)
        place = (document, number)
        reading = db.execute(
            "SELECT max(id) FROM readings WHERE document = ? AND page = ?", place
        ).fetchone()[0]
        record(db, *place, reviewer, action, detail | {"reading": reading})
        if action == "rescan":
            open_task(db, document, "page", number, number, page.findings[0].message)
        if state := {"approve": "done", "rescan": "rescan"}.get(action):
            db.execute(
                "UPDATE tasks SET state = ? WHERE document = ? AND page = ? AND kind != 'field'",
                (state, *place),
            )
