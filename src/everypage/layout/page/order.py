"""Puts phrases and tables in reading order, telling columns of prose from columns of a table."""

from collections.abc import Iterator
from itertools import pairwise

from everypage.layout.page.bands import bands, channels, split_at
from everypage.layout.page.grid import Grid
from everypage.layout.page.phrases import (
    BULLETS,
    SAME_ROW_EMS,
    Phrase,
    Rules,
    flows,
    phrase_of,
    rows_of,
)
from everypage.layout.page.tables import unruled_table

DEEPEST = 12  # columns within columns
PAIRED_SHARE = 0.75  # of the sparser side's entries, level with a line on the other side
TAB_EMS = 2.0  # wider than justifying ever stretches a space

Item = Phrase | Grid
TextColumn = list[Phrase]  # whole lines that follow each other down the page


def in_reading_order(
    items: list[Item], rules: Rules, em: float, depth: int = 0
) -> Iterator[TextColumn | Grid]:
    column: TextColumn = []
    for band in bands(items, em):
        parts = _side_by_side(band, em) if depth < DEEPEST else [band]
        pieces = (
            [p for part in parts for p in in_reading_order(part, rules, em, depth + 1)]
            if len(parts) > 1
            else list(_stacked(band, rules, em))
        )
        for piece in pieces:
            if isinstance(piece, list) and len(parts) == 1:
                column += piece
                continue
            if column:
                yield column
            column = []
            yield piece
    if column:
        yield column


def _stacked(band: list[Item], rules: Rules, em: float) -> Iterator[TextColumn | Grid]:
    phrases = [item for item in band if isinstance(item, Phrase)]
    if grids := sorted((item for item in band if isinstance(item, Grid)), key=lambda g: g.top):
        for grid in grids:
            yield _lines([p for p in phrases if p.middle < grid.top])
            yield grid
            phrases = [p for p in phrases if p.middle >= grid.top]
        yield _lines(phrases)
    elif channels(phrases, em) and (found := unruled_table(phrases, rules)):
        yield from (_lines(found[0]), found[1], _lines(found[2]))
    else:
        yield _lines(phrases)


def _lines(phrases: list[Phrase]) -> TextColumn:
    return [row[0] if len(row) == 1 else _as_one(row) for row in rows_of(phrases)]


def _as_one(row: list[Phrase]) -> Phrase:
    line = phrase_of([token for phrase in row for token in phrase.tokens])
    line.is_gappy = any(b.x0 - a.x1 > TAB_EMS * line.size for a, b in pairwise(row))
    return line


def _side_by_side(band: list[Item], em: float) -> list[list[Item]]:
    """Split a band at the channels whose two sides are read one after the other."""
    places = channels(band, em)
    sides = split_at(band, places)
    return split_at(
        band,
        [
            x
            for x, (left, right) in zip(places, pairwise(sides), strict=True)
            if not _read_across(left, right, sides)
        ],
    )


def _read_across(left_items: list[Item], right_items: list[Item], sides: list[list[Item]]) -> bool:
    left, right = (
        [i for i in items if isinstance(i, Phrase)] for items in (left_items, right_items)
    )
    if len(left) < len(left_items) or len(right) < len(right_items):
        return False
    if (_has_bullets(left) and not _are_figures(right)) or (
        _has_labels(left) and _has_labels(right)
    ):
        return False
    if len(sides) == 2 and (_are_two_stacks(left, right) or _is_beside_title(left, right)):
        return False
    left_flows, right_flows = flows(left), flows(right)
    if left_flows and right_flows:
        return False
    if right_flows:
        openers = [p for p in right if not p.text[0].islower()]
        return (
            _share_level(_entries(left), right if _are_figures(left) else openers) >= PAIRED_SHARE
        )
    if left_flows:
        return _share_level(right, left) >= PAIRED_SHARE and (
            _are_figures(right) or len(right) < 3 or len(sides) > 2
        )
    others = [
        i
        for side in sides
        if side is not left_items and side is not right_items
        for i in side
        if isinstance(i, Phrase) and i.is_figure
    ]
    return max(
        _share_level(_entries(left), right + others), _share_level(_entries(right), left + others)
    ) >= PAIRED_SHARE and not _are_both_long(left, right)


def _are_both_long(left: list[Phrase], right: list[Phrase]) -> bool:
    """A few lines of prose on each side are still two columns."""
    return all(
        len(side) > 1 and sum(len(p.tokens) for p in side) > 5 * len(side) for side in (left, right)
    )


def _are_two_stacks(left: list[Phrase], right: list[Phrase]) -> bool:
    """Too few lines for a table, set close on each side: two addresses, or two labelled values."""
    stacked = all(
        len(side) == 2 and abs(side[0].middle - side[1].middle) < 1.5 * side[0].size
        for side in (left, right)
    )
    return (
        stacked
        and not any(phrase.text.endswith(":") for phrase in left)
        and not any(p.is_figure for p in right)
    )


def _is_beside_title(left: list[Phrase], right: list[Phrase]) -> bool:
    smaller, larger = sorted(max(phrase.size for phrase in side) for side in (left, right))
    return larger > 2 * smaller and len(left) + len(right) > 3


def _has_labels(phrases: list[Phrase]) -> bool:
    """Say whether a column holds labels with their values under them."""
    return (
        len(phrases) > 3
        and 0.2 < sum(phrase.text.endswith(":") for phrase in phrases) / len(phrases) < 0.7
    )


def _has_bullets(phrases: list[Phrase]) -> bool:
    return sum(phrase.text[0] in BULLETS[:-4] and len(phrase.tokens) > 1 for phrase in phrases) > 1


def _are_figures(phrases: list[Phrase]) -> bool:
    return sum(phrase.is_figure for phrase in phrases) > 0.7 * len(phrases)


def _entries(phrases: list[Phrase]) -> list[Phrase]:
    """Return the phrases that are not the wrapped remainder of the one above."""
    ordered = sorted(phrases, key=lambda phrase: phrase.top)
    return ordered[:1] + [
        b
        for a, b in pairwise(ordered)
        if not (b.text[0].islower() and b.top - a.bottom < 0.5 * b.size)
    ]


def _share_level(these: list[Phrase], those: list[Phrase]) -> float:
    step = 0.5 * SAME_ROW_EMS * these[0].size
    levels = {round(phrase.middle / step) for phrase in those}
    return sum(
        any(round(p.middle / step) + near in levels for near in (-1, 0, 1)) for p in these
    ) / len(these)
