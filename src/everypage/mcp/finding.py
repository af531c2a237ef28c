"""A document's outline, one section of it, and the sentences that hold some words."""

import re
from collections.abc import Iterator
from dataclasses import replace
from textwrap import shorten

from everypage.layout.document.headings import title_of
from everypage.mcp.results import Heading, Hit
from everypage.model.errors import UsageError
from everypage.model.records import RUNNING, Block, DocumentRecord, Page, spelled_out, status_of
from everypage.notices.places import Places
from everypage.notices.statements import Statement

LONGEST_QUOTE, LONGEST_TITLE = 700, 200  # characters
Part = tuple[Page, Block]


def _sections(document: DocumentRecord) -> Iterator[tuple[list[Part], slice]]:
    """Yield all the blocks, with those that each heading owns."""
    parts = [(page, b) for page in document.pages for b in page.blocks if b.kind not in RUNNING]
    starts = [
        at
        for at, (page, block) in enumerate(parts)
        if block.kind == "heading" or page.attachment != parts[at - 1][0].attachment
    ]
    for n, start in enumerate(starts):
        page, block = parts[start]
        ends = (
            at
            for at in map(starts.__getitem__, range(n + 1, len(starts)))
            if parts[at][0].attachment != page.attachment or parts[at][1].level <= block.level
        )
        if block.kind == "heading":
            yield parts, slice(start, next(ends, len(parts)))


def outline_of(document: DocumentRecord) -> list[Heading]:
    return [
        Heading(
            section=number,
            title=title_of(page, block)[:LONGEST_TITLE],
            level=block.level,
            attachment=page.attachment,
            first_page=page.number,
            last_page=parts[own.stop - 1][0].number,
        )
        for number, (parts, own) in enumerate(_sections(document), start=1)
        for page, block in [parts[own.start]]
    ]


def section_of(document: DocumentRecord, number: int) -> DocumentRecord:
    """Return a document that has only this section, and any unread pages within it."""
    for at, (parts, own) in enumerate(_sections(document), start=1):
        if at == number:
            kept = {id(block) for _, block in parts[own]}
            first, last = parts[own.start][0].number, parts[own.stop - 1][0].number
            pages = [
                replace(page, blocks=[block for block in page.blocks if id(block) in kept])
                for page in document.pages
                if first <= page.number <= last
            ]
            return replace(document, pages=pages)
    raise UsageError(f"there is no section {number}; get_outline lists them")


def hits_in(document: DocumentRecord, statements: list[Statement], query: str) -> list[Hit]:
    """A word may also stand in the label, heading or file name; such hits come last."""
    if not (terms := re.findall(r"\w+", query.casefold())):
        raise UsageError("the query has no word")
    words = [re.compile(rf"(?<!\w){re.escape(term)}") for term in terms]
    phrase, places, found = (
        re.compile(r"\W+".join(map(re.escape, terms))),
        Places(document),
        dict[tuple[int, str], tuple[tuple[int, bool], Statement]](),
    )
    for each in statements:
        own = sum(bool(word.search(each.text.casefold())) for word in words)
        around = [each.text, *each.row, *each.labels, *each.section[-2:], each.file or ""]
        if own and all(
            word.search(" ".join(around).replace("_", " ").casefold()) for word in words
        ):
            text = " | ".join(each.row) or spelled_out([word for _, word in each.words])
            rank = own + bool(phrase.search(each.text.casefold())), bool(re.search(r"\d", text))
            found.setdefault((each.page.number, text), (rank, each))
    return [
        Hit(
            text=_around(text, words[0]),
            label=shorten(" | ".join(each.heads) or each.before, LONGEST_TITLE),
            section=" > ".join(each.section[-2:])[:LONGEST_TITLE],
            status=status_of(page for page, _ in each.words),
            **places.of(each.words),
        )
        for (_, text), (_, each) in sorted(found.items(), key=lambda hit: hit[1][0], reverse=True)
    ]


def _around(text: str, word: re.Pattern[str]) -> str:
    found = word.search(text.lower()) if len(text) > LONGEST_QUOTE else None
    start = max(0, found.start() - LONGEST_QUOTE // 2) if found else 0
    return (
        "…" * bool(start)
        + text[start : start + LONGEST_QUOTE]
        + "…" * (len(text) > start + LONGEST_QUOTE)
    )
