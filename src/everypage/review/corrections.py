"""Applies what a reviewer did to a page."""

import re
from typing import Any

from everypage.model.editing import renumber
from everypage.model.geometry import NOWHERE, Box
from everypage.model.records import Finding, Page, source_of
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
    _correct_code(page, at, " ".join(word.text for word in new))
    page.words[at : at + 1] = new
    renumber(page, lambda edge: edge + len(new) - 1 if edge > at else edge)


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
    raise Conflict("someone else has changed this word; look at the page again")


def _correct_code(page: Page, at: int, text: str) -> None:
    """Code without boxes has a second copy of its words, which holds its spaces."""
    for block in page.blocks:
        if block.verbatim and block.words.start <= at < block.words.stop:
            parts = list(re.finditer(r"\S+", block.verbatim))
            if len(parts) == block.words.stop - block.words.start:
                start, end = parts[at - block.words.start].span()
                block.verbatim = block.verbatim[:start] + text + block.verbatim[end:]
            else:
                block.verbatim = None
