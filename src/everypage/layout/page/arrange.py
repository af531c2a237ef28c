"""Lays out one page: its account in, and out come its words in reading order and their blocks."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import batched, compress, groupby
from typing import cast

from everypage.layout.page.direction import in_reading_direction
from everypage.layout.page.grid import Grid, grid_of
from everypage.layout.page.groups import Group, groups_of
from everypage.layout.page.judgement import OPENS_ITEM, Judgement, judged
from everypage.layout.page.order import Order
from everypage.layout.page.phrases import Phrase, levelled, main_angle, rows_of, turned_back
from everypage.layout.page.rules import Rules
from everypage.layout.page.scene import Scene, scene_of
from everypage.layout.page.shapes import MARKERS, shape_of
from everypage.model.editing import shift
from everypage.model.geometry import Box, around, overlap
from everypage.model.pixels import Tagged, edges_of, shares_between
from everypage.model.records import (
    RUNNING,
    Block,
    BlockKind,
    Cell,
    Table,
    Tag,
    Word,
    WordRange,
    spelled_out,
)
from everypage.model.wording import joined

INDENT_EMS = 0.6  # an item that starts this much further in than another lies under it
OPENING_WORDS = ("A", "I", "An", "As", "At", "By", "If", "In", "It", "No", "On", "To", "We")
BOX_RIM_EMS = 0.3  # by which a drawn box may pass its sign
PHRASES_AT_ONCE = 200  # which bounds the memory on a crowded page
LONGEST_TITLE = 35  # words
PLACES = {"header": 0, "numbers": 1, "footnote": 3, "footer": 4}  # around the body, which is 2
GROUND_SHARE = 0.3  # of a block; a figure that lies behind more is its ground, and in no column


@dataclass(slots=True)
class Layout:
    angle: float = 0.0  # of most of the text
    words: list[Word] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)

    def add_lines(self, lines: Iterable[Sequence[Word]]) -> list[WordRange]:
        runs = []
        for line in lines:
            self.words += in_reading_direction(line)
            runs.append((len(self.words) - len(line), len(self.words)))
        return runs


def arrange(
    words: list[Word],
    rules_at: Callable[[float], list[Box]],
    page: Box,
    figures: Sequence[Box] = (),
    tagged: Tagged | None = None,
) -> Layout:
    """`rules_at` gives the rules of the page turned back by an angle."""
    layout = Layout(main_angle(words))
    if not words:
        layout.blocks += [Block("figure", [], box=box) for box in figures]
        return layout
    scene = scene_of(
        words,
        Rules(_without_tick_boxes(rules_at(layout.angle), words, layout.angle)),
        figures,
        page,
    )
    own_tags = _tags_of(scene.phrases, tagged or Tagged())
    judgement = judged(scene, own_tags)
    groups = groups_of(scene, judgement)
    # Text that runs another way is laid out by itself, unless it heads a column or labels a figure.
    apart = [group for group in groups if _runs_another_way(group, scene.phrases)]
    turned = [word for group in apart for at in group.members for word in scene.phrases[at].words]
    if len(turned) == len(words):
        apart, turned = [], []
    top = min((word.top for word in set(words) - set(turned)), default=0) if turned else 0
    _add_turned(layout, [word for word in turned if word.bottom <= top], page)
    _Writer(layout, scene, judgement, own_tags).add_all([g for g in groups if g not in apart])
    _add_turned(layout, [word for word in turned if word.bottom > top], page)
    return layout


def _without_tick_boxes(rules: list[Box], words: list[Word], angle: float) -> list[Box]:
    """A box's own side would part it from its label."""
    if not rules or not (boxes := levelled((w for w in words if w.text in "☐☒"), angle)):
        return rules
    edges = edges_of(around([box]).grown(BOX_RIM_EMS * box.word.size) for box in boxes)
    inward = (edges_of(rules)[:, None] - edges) * [1, 1, -1, -1]
    return list(compress(rules, inward.min(2).max(1) <= 0))


def _tags_of(phrases: list[Phrase], tagged: Tagged) -> list[Tag | None]:
    """A phrase has the tag of the run that covers most of its middle word."""
    found: list[Tag | None] = [None] * len(phrases)
    worded = [at for at, phrase in enumerate(phrases) if phrase.tokens and tagged.tags]
    for some in batched(worded, PHRASES_AT_ONCE, strict=False):
        words = edges_of(t[len(t) // 2].word for t in (phrases[at].tokens for at in some))
        shares = shares_between(words, tagged.edges)
        for at, best, share in zip(some, shares.argmax(1), shares.max(1), strict=True):
            found[at] = tagged.tags[best] if share else None
    return found


def _runs_another_way(group: Group, phrases: list[Phrase]) -> bool:
    turned = sum(phrases[at].is_turned for at in group.members)
    return group.role != "figure" and turned > len(group.members) / 2


def _is_within_body(group: Group, texts: list[Group], em: float) -> bool:
    """No text of the body stands over a header, under a footer, or close under a footnote."""
    if group.role == "footnote":
        return any(
            other.role == "paragraph" and -em / 2 < other.top - group.bottom < em
            for other in texts
            if other.x0 < group.x1 and other.x1 > group.x0
        )
    return group.role in RUNNING and any(
        other.bottom <= group.top if group.role == "header" else other.top >= group.bottom
        for other in texts
        if other.role not in PLACES and other.x0 < group.x1 and other.x1 > group.x0
    )


def _may_be(kind: str, words: list[Word]) -> bool:
    if kind == "code":  # a recognised word has no face, and its pitch is only a guess
        return any(word.fixed_pitch or not word.face for word in words)
    return kind != "heading" or (
        len(words) <= LONGEST_TITLE and any(c.isalpha() for word in words for c in word.text)
    )


def _add_turned(layout: Layout, words: list[Word], page: Box) -> None:
    other, before = arrange(words, lambda _: [], page), len(layout.words)
    for block in other.blocks:
        shift(block, lambda edge: edge + before)
        if block.kind == "heading":  # a stamp or a watermark owns no section
            block.kind = "paragraph"
    layout.words += other.words
    layout.blocks += other.blocks


class _Writer:
    """Adds one scene's groups to a layout."""

    def __init__(
        self, layout: Layout, scene: Scene, judgement: Judgement, tags: list[Tag | None]
    ) -> None:
        self._layout, self._scene, self._judgement, self._tags = layout, scene, judgement, tags
        self._indents: list[float] = []  # of the items that are open
        self._last: Group | None = None

    def add_all(self, groups: list[Group]) -> None:
        grids = {
            g: grid_of(g.cells, self._scene, self._judgement)
            for g in groups
            if g.role == "table" and g.cells
        }
        groups = [part for g in groups for part in (g.cells if grids.get(g, g) is None else [g])]
        texts = [group for group in groups if group.role != "figure"]
        for group in [group for group in texts if _is_within_body(group, texts, self._scene.em)]:
            group.role = "paragraph"
        parts: list[list[Group]] = [[] for _ in range(len(PLACES) + 1)]
        for group in groups:
            is_ground = not group.members and any(
                overlap(group, text) > GROUND_SHARE for text in texts
            )
            parts[1 if is_ground else PLACES.get(group.role, 2)].append(group)
        order = Order(groups, self._judgement, self._scene.em)
        for group in (group for part in parts for group in order.of(part)):
            grid = grids.get(group)
            self._layout.blocks.append(self._table(grid) if grid else self._block(group))

    def _lines(self, members: list[int]) -> list[list[Word]]:
        phrases = [self._scene.phrases[at] for at in members]
        if phrases and all(phrase.is_turned for phrase in phrases):
            words = [word for phrase in phrases for word in phrase.words]
            return [
                [token.word for token in row] for row in rows_of(levelled(words, words[0].angle))
            ]
        level = rows_of(phrase for phrase in phrases if not phrase.is_turned)
        rows = [*level, *([phrase] for phrase in phrases if phrase.is_turned)]
        return [[word for phrase in row for word in phrase.words] for row in rows]

    def _block(self, group: Group) -> Block:
        kind = {"numbers": "header", "table": "paragraph"}.get(group.role, group.role)
        lines = self._lines(group.members)
        if kind == "formula":  # the parts of a fraction or a sum make sense only as they were set
            own = {word for line in lines for word in line}
            if all(word.source != "ocr" for word in own):
                lines = [[word for word in self._scene.words if word in own]]
        block = Block(cast(BlockKind, kind), self._layout.add_lines(lines))
        if kind == "figure":
            block.box = turned_back(group, -self._layout.angle)
        elif not _may_be(kind, [word for line in lines for word in line]):
            block.kind = "paragraph"
        elif kind == "heading":
            block.level = tag.level if (tag := self._tags[group.members[0]]) else 0
        elif kind == "paragraph":
            opening = rows_of(self._scene.phrases[at] for at in group.members)[0]
            first_line = [at for at in group.members if self._scene.phrases[at] in opening]
            first = lines[0][0].text  # a bullet may be misread as any one character
            is_marked = shape_of(first) < MARKERS or len(first) < 3 or not first[0].isalnum()
            is_marked &= first not in OPENING_WORDS
            if is_marked and self._judgement.flags[first_line, OPENS_ITEM].mean() > 0:
                block.kind = "item"
            block.level = self._depth(group, opening[0], block.kind == "item")
        return block

    def _depth(self, group: Group, first: Phrase, is_item: bool) -> int:
        if self._last and group.x0 > self._last.x1:  # another column
            self._indents = [x - self._last.x0 + group.x0 for x in self._indents]
        self._last = group
        self._indents = [x for x in self._indents if x < first.x0 - INDENT_EMS * first.size]
        self._indents += [first.x0] * is_item
        return len(self._indents) - 1 if is_item else 0

    def _table(self, grid: Grid) -> Block:
        layout, cells, rows = self._layout, [], []
        for _, row in groupby(grid.cells, key=lambda cell: cell.rows.start):
            start = len(layout.words)
            for cell in row:
                lines = layout.add_lines(self._lines(cell.members))
                text = joined(spelled_out(layout.words[slice(*line)]) for line in lines)
                place = cell.rows.start, cell.columns.start, len(cell.rows), len(cell.columns)
                cells.append(Cell(*place, text, (lines[0][0], lines[-1][1])))
            rows.append((start, len(layout.words)))
        return Block("table", rows, table=Table(cells, grid.header_rows))
