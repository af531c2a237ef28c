"""Applies what a reviewer did to a page."""

from typing import Any

from everypage.model.editing import replace_word
from everypage.model.geometry import NOWHERE, Box, holds_centre
from everypage.model.records import Finding, Page, source_of, spelled_out
from everypage.review import earlier, placing
from everypage.review.database import Conflict
from everypage.review.events import FORMAT_VERSION

RESCAN = "A reviewer marked this page for rescanning."
CHANGES = ("correct", "type")  # the actions that change a page's words
LAST_EARLIER_FORMAT = 2


def apply(
    page: Page, action: str, reviewer: str, detail: dict[str, Any], format: int = FORMAT_VERSION
) -> None:
    is_earlier, text = format <= LAST_EARLIER_FORMAT, page.text if page.reviewer else None
    if action == "approve":
        page.status, page.reviewer, page.findings = "trusted", reviewer, []
    elif action == "rescan":
        _hold(page, "rescan", f"{RESCAN} {detail.get('note', '')}".strip())
    elif action == "correct":
        _correct(page, detail, is_earlier)
    elif action == "type":
        page.source, box = source_of([page.source, "human"]), Box(*detail["box"] or NOWHERE)
        if is_earlier:
            earlier.type_in(page, box, detail["text"])
        elif cell := detail.get("cell"):
            placing.type_in_cell(page, *cell, text=detail["text"])
        elif (at := detail.get("after_word")) is not None:
            placing.type_after(page, at, detail["text"])
        else:
            placing.type_in(page, box, detail["text"])
    if action in CHANGES and not is_earlier and page.reviewer and page.text != text:
        withdraw_approval(page, reviewer)


def withdraw_approval(page: Page, changed_by: str) -> None:
    """An approval is of the words that the reviewer saw."""
    if page.reviewer:
        _hold(page, "changed", f"{changed_by} changed this page after {page.reviewer} approved it.")


def _hold(page: Page, code: str, message: str) -> None:
    page.status, page.reviewer = "unread" if page.status == "unread" else "review", None
    others = [finding for finding in page.findings if finding.code != code]
    page.findings = [Finding(code, message, Box(0, 0, page.width, page.height)), *others]


def _correct(page: Page, detail: dict[str, Any], is_earlier: bool) -> None:
    at = _named_word(page, detail)
    new = (earlier.spread if is_earlier else placing.spread)(detail["after"], page.words[at])
    replace_word(page, at, new)


def _named_word(page: Page, detail: dict[str, Any]) -> int:
    """A word is known by its box, which stays the same when other words are added or removed.

    Its number tells apart words that share a box, and those that have none.
    """
    known = (detail["before"], *(detail["box"] or NOWHERE))
    same = [at for at, word in enumerate(page.words) if word[:5] == known]
    if detail.get("word") in same:
        return int(detail["word"])
    if same and page.has_look:
        return same[0]
    box = Box(*known[1:])
    now = spelled_out([word for word in page.words if page.has_look and holds_centre(box, word)])
    done = f"changed this word to “{now}”" if now else "changed or removed this word"
    raise Conflict(f"someone else has {done}; look at the page again")
