"""The pages of a file that has no fixed look. Their words have no boxes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from everypage.model import limits
from everypage.model.errors import InputError
from everypage.model.geometry import NOWHERE, Box
from everypage.model.records import (
    Block,
    BlockKind,
    Cell,
    Finding,
    Metadata,
    Table,
    Word,
    spelled_out,
)
from everypage.sources.markup.runs import PLAIN, Run, hidden_apart, lines_of
from everypage.sources.source import Member

Lines = list[list[Word]]


class Drawing(NamedTuple):
    """A form made of text boxes and lines, with its words placed well enough to be put in order."""

    words: list[Word]
    rules: list[Box]


class Entry(NamedTuple):
    """A table's cell."""

    row: int
    col: int
    row_span: int
    col_span: int
    lines: Lines


@dataclass(slots=True)
class Leaf:
    words: list[Word] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    inserts: list[tuple[int, bytes | Drawing]] = field(default_factory=list)  # before a block
    findings: list[Finding] = field(default_factory=list)

    def add_lines(self, lines: Lines) -> list[tuple[int, int]]:
        runs = []
        for line in lines:
            self.words += line
            runs.append((len(self.words) - len(line), len(self.words)))
        return runs

    def close(self) -> None:
        pass


class Leaves:
    """Is written from start to end, and is then an open file."""

    def __init__(self) -> None:
        self._leaves, self.held = [Leaf()], list[Member]()
        self.metadata = Metadata()
        self._notes: list[tuple[BlockKind, Lines]] = []

    @property
    def is_fresh(self) -> bool:
        """Say whether the last page holds nothing but its header."""
        leaf = self._leaves[-1]
        return not leaf.inserts and all(block.kind == "header" for block in leaf.blocks)

    def turn(self) -> None:
        self.finish()
        self._leaves.append(Leaf())
        if len(self._leaves) > limits.PAGES:
            raise InputError(
                f"the file has more than the limit of {limits.PAGES:,} pages; split it"
            )

    def finish(self) -> Leaves:
        notes, self._notes = self._notes, []
        for kind, lines in notes:
            self.add(kind, lines)
        return self

    def shown(self, runs: list[Run]) -> Lines:
        """Return the lines that show, and note the hidden ones."""
        runs, hidden = hidden_apart(runs)
        self.note("comment", hidden, "Hidden text:")
        return lines_of(runs)

    def add(self, kind: BlockKind, lines: Lines, level: int = 0) -> Block | None:
        if not lines:
            return None
        leaf = self._leaves[-1]
        leaf.blocks.append(Block(kind, leaf.add_lines(lines), level, box=NOWHERE))
        return leaf.blocks[-1]

    def add_text(self, kind: BlockKind, text: str, level: int = 0) -> Block | None:
        return self.add(kind, lines_of([(text, PLAIN)]), level)

    def note(self, kind: BlockKind, runs: Sequence[Run], lead: str = "") -> None:
        """Add a block at the end of the page."""
        if any(text.strip() for text, _ in runs):
            self._notes.append((kind, lines_of([(lead + " ", PLAIN), *runs])))

    def add_table(
        self, entries: Sequence[Entry], header_rows: int, continues: bool = False
    ) -> None:
        """Rows and columns in which no text starts are left out."""
        filled = sorted((entry for entry in entries if entry.lines), key=lambda entry: entry[:2])
        rows, columns = _renumbered({e.row for e in filled}), _renumbered({e.col for e in filled})
        if len(columns) < 2 and not continues:
            for entry in filled:
                self.add("paragraph", entry.lines)
            return
        if len(rows) * len(columns) > limits.TABLE_PLACES:
            message = (
                f"A table has more than the limit of {limits.TABLE_PLACES:,} places. Split it."
            )
            self.hold("too-large", message)
            return
        leaf, cells, runs, last = self._leaves[-1], [], [], max(rows, default=0)
        for _, same in groupby(filled, lambda entry: entry.row):
            start = len(leaf.words)
            for row, col, down, across, lines in same:
                words = lines[0] if len(lines) == 1 else [word for line in lines for word in line]
                down = (
                    down
                    if down == 1
                    else sum(each in rows for each in range(row, min(row + down, last + 1)))
                )
                across = (
                    across if across == 1 else sum(col <= each < col + across for each in columns)
                )
                (run,) = leaf.add_lines([words])
                cells.append(Cell(rows[row], columns[col], down, across, spelled_out(words), run))
            runs.append((start, len(leaf.words)))
        if cells:
            table = Table(cells, sum(row < header_rows for row in rows))
            leaf.blocks.append(Block("table", runs, 0, continues, table, NOWHERE))

    def add_figure(self, text: str = "") -> None:
        leaf = self._leaves[-1]
        leaf.blocks.append(Block("figure", leaf.add_lines(lines_of([(text, PLAIN)])), box=NOWHERE))

    def insert(self, thing: bytes | Drawing) -> None:
        """Add a picture or a form, which is read when its page is."""
        leaf = self._leaves[-1]
        leaf.inserts.append((len(leaf.blocks), thing))

    def hold(self, code: str, message: str) -> None:
        if (finding := Finding(code, message, NOWHERE)) not in self._leaves[-1].findings:
            self._leaves[-1].findings.append(finding)

    def page_count(self) -> int:
        return len(self._leaves)

    def sheet(self, index: int) -> Leaf:
        return self._leaves[index]

    def members(self) -> list[Member]:
        return self.held

    def close(self) -> None:
        pass


def _renumbered(numbers: set[int]) -> dict[int, int]:
    return {number: at for at, number in enumerate(sorted(numbers))}
