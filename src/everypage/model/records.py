"""The records that every stage shares. Lengths are points from the top left of the page."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, islice, pairwise, repeat
from typing import Any, Literal, NamedTuple

from everypage.model.errors import Exit
from everypage.model.geometry import Box
from everypage.model.options import PageRanges

WordSource = Literal["native", "ocr", "human"]
PageSource = Literal["native", "ocr", "mixed", "blank"]
Status = Literal["trusted", "review", "unread"]
BlockKind = Literal[
    "heading", "paragraph", "item", "table", "figure", "caption", "code", "formula", "footnote",
    "header", "footer", "comment",
]  # fmt: skip
RUNNING = ("header", "footer")
ASIDES = (*RUNNING, "footnote", "comment", "figure", "caption")  # a paragraph runs on past these
PLACE_KEYS = ("x0", "x1", "top", "doctop", "bottom", "height", "width")
OFTEN_ALIKE = ("text", "top", "bottom", "confidence", "size", "angle", "face")  # on one page
WordRange = tuple[int, int]  # the start and end of a run of a page's words


class Word(NamedTuple):
    text: str
    x0: float
    top: float
    x1: float
    bottom: float
    confidence: float  # the chance, 0 to 100, that `text` is exactly right
    source: WordSource
    size: float  # the em
    angle: float = 0.0  # degrees clockwise from reading left to right
    bold: bool = False
    italic: bool = False
    struck: bool = False
    fixed_pitch: bool = False
    face: int = 0  # shared by stored words of one font and colour; 0 where that is not known
    link: str | None = None

    @property
    def length(self) -> float:
        """The word's extent in its reading direction."""
        cos, sin = abs(math.cos(math.radians(self.angle))), abs(math.sin(math.radians(self.angle)))
        if cos >= sin:
            return max(0.1, (self.x1 - self.x0 - self.size * sin) / cos)
        return max(0.1, (self.bottom - self.top - self.size * cos) / sin)


class Finding(NamedTuple):
    """A reason not to trust a page: its code, a sentence for a person, and where to look."""

    code: str
    message: str
    box: Box


class Tag(NamedTuple):
    """What a file's author says of a stretch of text."""

    role: str  # a block's kind, or `running`
    block: int  # its paragraph or cell, counted in the order of reading
    level: int = 0  # a heading's
    table: int = 0  # counted from 1
    heads_column: bool = False
    spans_columns: bool = False


class Mark(NamedTuple):
    """A patch of ink that is no word of the first reading, and what it was taken for."""

    kind: str
    box: Box


def spelled_out(words: Sequence[Word]) -> str:
    """Join a line's words, with `~~` around those that are struck out."""
    if not any([word.struck for word in words]):  # noqa: C419  (a list is faster here)
        return " ".join([word.text for word in words])
    runs = groupby(words, lambda word: "~~" if word.struck else "")
    return " ".join(sign + " ".join(word.text for word in run) + sign for sign, run in runs)


class Cell(NamedTuple):
    row: int
    col: int
    row_span: int
    col_span: int
    text: str
    words: WordRange


@dataclass(slots=True)
class Table:
    cells: list[Cell]
    header_rows: int = 1
    repeats_header: bool = False  # of the table on the page before, which this one continues

    @property
    def columns(self) -> int:
        return max(cell.col + cell.col_span for cell in self.cells)

    def rows(self) -> list[list[str]]:
        """Return the cells' text as a grid; a merged cell's stands in its top left place."""
        height = max(cell.row + cell.row_span for cell in self.cells)
        width = self.columns
        grid = [[""] * width for _ in range(height)]
        for cell in self.cells:
            grid[cell.row][cell.col] = cell.text
        return grid


@dataclass(slots=True)
class Block:
    """A heading, paragraph or the like. A table's lines are its rows; a figure may have none."""

    kind: BlockKind
    lines: list[WordRange]
    level: int = 0  # a heading's depth from 1, or a list item's from 0
    continues: bool = False  # the last block of its kind, from another column or page
    table: Table | None = None
    box: Box | None = None  # where it is not the one around its words
    verbatim: str | None = None  # code with its spaces, where there are no boxes to show them

    @property
    def words(self) -> slice:
        return slice(self.lines[0][0], self.lines[-1][1]) if self.lines else slice(0, 0)


@dataclass(slots=True)
class Page:
    number: int
    width: float
    height: float
    source: PageSource
    status: Status
    route: str  # why the page was read the way it was
    words: list[Word] = field(default_factory=list)  # in reading order
    blocks: list[Block] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    rotation: int = 0  # degrees clockwise by which the text lies turned, to the nearest 90
    skew: float = 0.0  # and the degrees beyond that
    engine: dict[str, str] | None = None  # name, version, weights and language
    attachment: str | None = None
    reviewer: str | None = None
    marks: list[Mark] = field(default_factory=list)
    doctop: float = 0.0  # the heights of the pages before
    seconds: dict[str, float] = field(default_factory=dict, compare=False)  # by stage

    def __reduce__(self) -> tuple[Any, ...]:
        """Words pass between processes as columns, so that equal values can be shared."""
        others = {name: getattr(self, name) for name in self.__slots__ if name != "words"}
        return _unpickled, (others, list(zip(*self.words, strict=True)))

    @property
    def has_look(self) -> bool:
        """A Word file's page, a sheet and the like have no size, and their words no boxes."""
        return self.width > 0

    @property
    def reasons(self) -> list[str]:
        return list(dict.fromkeys(finding.code for finding in self.findings))

    @property
    def confidence(self) -> float:
        """The mean over the page's words; with none, 100 for a trusted page and otherwise 0."""
        if not self.words:
            return 100.0 if self.status == "trusted" else 0.0
        return round(sum(word.confidence for word in self.words) / len(self.words), 1)

    @property
    def tables(self) -> list[Table]:
        return [block.table for block in self.blocks if block.table]

    @property
    def text(self) -> str:
        return "\n\n".join("\n".join(self.lines_of(block)) for block in self.blocks if block.lines)

    def lines_of(self, block: Block) -> list[str]:
        return [spelled_out(self.words[start:end]) for start, end in block.lines]

    def box_of(self, block: Block) -> Box:
        if block.box:
            return block.box
        _, x0, top, x1, bottom = islice(zip(*self.words[block.words], strict=False), 5)
        return Box(min(x0), min(top), max(x1), max(bottom))

    def emptied(self) -> Page:
        """Return the page's verdict without its content."""
        return replace(self, words=[], blocks=[], marks=[])

    @property
    def page_number(self) -> int:
        return self.number

    @property
    def bbox(self) -> tuple[float, float, float, float] | None:
        return (0, 0, self.width, self.height) if self.has_look else None

    def to_markdown(self) -> str:
        """Return this page alone, with its header and footer, and with no page marker."""
        from everypage.export.markdown.document import of_page

        return of_page(self)

    def extract_table(self) -> list[list[str]] | None:
        """Return the table that has the most cells."""
        return max(self.tables, key=lambda table: len(table.cells)).rows() if self.tables else None

    def extract_text(self) -> str:
        return self.text

    def extract_words(self) -> list[dict[str, Any]]:
        """Return the words with pdfplumber's keys, plus `confidence` and `source`."""
        unknown = {} if self.has_look else dict.fromkeys(PLACE_KEYS)
        return [
            {
                "text": word.text,
                "x0": word.x0,
                "x1": word.x1,
                "top": word.top,
                "doctop": self.doctop + word.top,
                "bottom": word.bottom,
                "upright": (quarter := round(word.angle / 90) % 4) % 2 == 0,
                "height": word.bottom - word.top,
                "width": word.x1 - word.x0,
                "direction": ("ltr", "ttb", "rtl", "btt")[quarter],
                "confidence": word.confidence,
                "source": word.source,
                **unknown,
            }
            for word in self.words
        ]

    def extract_tables(self) -> list[list[list[str]]]:
        return [table.rows() for table in self.tables]


def _unpickled(others: dict[str, Any], columns: list[tuple[Any, ...]]) -> Page:
    shared = (
        map(dict[Any, Any]().setdefault, column, column, strict=True)
        if name in OFTEN_ALIKE
        else column
        for name, column in zip(Word._fields, columns, strict=False)
    )
    return Page(**others, words=list(map(tuple.__new__, repeat(Word), zip(*shared, strict=True))))


def status_of(pages: Iterable[Page]) -> Status:
    statuses = {page.status for page in pages}
    return "unread" if "unread" in statuses else "review" if "review" in statuses else "trusted"


def files_of(pages: Iterable[Page]) -> Iterator[list[Page]]:
    """Yield the pages of each file in a container."""
    return (list(same) for _, same in groupby(pages, lambda page: page.attachment))


def stack(pages: list[Page]) -> None:
    for before, page in pairwise(pages):
        page.doctop = before.doctop + before.height


def source_of(sources: Iterable[str]) -> PageSource:
    """Return the source of several words or pages together. Typed corrections count as OCR."""
    kinds = {"ocr" if source == "human" else source for source in sources} - {"blank"}
    if len(kinds) > 1 or "mixed" in kinds:
        return "mixed"
    return "native" if "native" in kinds else "ocr" if kinds else "blank"


@dataclass(slots=True)
class Section:
    title: str
    level: int
    first_page: int
    last_page: int
    sections: list[Section] = field(default_factory=list)


class Metadata(NamedTuple):
    """What a file says of itself. Nothing checks it, and it is often a template's."""

    title: str | None = None
    author: str | None = None
    created: str | None = None  # in ISO 8601
    modified: str | None = None


@dataclass(slots=True)
class DocumentRecord:
    path: str
    sha256: str
    pages: list[Page]
    page_count: int  # of the whole file; `pages` has fewer if only some were asked for
    sections: list[Section] = field(default_factory=list)
    attachments: list[str] = field(default_factory=list)  # that an older version did not read
    profile: str = "default"
    past_the_end: PageRanges = ()  # that were asked for, and end after the file does
    metadata: Metadata = field(default_factory=Metadata)

    @property
    def status(self) -> Status:
        lacks_range = any(first > self.page_count for first, _ in self.past_the_end)
        return "unread" if self.attachments or lacks_range else status_of(self.pages)

    @property
    def exit_status(self) -> Exit:
        return Exit[self.status.upper()]
