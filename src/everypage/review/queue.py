"""What needs a person, across all documents: searched, filtered and counted."""

import re
from collections.abc import Callable
from typing import Any, Literal

from everypage.model.wording import printable
from everypage.review.database import Database
from everypage.review.doubts import doubts_on
from everypage.review.pages import standing_of

Filter = Literal["waiting", "pages", "fields", "rescans", "done", "all"]
AT_ONCE = 50  # documents
TASKS_SHOWN = 8  # of each kind, in a document's row
MATCHES_SHOWN = 3  # pages
FIGURES_AT_ONCE = 15  # they fit a laptop's window, so none is confirmed out of sight
_WITH_TASK = "id IN (SELECT document FROM tasks WHERE {})"
FILTERS: dict[Filter, str] = {
    "waiting": _WITH_TASK.format("state = 'open'"),
    "pages": _WITH_TASK.format("state = 'open' AND kind != 'field'"),
    "fields": _WITH_TASK.format("state = 'open' AND kind = 'field'"),
    "rescans": _WITH_TASK.format("state = 'rescan'"),
    "done": "NOT " + _WITH_TASK.format("state IN ('open', 'rescan')"),
    "all": "1",
}


def queue(db: Database, show: Filter, search: str, start: int) -> dict[str, Any]:
    """Return a screenful of documents, newest first, and how many each filter has."""
    matches = _matching_pages(db, search)
    db.create_function("is_found", 2, _finder(search, matches))
    found = "is_found(id, name)" if search.strip() else "1"
    sums = ", ".join(f"total({condition})" for condition in FILTERS.values())
    counts = db.execute(f"SELECT {sums} FROM documents WHERE {found}").fetchone()
    rows = db.execute(
        f"SELECT id, name FROM documents WHERE {FILTERS[show]} AND {found} "
        "ORDER BY id DESC LIMIT ? OFFSET ?",
        (AT_ONCE, start),
    ).fetchall()
    return {
        "counts": dict(zip(FILTERS, map(int, counts), strict=True)),
        "at_once": AT_ONCE,
        "documents": [
            dict(row)
            | _state_of(db, row["id"])
            | {"matches": sorted(matches.get(row["id"], []))[:MATCHES_SHOWN]}
            for row in rows
        ],
    }


def _finder(search: str, matches: dict[int, list[int]]) -> Callable[[int, str], bool]:
    parts = search.casefold().split()
    return lambda id, name: id in matches or all(part in name.casefold() for part in parts)


def _matching_pages(db: Database, search: str) -> dict[int, list[int]]:
    """Return, by document, the pages that have every word. The last word may be unfinished."""
    terms = [term for term in printable(search).split() if re.search(r"[^\W_]", term)]
    if not terms:
        return {}
    # In quotes, a term is only text to the index, whatever signs it has.
    query = " ".join('"' + term.replace('"', '""') + '"' for term in terms) + "*"
    found: dict[int, list[int]] = {}
    for document, page in db.execute(
        "SELECT document, page FROM texts JOIN pages ON pages.id = texts.rowid WHERE texts MATCH ?",
        (query,),
    ):
        found.setdefault(document, []).append(page)
    for sha256 in list(db.secrets):  # those are in no index, so they are searched while open
        for document, page in db.execute(
            "SELECT document, page FROM pages JOIN documents ON documents.id = document "
            "WHERE sha256 = ? AND locked",
            (sha256,),
        ).fetchall():
            text = standing_of(db, document, page).page.text.casefold()
            if all(term.casefold() in text for term in terms):
                found.setdefault(document, []).append(page)
    return found


def _state_of(db: Database, document: int) -> dict[str, Any]:
    statuses = db.execute(
        "SELECT status, count(*) FROM pages WHERE document = ? GROUP BY status", (document,)
    )
    tasks = db.execute(
        "SELECT kind, subject, page, state FROM tasks WHERE document = ? AND state != 'done' "
        "ORDER BY page, subject",
        (document,),
    ).fetchall()
    pages = [task for task in tasks if task["kind"] != "field"]
    waiting = {
        "pages": [task["page"] for task in pages if task["state"] == "open"],
        "rescans": [task["page"] for task in pages if task["state"] == "rescan"],
        "fields": [task["subject"] for task in tasks if task["kind"] == "field"],
    }
    return {"locked": not db.is_open(document), "statuses": dict(statuses.fetchall())} | {
        kind: {"count": len(each), "first": each[:TASKS_SHOWN]} for kind, each in waiting.items()
    }


def doubtful_figures(db: Database, only: int | None) -> list[dict[str, Any]]:
    """Return the next doubtful figures on the waiting pages of one document, or of all."""
    if only:
        db.check_open(only)
    figures: list[dict[str, Any]] = []
    for document, number, name in db.execute(
        "SELECT DISTINCT document, page, name FROM tasks JOIN pages USING (document, page) "
        "JOIN documents ON documents.id = document WHERE state = 'open' AND kind != 'field' "
        "AND has_figures AND (?1 IS NULL OR document = ?1) ORDER BY document DESC, page",
        (only,),
    ).fetchall():
        if len(figures) >= FIGURES_AT_ONCE:
            break
        if not db.is_open(document):
            continue
        page, reading, revision = standing_of(db, document, number)
        where = {"document": document, "name": name, "encrypted": db.is_locked(document)}
        where |= {"page": number, "reading": reading, "revision": revision}
        where |= {"width": page.width, "height": page.height}
        for doubt in doubts_on(page):
            if doubt.is_figure and doubt.box and doubt.word is not None:
                word = page.words[doubt.word]
                facts = {"kind": "word", "word": doubt.word, "box": doubt.box, "before": word.text}
                figures.append(where | facts | {"angle": word.angle})
    return figures[:FIGURES_AT_ONCE]
