"""Reads PDFs as the product does, and gives each word the tag of the text under it."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from everypage.layout.page.phrases import main_angle
from everypage.model.geometry import Box, around
from everypage.model.options import Options
from everypage.model.pixels import edges_of, shares_in
from everypage.model.records import Tag, Word
from everypage.ocr.registry import choose, engine_for
from everypage.page.accounting import account_for
from everypage.page.textlayer.belief import believed
from everypage.sources.files import close_all, opened
from everypage.sources.sheet import Sheet
from everypage.sources.source import Source
from training.layout.html.theme import number_in

UNTAGGED = Tag("", 0)
NARROWEST_COLUMN_POINTS = 70
FLOWING = ("paragraph", "item", "footnote")


class Example(NamedTuple):
    words: list[Word]
    rules: list[Box]
    figures: list[Box]
    page: Box
    tags: list[Tag]  # one for each word
    is_real: bool


def examples(
    pdf: bytes, recognised: Iterable[bool], inks: Sequence[list[Tag]] = ()
) -> Iterator[Example]:
    """Without `inks`, which are each page's tags by colour, the file's own tags are taken."""
    file = opened(Source("", hashlib.sha256(pdf).hexdigest(), data=pdf), ())
    for index, is_recognised in zip(range(file.page_count()), recognised, strict=False):
        sheet = file.sheet(index)
        if tagged := _by_colour(sheet, inks[index]) if inks else _by_author(sheet):
            yield from _example(sheet, list(_in_pieces(tagged)), is_recognised, not inks)
        sheet.close()
    close_all()


def _by_author(sheet: Sheet) -> list[tuple[Tag, Box]]:
    sheet.text_layer()
    tags, edges = sheet.tags()
    return list(zip(tags, map(Box._make, edges.tolist()), strict=True))


def _by_colour(sheet: Sheet, tags: list[Tag]) -> list[tuple[Tag, Box]]:
    if not (layer := sheet.text_layer()):
        return []
    numbers = map(number_in, (layer.run_colours @ [1 << 16, 1 << 8, 1]).tolist())
    return [
        (tags[n], box)
        for n, box in zip(numbers, map(Box._make, layer.run_boxes.tolist()), strict=True)
        if 0 < n < len(tags)
    ]


def _in_pieces(tagged: list[tuple[Tag, Box]]) -> Iterator[tuple[Tag, Box]]:
    """A paragraph that runs on into another column is two blocks, with numbers in their order."""
    blocks: dict[Tag, list[Box]] = {}
    for tag, box in tagged:
        blocks.setdefault(tag, []).append(box)
    for tag, boxes in blocks.items():
        boxes.sort()
        reach = np.maximum.accumulate([box.x1 for box in boxes])
        cuts = [
            0,
            *(
                at
                for at in range(1, len(boxes))
                if tag.role in FLOWING and _is_new_column(boxes, at, reach[at - 1])
            ),
            len(boxes),
        ]
        for piece, (start, end) in enumerate(pairwise(cuts)):
            role = "paragraph" if piece and tag.role == "item" else tag.role
            yield from (
                (tag._replace(role=role, block=tag.block * 8 + piece), box)
                for box in boxes[start:end]
            )


def _is_new_column(boxes: list[Box], at: int, reach: float) -> bool:
    """The boxes are in order from the left, and those before `at` end at `reach`."""
    if boxes[at].x0 < reach + 5:
        return False
    left, right = around(boxes[:at]), around(boxes[at:])
    line = 1.5 * max(box.bottom - box.top for box in boxes)
    is_higher = right.top < left.top - line / 2 and right.bottom < left.bottom + line
    return left.x1 - left.x0 > NARROWEST_COLUMN_POINTS and (
        is_higher or left.bottom - left.top > 4 * line
    )


def _example(
    sheet: Sheet, tagged: list[tuple[Tag, Box]], is_recognised: bool, is_real: bool
) -> Iterator[Example]:
    options = Options()
    engine = engine_for(choose(options), options.page_timeout)
    account = account_for(sheet, believed(sheet, is_recognised), engine, options.ocr_max_dim)
    if account.words:
        edges = edges_of(box for _, box in tagged)
        shares = [shares_in(word, edges) for word in account.words]
        tags = [tagged[each.argmax()][0] if each.max() > 0.3 else UNTAGGED for each in shares]
        rules = account.rules_at(main_angle(account.words))
        yield Example(
            account.words,
            rules,
            account.figures,
            Box(0, 0, sheet.width, sheet.height),
            tags,
            is_real,
        )
