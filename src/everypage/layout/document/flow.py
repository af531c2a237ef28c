"""The document as running text: paragraphs and tables rejoined across lines, columns and pages."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from everypage.layout.document.repeats import Printings
from everypage.model.records import ASIDES, RUNNING, Block, BlockKind, DocumentRecord, Page
from everypage.model.wording import joined

LETTERS = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
BROKEN = re.compile(r"([^\W\d_]+)-$")


@dataclass(slots=True)
class Passage:
    kind: BlockKind
    level: int
    parts: list[tuple[Page, Block]]
    section: list[str]  # the headings above it, outermost first

    def rows(self) -> list[list[str]]:
        """Return a table's rows, without the headings that later pages repeat."""
        tables = [block.table for _, block in self.parts if block.table]
        return [row for t in tables for row in t.rows()[t.header_rows if t.repeats_header else 0 :]]


class Flow:
    def __init__(self, document: DocumentRecord) -> None:
        self._document = document

    def passages(self, with_running: bool = False) -> list[Passage]:
        """Return the text in reading order; `with_running`, also headers and footers when new."""
        passages: list[Passage] = []
        trail: list[tuple[int, str]] = []
        body, printings = None, Printings()
        for page in self._document.pages:
            for block in page.blocks:
                if block.continues and body:
                    body.parts.append((page, block))
                elif block.kind not in RUNNING or (with_running and printings.is_new(page, block)):
                    if block.kind == "heading":
                        trail = [step for step in trail if step[0] < block.level]
                        trail.append((block.level, self.text(page.lines_of(block))))
                    passages.append(
                        Passage(
                            block.kind, block.level, [(page, block)], [title for _, title in trail]
                        )
                    )
                    body = body if block.kind in ASIDES else passages[-1]
        return passages

    def text_of(self, passage: Passage) -> str:
        return self.text([line for page, block in passage.parts for line in page.lines_of(block)])

    def text(self, lines: list[str]) -> str:
        return joined(self._mended(lines))

    def _mended(self, lines: list[str]) -> Iterator[str]:
        """Take out the hyphens that only break a word over two lines."""
        held = ""
        for line, following in zip(lines, [*lines[1:], ""], strict=True):
            start, rest = line.endswith("-") and BROKEN.search(line[-40:]), LETTERS.match(following)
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

    @cached_property
    def _vocabulary(self) -> set[str]:
        known: set[str] = set()
        for page in self._document.pages:
            known.update(LETTERS.findall(re.sub(r"\S+-\n\S+", " ", page.text.lower())))
        return known
