"""What waits for a person: held pages, spot checks and doubtful fields."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from everypage.export.notes import why
from everypage.model.records import Page
from everypage.model.wording import printable
from everypage.review.database import Database

if TYPE_CHECKING:
    from everypage.notices.models import Problem

SPOT_CHECK = "This page is trusted, and was drawn for a spot check."


def open_task(
    db: Database, document: int, kind: str, subject: object, page: int | None, message: str
) -> None:
    db.execute(
        "INSERT INTO tasks VALUES (NULL, ?, ?, ?, ?, ?, 'open') "
        "ON CONFLICT (document, kind, subject) DO UPDATE "
        "SET page = excluded.page, message = excluded.message, state = 'open'",
        (document, kind, str(subject), page, db.sealed(document, printable(message))),
    )


def update_page_tasks(db: Database, document: int, page: Page) -> None:
    """A page's tasks follow from how it stands, so taking a decision back restores them."""
    is_held = page.status != "trusted"
    if is_held:
        open_task(db, document, "page", page.number, page.number, why(page))
    states = {
        "page": "rescan" if "rescan" in page.reasons else "open" if is_held else "done",
        "spot-check": "done" if page.reviewer or is_held else "open",
    }
    for kind, state in states.items():
        db.execute(
            "UPDATE tasks SET state = ? WHERE document = ? AND kind = ? AND subject = ?",
            (state, document, kind, str(page.number)),
        )


def update_field_tasks(db: Database, document: int, problems: Sequence[Problem]) -> None:
    db.execute("UPDATE tasks SET state = 'done' WHERE document = ? AND kind = 'field'", (document,))
    for problem in reversed(problems):  # so that a field's first problem is the one that shows
        open_task(db, document, "field", problem.field, problem.page, problem.message)


def has_field_tasks(db: Database, document: int) -> bool:
    query = "SELECT 1 FROM tasks WHERE document = ? AND kind = 'field'"
    return db.execute(query, (document,)).fetchone() is not None
