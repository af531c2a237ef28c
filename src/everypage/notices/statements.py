"""Cuts a package into sentences and cells, each with what stands around it."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, pairwise

from everypage.layout.document.flow import Flow, Passage, cell_words
from everypage.model.records import ASIDES, BlockKind, DocumentRecord, Page, files_of
from everypage.model.wording import BULLETS, MARKER
from everypage.notices.places import Placed

SENTENCE_BREAK = re.compile(
    r"(?<=[.?!])[\"”')\]⁰¹²³⁴⁵⁶⁷⁸⁹]{0,3}\s+(?=[\"“(\[]?[A-Z]|\([a-z0-9]{1,3}\)\s)"
)
ABBREVIATION = re.compile(
    r"(?:\b(?:[A-Za-z]|Mrs?|Ms|Dr|No|St|Inc|Co|Sec|Pub|Stat|Regs?|Ann|vs|Rev|Rs|Jan|Feb|Mar|Apr|Aug"
    r"|Sept?|Oct|Nov|Dec)|^\W*[\w.]{1,7})\.$"
)
LABEL = re.compile(r"[A-Z][\w()/.-]*(?: [\w()/#.-]+){0,5}: ")
JOINING = ("the", "a", "of", "to", "in", "and", "or", "for", "by", "at", "on", "see", "with")
SENTENCE_ENDS = (".", ":", "?", "!", ";")
LONGEST_LABEL = 120  # characters


@dataclass(eq=False)
class Statement:
    """A sentence, a heading, or as much of a cell."""

    text: str
    words: list[Placed]
    kind: BlockKind
    section: list[str]  # the headings above it, outermost first
    paragraph: str  # the notice's own number for it, or its place in the section
    opens: bool  # its paragraph or cell
    level: int = 0  # of its heading or item
    leads: list[Statement] = field(default_factory=list)  # that introduce its list
    before: str = ""  # the statement before it
    row: list[str] = field(default_factory=list)  # the texts of its table's row
    heads: list[str] = field(default_factory=list)  # and of its table's heading
    column: int = 0
    above: str = ""  # the cell above it
    page_in_file: int = 1

    @property
    def page(self) -> Page:
        return self.words[0][0]

    @property
    def file(self) -> str | None:
        return self.page.attachment

    @cached_property
    def labels(self) -> list[str]:
        """Return what a value at its start may stand beside or under, the nearest first."""
        if self.row:
            found = [*filter(None, self.row[: self.column][::-1])][:2]
            found += [self.before] * (not self.opens) + [self.above, *self.heads[self.column :][:1]]
        else:
            found = [self.before, *(lead.text for lead in self.leads[-1:]), *self.section[-1:]]
        return [text for text in dict.fromkeys(found) if 0 < len(text) <= LONGEST_LABEL]

    def words_in(self, start: int, end: int) -> list[Placed]:
        ends = list(accumulate(len(word.text) + 1 for _, word in self.words))
        return self.words[bisect_right(ends, start) : bisect_right(ends, max(start, end - 1)) + 1]


def statements_of(document: DocumentRecord) -> list[Statement]:
    flow, found = Flow(document.pages), list[Statement]()
    leads: list[tuple[int, Statement]] = []  # with the depth of each
    counts, last = Counter[tuple[str, ...]](), None
    for passage, words in _rejoined(flow):
        if passage.kind == "table":
            own = list(_of_table(passage))
        else:
            counts[key := tuple(passage.section)] += passage.kind != "heading"
            first = words[0][1].text
            number = (
                first if len(first) > 1 and MARKER.fullmatch(first) else f"¶{max(1, counts[key])}"
            )
            starts = {id(page.words[at]) for page, b in passage.parts for at, _ in b.lines}
            own = [
                Statement(
                    _text(part), part, passage.kind, passage.section, number, at == 0, passage.level
                )
                for at, part in enumerate(
                    _sentences(words, starts) if passage.kind != "heading" else [words]
                )
            ]
        if passage.kind not in ASIDES:
            depth = passage.level if passage.kind == "item" else -1
            is_listed = (
                passage.kind in ("item", "table")
                and last
                and last.file == passage.parts[0][0].attachment
            )
            leads = [
                lead for lead in leads if (lead[0] < depth or passage.kind == "table") and is_listed
            ]
            for each in own:
                each.leads = [lead for _, lead in leads] * each.opens
                each.before = last.text if last and last.file == each.file else ""
                last = each
            if passage.kind in ("paragraph", "item") and _introduces(own[-1].text):
                leads = [*(leads if len(own) == 1 else []), (depth, own[-1])]
        found += own
    firsts = {pages[0].attachment: pages[0].number for pages in files_of(document.pages)}
    for each in found:
        each.page_in_file = each.page.number - firsts[each.file] + 1
    return found


def _introduces(text: str) -> bool:
    return bool(
        re.search(
            r"([:—–]|--|\b(must|shall|should|will|to|be|that))$|following\b[^.]*\.?$|below\.$", text
        )
    )


def _rejoined(flow: Flow) -> Iterator[tuple[Passage, list[Placed]]]:
    """A paragraph that stops in mid-sentence takes in the next, if that goes on with it."""
    found: list[tuple[Passage, list[Placed]]] = []
    body: list[Placed] = []
    for passage in flow.passages(with_running=True):
        words = [] if passage.kind == "table" else flow.placed_words(passage.parts)
        is_open = (
            body
            and words
            and body[-1][0].attachment == words[0][0].attachment
            and not body[-1][1].text.endswith(SENTENCE_ENDS)
        )
        if passage.kind == "paragraph" and is_open and words[0][1].text[0].islower():
            body += words
            continue
        found.append((passage, words))
        if passage.kind not in ASIDES:
            body = words if passage.kind in ("paragraph", "item") else []
    return iter(found)


def _text(words: list[Placed]) -> str:
    return " ".join([word.text for _, word in words])


def _sentences(
    words: list[Placed], line_starts: Container[int] = (), at_bullets: bool = False
) -> Iterator[list[Placed]]:
    """`line_starts` holds the `id` of each word that starts a line."""
    if len(words) > 1 and words[0][1].text in BULLETS[:-4]:
        words = words[1:]
    text, start, first = _text(words), 0, 0
    ends = list(accumulate(len(word.text) + 1 for _, word in words))
    breaks = {found.end() for found in SENTENCE_BREAK.finditer(text)}
    bullets = {
        end
        for end, (_, word) in zip(ends, words[1:], strict=False)
        if at_bullets and word.text in BULLETS[:-4]
    }
    # A label at the start of a line begins a statement, though the line before had no full stop.
    bullets |= {
        end
        for end, ((_, one), (_, two)) in zip(ends, pairwise(words), strict=False)
        if id(two) in line_starts and LABEL.match(text, end) and one.text not in JOINING
    }
    for stop in sorted(breaks | bullets):
        if stop in bullets or not ABBREVIATION.search(text[start:stop].strip()):
            yield words[first : (first := bisect_right(ends, stop))]
            start = stop
    yield words[first:]


def _of_table(passage: Passage) -> Iterator[Statement]:
    heads: list[str] = []
    for page, table in ((page, block.table) for page, block in passage.parts if block.table):
        rows = table.rows()
        if table.header_rows and not heads:
            heads = [
                " ".join(filter(None, column))
                for column in zip(*rows[: table.header_rows], strict=True)
            ]
        for cell in table.cells:
            if table.repeats_header and cell.row < table.header_rows:
                continue
            is_head, words = (
                cell.row < table.header_rows,
                [(page, word) for word in cell_words(page, cell)],
            )
            for at, part in enumerate(_sentences(words, at_bullets=True) if words else ()):
                yield Statement(
                    _text(part), part, "table", passage.section, f"row {cell.row + 1}", at == 0,
                    row=rows[cell.row], heads=[] if is_head else heads, column=cell.col,
                    above=rows[cell.row - 1][cell.col] if cell.row else "",
                )  # fmt: skip
