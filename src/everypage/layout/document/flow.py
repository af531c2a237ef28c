"""The document as running text: paragraphs and tables rejoined across lines, columns and pages."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from everypage.layout.document.repeats import Printings
from everypage.layout.document.trail import under_headings
from everypage.model.records import (
    ASIDES,
    RUNNING,
    Block,
    BlockKind,
    Cell,
    Page,
    Word,
    files_of,
)
from everypage.model.wording import joined

LETTERS = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
BROKEN = re.compile(r"([^\W\d_]+)[-\u2010]$")
DASHES = "-\u2010\u2011–"


@dataclass(slots=True)
class Passage:
    kind: BlockKind
    level: int
    parts: list[tuple[Page, Block]]
    section: list[str]  # the headings above it, outermost first

    def rows(self) -> list[list[str]]:
        """Return a table's rows, without the headings that later pages repeat."""
        tables = [block.table for _, block in self.parts if block.table]
        return evened([row for t in tables for row in t.rows()[t.header_rows * t.repeats_header :]])


def evened(rows: list[list[str]]) -> list[list[str]]:
    width = max(map(len, rows), default=0)
    return [row + [""] * (width - len(row)) for row in rows]


def cell_words(page: Page, cell: Cell) -> list[Word]:
    """Return the words of a cell's text, in which a line that ends in a hyphen runs on."""
    words: list[Word] = []
    for word in page.words[slice(*cell.words)]:
        if (
            words
            and words[-1].text[-1] in DASHES
            and (whole := words[-1].text + word.text) in cell.text
        ):
            words[-1] = words[-1]._replace(text=whole)
        else:
            words.append(word)
    return words


class Flow:
    def __init__(self, pages: Sequence[Page] = ()) -> None:
        self._pages, self._vocabulary = pages, set[str]()
        self.learn(pages)

    def passages(self, with_running: bool = False) -> list[Passage]:
        """Return the text in reading order; `with_running`, also headers and footers when new."""
        return [
            each for pages in files_of(self._pages) for each in self._passages(pages, with_running)
        ]

    def _passages(self, pages: list[Page], with_running: bool) -> list[Passage]:
        passages: list[Passage] = []
        body, printings = None, Printings()
        for page, block, titles in under_headings(pages, lambda p, b: self.text(p.lines_of(b))):
            if not block.lines:
                continue
            if block.continues and body and bool(block.table) == (body.kind == "table"):
                body.parts.append((page, block))
            elif block.kind not in RUNNING or (with_running and printings.is_new(page, block)):
                passages.append(Passage(block.kind, block.level, [(page, block)], titles))
                body = body if block.kind in ASIDES else passages[-1]
        return passages

    def words(self, parts: list[tuple[Page, Block]]) -> list[Word]:
        """Return the words of `text`, each that a line's end broke as one."""
        return [word for _, word in self.placed_words(parts)]

    def placed_words(self, parts: list[tuple[Page, Block]]) -> list[tuple[Page, Word]]:
        words: list[tuple[Page, Word]] = []
        for page, (start, end) in ((page, line) for page, block in parts for line in block.lines):
            if words and (
                whole := self._rejoined(last := words[-1][1], first := page.words[start])
            ):
                sure = min(last.confidence, first.confidence)
                words[-1], start = (
                    (words[-1][0], last._replace(text=whole, confidence=sure)),
                    start + 1,
                )
            words += [(page, word) for word in page.words[start:end]]
        return words

    def _rejoined(self, last: Word, first: Word) -> str | None:
        if last.struck != first.struck:
            return None
        if (
            first.link
            and "/" in last.text
            and (last.text + first.text).strip("().,;") in first.link
        ):
            return last.text + first.text
        whole = self.text([last.text, first.text]) if last.text[-1] in DASHES else " "
        return None if " " in whole else whole

    def text(self, lines: list[str]) -> str:
        return joined(self._mended(lines))

    def _mended(self, lines: list[str]) -> Iterator[str]:
        """Take out the hyphens that only break a word over two lines."""
        held = ""
        for line, following in pairwise([*lines, ""]):
            start, rest = (
                line[-1:] in DASHES and BROKEN.search(line[-40:]),
                LETTERS.match(following),
            )
            if (
                start
                and rest
                and rest[0].islower()
                and self._is_one_word(start[1].lower(), rest[0], line)
            ):
                held += line[:-1]
            else:
                yield held + line
                held = ""

    def _is_one_word(self, start: str, rest: str, line: str) -> bool:
        """The rest of the document shows how it spells the word, or that both halves are words."""
        if start + rest in self._vocabulary:
            return True
        if (
            rest in ("and", "or", "to")
            or "-" in rest
            or re.search(r"[-/@]", line.rpartition(" ")[2][:-1])
        ):
            return False
        halves_are_words = len(rest) > 3 and rest in self._vocabulary and start in self._vocabulary
        return (
            f"{start}-{rest}" not in self._vocabulary
            and not halves_are_words
            and start not in ("non", "self", "well", "e")
        )

    def learn(self, pages: Iterable[Page]) -> None:
        """Take these pages' spellings into account too."""
        for page in pages:
            words = [word.text for word in page.words]
            for start, end in (line for block in page.blocks for line in block.lines):
                if end > start and end < len(words) and words[end - 1][1:].endswith("-"):
                    words[end - 1] = words[end] = ""  # the halves of a broken word are no words
            new = set(words) - self._vocabulary
            self._vocabulary.update(LETTERS.findall(" ".join(new).lower()))
