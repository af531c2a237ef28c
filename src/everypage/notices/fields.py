"""Finds every value that a notice gives for each field, the best first."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from everypage.model.geometry import around, edges_or_none
from everypage.model.records import DocumentRecord, Page, Word, source_of
from everypage.notices import values
from everypage.notices.labels import CUES, HINTED, LABELLED, SUPERSEDED, Cue
from everypage.notices.models import FieldValue

LONGEST_VALUE = 260  # characters
NEXT_IN_LIST = re.compile(
    r"(?:\s?\([^)]{1,30}\))?[,;]?\s?(?:and|or"
    r"|to)?\s?(?i:(?:new|revised|now|changed to|extended to)[\w ]{0,20}?:?\s)?"
)
REPLACEMENT = re.compile(r"(?i)new|revised|now|to\b")
OTHER_DATE = re.compile(r"(?i)(pre-?|preliminary |intent |question |concept )\s?$")
MOST_VALUES, MOST_HINTS = 12, 2


class Found(NamedTuple):
    value: FieldValue
    strength: float
    group: int  # values that one label lists together, like several cycles' dates, share this


class PageText:
    """A page's words as one string. Blocks and table cells end in a line break."""

    def __init__(self, page: Page) -> None:
        self.page = page
        ends = {block.words.stop for block in page.blocks} | {
            c.words[1] for t in page.tables for c in t.cells
        }
        parts = [
            word.text + ("\n" if at + 1 in ends else " ") for at, word in enumerate(page.words)
        ]
        self.text, self._starts = "".join(parts), [0, *accumulate(map(len, parts))]

    def words(self, start: int, end: int) -> list[Word]:
        return self.page.words[
            bisect_right(self._starts, start) - 1 : bisect_right(self._starts, max(start, end - 1))
        ]

    def below(self, start: int, end: int) -> int | None:
        """Return where the text starts that stands just under a label."""
        if not self.page.has_look:  # so it is the cell under the label's
            last = bisect_right(self._starts, end - 1) - 1
            for table in self.page.tables:
                for cell in (each for each in table.cells if each.words[0] <= last < each.words[1]):
                    place = cell.row + cell.row_span, cell.col
                    return next(
                        (self._starts[c.words[0]] for c in table.cells if c[:2] == place), None
                    )
            return None
        label = around(self.words(start, end))
        line = label.bottom - label.top
        under = (
            at
            for at, w in enumerate(self.page.words)
            if 0 < w.top - label.top - line / 2 < 1.6 * line and w.x1 > label.x0 and w.x0 < label.x1
        )
        return next((self._starts[at] for at in under), None)


def find_fields(document: DocumentRecord) -> dict[str, list[Found]]:
    texts = [PageText(page) for page in document.pages]
    found = {
        name: _best_first([f for text in texts for cue in cues for f in _values_on(text, cue)])
        for name, cues in CUES.items()
    }
    found["title"] = found["title"] or list(_cover_title(document))
    return found


def _values_on(page: PageText, cue: Cue) -> Iterator[Found]:
    text = page.text
    if not cue.reach:  # the form alone
        for match in cue.form.pattern.finditer(text):
            yield _found(
                page,
                cue,
                match.start(),
                match,
                superseded=bool(SUPERSEDED.search(text, max(0, match.start() - 50), match.start())),
            )
        return
    for lead in cue.lead.finditer(text):
        before = text[max(0, lead.start() - 50) : lead.start()].rpartition("\n")[2]
        if cue.form is values.DATE and OTHER_DATE.search(before):
            continue
        first = _value_at(text, lead.end(), cue)
        if (
            not first
            and cue.strength == LABELLED
            and cue.form is not values.LINE
            and (under := page.below(*lead.span()))
        ):
            first = _value_at(text, under, cue._replace(reach=0))
        listed = list(_listed(text, first, cue)) if first else []
        for match, following in zip(listed, [*listed[1:], None], strict=False):
            replaced = (
                following and REPLACEMENT.search(text, match.end(), following.start())
            ) or SUPERSEDED.search(before + " " + text[lead.end() : match.start()])
            yield _found(
                page,
                cue,
                lead.start(),
                match,
                superseded=bool(replaced)
                and cue.form in (values.DATE, values.IDENTIFIER, values.AMOUNT),
            )


def _value_at(text: str, start: int, cue: Cue) -> re.Match[str] | None:
    match = cue.form.pattern.search(text, start, start + cue.reach + LONGEST_VALUE)
    if not match or match.start() - start > cue.reach or not cue.tail.match(text, match.end()):
        return None
    between = text[start : match.start()]
    return None if re.search(r"[a-z]{3}\.\s[A-Z]|\w.*\n", between) else match


def _listed(text: str, first: re.Match[str], cue: Cue) -> Iterator[re.Match[str]]:
    match: re.Match[str] | None = first
    while match:
        yield match
        joint = (
            NEXT_IN_LIST.match(text, match.end())
            if cue.form in (values.DATE, values.LISTING)
            else None
        )
        match = cue.form.pattern.match(text, joint.end()) if joint else None


def _found(page: PageText, cue: Cue, start: int, match: re.Match[str], superseded: bool) -> Found:
    words = page.words(*match.span())
    value = _located(
        page.page,
        words,
        page.text[start : match.end()] if 0 <= match.end() - start < 300 else match[0],
    )
    try:
        value.value = cue.form.parse(match)
    except ValueError as error:
        value.problems.append(f"{error}.")
    # Values in one list are cycles; an old date beside its replacement is a conflict to show.
    group = hash((page.page.number, start, superseded))
    strength = cue.strength - 0.5 * superseded
    if superseded and cue.form in (
        values.IDENTIFIER,
        values.KNOWN_IDENTIFIER,
    ):  # a predecessor's number is another notice's
        strength = 0
    return Found(value, strength, group)


def _located(page: Page, words: list[Word], quoted: str) -> FieldValue:
    source, confidence = (
        source_of(word.source for word in words),
        min(word.confidence for word in words),
    )
    return FieldValue(
        value=None,
        page=page.number,
        box=edges_or_none(around(words)),
        text=" ".join(quoted.split()),
        source=source,
        confidence=confidence,
    )


def identity(value: FieldValue) -> object:
    """Return what two statements of one value share. A date's time does not count."""
    if isinstance(value.value, str):
        return (
            value.value[:10] if re.match(r"\d{4}-\d\d-\d\d", value.value) else value.value.lower()
        )
    return value.text if value.value is None else value.value


def _best_first(found: list[Found]) -> list[Found]:
    """Keep each value once, from its surest place. Hints count only if there is nothing better."""
    votes = Counter(identity(each.value) for each in found)
    groups = Counter[int]()
    for each in found:
        groups[each.group] = max(groups[each.group], votes[identity(each.value)])
    found = sorted(found, key=lambda f: (-f.strength, f.value.value is None, -groups[f.group]))
    floor = HINTED + 0.5 if found and found[0].strength > HINTED else HINTED
    distinct: dict[object, Found] = {}
    for each in (f for f in found if f.strength >= floor):
        kept = distinct.setdefault(identity(each.value), each)
        if each.strength == kept.strength and each.value.confidence > kept.value.confidence + 5:
            distinct[identity(each.value)] = kept._replace(value=each.value)
    return list(distinct.values())[: MOST_VALUES if floor > HINTED else MOST_HINTS]


def _cover_title(document: DocumentRecord) -> Iterator[Found]:
    """With no label, the title is the largest heading on the first page that names no agency."""
    for page in document.pages[:1]:
        headings = [
            page.words[b.words]
            for b in page.blocks
            if b.kind == "heading" and b.words.stop - b.words.start > 2
        ]
        texts = [(words, " ".join(word.text for word in words)) for words in headings]
        if titles := [
            (words, text) for words, text in texts if not values.AGENCY.pattern.match(text)
        ]:
            words, text = max(titles, key=lambda title: title[0][0].size)
            yield Found(_located(page, words, text).model_copy(update={"value": text}), HINTED, 0)
