"""Applies what a reviewer did to a page."""

from typing import Any

from everypage.model.editing import renumber, shift
from everypage.model.geometry import NOWHERE, Box
from everypage.model.records import Block, Finding, Page, Word, WordRange, source_of

RESCAN = "A reviewer marked this page for rescanning."


class Conflict(Exception):
    """Someone else has changed what this correction was made against."""


def standing_after(action: str, reviewer: str, before: dict[str, Any]) -> dict[str, Any]:
    """Return what an action changes of a page's `status`, `source` and `reviewer`."""
    if action == "approve":
        return {"status": "trusted", "reviewer": reviewer}
    if action == "rescan":
        return {"status": "unread" if before["status"] == "unread" else "review", "reviewer": None}
    return {"source": source_of([before["source"], "human"])} if action == "type" else {}


def apply(page: Page, action: str, reviewer: str, detail: dict[str, Any]) -> None:
    before = {"status": page.status, "source": page.source}
    for name, value in standing_after(action, reviewer, before).items():
        setattr(page, name, value)
    if action == "approve":
        page.findings = []
    elif action == "rescan":
        note = Finding(
            "rescan",
            f"{RESCAN} {detail.get('note', '')}".strip(),
            Box(0, 0, page.width, page.height),
        )
        page.findings = [note, *(finding for finding in page.findings if finding.code != "rescan")]
    elif action == "correct":
        _correct(page, detail)
    elif action == "type":
        _type_in(page, Box(*detail["box"] or NOWHERE), detail["text"])


def _correct(page: Page, detail: dict[str, Any]) -> None:
    """A word is known by its box, which stays the same when other words are added or removed.

    One that has none is known by its number, in the revision that the reviewer saw.
    """
    known, after = (detail["before"], *(detail["box"] or NOWHERE)), detail["after"]
    same = (at for at, word in enumerate(page.words) if word[:5] == known)
    at = next((at for at in same if page.has_look or at == detail.get("word")), None)
    if at is None:
        raise Conflict("someone else has changed this word; look at the page again")
    new = _spread(after, page.words[at])
    page.words[at : at + 1] = new
    renumber(page, lambda edge: edge + (len(new) - 1) * (edge > at))


def _type_in(page: Page, box: Box, text: str) -> None:
    lines = [line for line in text.splitlines() if line.strip()]
    height = (box.bottom - box.top) / len(lines)
    above = [
        at
        for at, b in enumerate(page.blocks)
        if (edges := page.box_of(b)).top <= box.top + height / 2 and edges.x0 < box.x1
    ]
    place = above[-1] + 1 if above else 0 if page.has_look else len(page.blocks)
    at = max((block.words.stop for block in page.blocks[:place]), default=0)
    runs: list[WordRange] = []
    typed: list[Word] = []
    for row, line in enumerate(lines):
        top = box.top + row * height
        words = _spread(
            line,
            Word(
                "",
                box.x0,
                round(top, 2),
                box.x1,
                round(top + height, 2),
                100.0,
                "human",
                round(min(height or 12, 12), 2),
            ),
        )
        runs.append((at + len(typed), at + len(typed) + len(words)))
        typed += words
    for block in page.blocks[place:]:
        shift(block, lambda edge: edge + len(typed))
    page.words[at:at] = typed
    page.blocks.insert(place, Block("paragraph", runs, box=None if page.has_look else NOWHERE))


def _spread(text: str, over: Word) -> list[Word]:
    """Share a box among the words of a text, by their lengths."""
    parts = text.split()
    unit, words, start = (over.x1 - over.x0) / max(1, len(" ".join(parts))), [], 0
    for part in parts:
        x0, x1 = (round(over.x0 + unit * letters, 2) for letters in (start, start + len(part)))
        words.append(
            over._replace(
                text=part,
                x0=x0,
                x1=max(x1, x0 + 0.01) if over.x1 else 0,
                confidence=100.0,
                source="human",
            )
        )
        start += len(part) + 1
    return words
