"""The owners, responses and statuses that people type into a stored notice's matrix."""

from typing import NamedTuple

from everypage.notices.models import Notice
from everypage.notices.output.listings import requirement_row
from everypage.notices.output.typed import MACHINE_COLUMNS, Row, with_typed
from everypage.review.database import Conflict, Database
from everypage.review.events import decisions, record, recorded
from everypage.review.store import Store

KEY = "key"  # follows a typed row while corrections change its wording and its number
KNOWN_BY = ("ID", "Section", "Page", "Requirement")


class CellChange(NamedTuple):
    row: str
    requirement: str | None  # the row's wording, as it was seen
    column: str
    value: str
    before: str | None


def _keyed_rows(db: Database, document: int) -> list[Row]:
    rows: dict[int, Row] = {}
    for event in decisions(db, document, "page IS NULL AND action = 'set-cell' ORDER BY id"):
        if not event.is_undone:
            detail = event.detail
            row = rows.setdefault(detail[KEY], {KEY: detail[KEY]})
            row.update(detail["row"] | {detail["column"]: detail["value"]})
    return [r for r in rows.values() if any(r[name] for name in r.keys() - {KEY, *KNOWN_BY})]


def typed_rows(db: Database, document: int) -> list[Row]:
    """Return the rows in which someone has typed, as the writers take them."""
    return [{k: v for k, v in row.items() if k != KEY} for row in _keyed_rows(db, document)]


def with_stored(store: Store, notice: Notice, typed: list[Row]) -> list[Row]:
    """Add what was typed in the app to what was typed in a file. In one cell, the app's stands."""
    with store.reading() as db:
        stored = typed_rows(db, db.document_id(notice.sha256))
    rows = with_typed(with_typed(list(map(requirement_row, notice.requirements)), typed), stored)
    return [row for row in rows if row.keys() - set(MACHINE_COLUMNS)]


def rows_of(db: Database, document: int, notice: Notice) -> list[Row]:
    """Return a row for each requirement, and then those whose requirement is gone."""
    return with_typed(list(map(requirement_row, notice.requirements)), _keyed_rows(db, document))


def change_cell(
    store: Store,
    document: int,
    notice: Notice,
    reviewer: str,
    change: CellChange,
    request: str | None = None,
) -> int:
    with store.writing() as db:
        if event := recorded(db, document, request):
            return event
        rows = rows_of(db, document, notice)[: len(notice.requirements)]
        same = [row for row in rows if change.requirement in (None, row["Requirement"])]
        row = next((row for row in same if row["ID"] == change.row), None)
        if row is None and change.requirement and len(same) == 1:
            row = same[0]  # a correction has renumbered it
        if row is None:
            raise Conflict("the matrix no longer has this row; look at it again")
        if change.before not in (None, before := row.get(change.column, "")):
            raise Conflict(f"someone else has set this to “{before}”; look at it again")
        unused = db.execute("SELECT max(id) + 1 FROM events").fetchone()[0]
        detail = {KEY: row.get(KEY, unused), "row": {name: row[name] for name in KNOWN_BY}}
        detail |= {"column": change.column, "value": change.value, "before": before}
        return record(db, document, None, reviewer, "set-cell", detail, request)
