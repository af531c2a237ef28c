"""Finds a table's columns, from its rules and from the gaps that its rows share."""

from bisect import bisect_right
from dataclasses import dataclass, field
from itertools import pairwise

from everypage.layout.page.phrases import FIGURE, Phrase, Rules, phrase_of
from everypage.model.geometry import Box

FIGURE_GAP_EMS = 0.33  # two figures this far apart are two cells


@dataclass(slots=True)
class TableColumn:
    x0: float
    x1: float
    rows: set[int] = field(default_factory=set)
    figures: int = 0
    wall: float | None = None  # where a rule stands on its left


def cut_finely(phrase: Phrase) -> list[Phrase]:
    """Split a phrase at gaps that prose would not have, since tables are often set tight."""
    pieces = [[phrase.tokens[0]]]
    prose = sum(token.word.text.isalpha() for token in phrase.tokens) > 5
    for before, token in pairwise(phrase.tokens):
        gap = (token.x0 - before.x1) / phrase.size
        figures = all(
            FIGURE.fullmatch(t.word.text) and t.word.text not in "–—-" for t in (before, token)
        )
        if not prose and figures and gap > FIGURE_GAP_EMS and before.word.text[-1] not in ",;–-":
            pieces.append([])
        pieces[-1].append(token)
    return [phrase] if len(pieces) == 1 else [phrase_of(piece) for piece in pieces]


def find_columns(rows: list[list[Phrase]], area: Box, rules: Rules) -> list[TableColumn]:
    walls = _walls(rows, area, rules)
    columns = _gathered(rows, walls)
    fully_ruled = bool(walls)
    merged: list[TableColumn] = []
    for column in columns:
        last = merged[-1] if merged else None
        between = (
            walls[bisect_right(walls, last.x1 - 1) : bisect_right(walls, column.x0 + 1)]
            if last
            else []
        )
        column.wall = between[-1] if between else None
        if last and not between and not _stand_apart(last, column, fully_ruled):
            merged[-1] = TableColumn(
                last.x0,
                column.x1,
                last.rows | column.rows,
                last.figures + column.figures,
                last.wall,
            )
        else:
            merged.append(column)
    return merged


def _walls(rows: list[list[Phrase]], area: Box, rules: Rules) -> list[float]:
    """Return the places of the upright rules that have text on both sides."""
    left, right = min(row[0].x1 for row in rows), max(row[-1].x0 for row in rows)
    walls: list[float] = []
    for rule in rules.down_between(left - 1, right + 1):
        inside = min(rule.bottom, area.bottom) - max(rule.top, area.top)
        if inside > min(25.0, 0.6 * (area.bottom - area.top)) and not (
            walls and rule.x0 - walls[-1] < 4
        ):
            walls.append(rule.x0)
    return walls


def _gathered(rows: list[list[Phrase]], walls: list[float]) -> list[TableColumn]:
    """Grow columns from the fullest rows. A phrase that reaches two columns spans them."""
    columns: list[TableColumn] = []
    placed = [(number, phrase) for number, row in enumerate(rows) for phrase in row]
    fullest = sorted(map(len, rows))[len(rows) * 3 // 4]
    placed.sort(
        key=lambda each: (
            len(rows[each[0]]) < fullest,
            not each[1].is_figure,
            each[1].x1 - each[1].x0,
        )
    )
    for number, phrase in placed:
        if bisect_right(walls, phrase.x0 + 2) < bisect_right(walls, phrase.x1 - 2):
            continue
        met = [c for c in columns if c.x0 < phrase.x1 and phrase.x0 < c.x1]
        if len(met) > 1 and any(a.rows & b.rows for a, b in pairwise(met)):
            continue
        column = TableColumn(
            min([phrase.x0, *(c.x0 for c in met)]),
            max([phrase.x1, *(c.x1 for c in met)]),
            {number},
            phrase.is_figure,
        )
        for other in met:
            column.rows |= other.rows
            column.figures += other.figures
        columns = sorted(
            [column, *(c for c in columns if all(c is not m for m in met))], key=lambda c: c.x0
        )
    return _without_strays(columns, walls)


def _without_strays(columns: list[TableColumn], walls: list[float]) -> list[TableColumn]:
    """Drop a lone phrase that stands in the gap between columns: it heads both."""
    return [
        column
        for before, column, after in zip(
            [None, *columns], columns, [*columns[1:], None], strict=False
        )
        if not (
            before
            and after
            and len(column.rows) == 1
            and not column.rows & (before.rows | after.rows)
            and bisect_right(walls, before.x1) >= bisect_right(walls, after.x0) - 1
        )
    ]


def _stand_apart(left: TableColumn, right: TableColumn, among_rules: bool) -> bool:
    shared = len(left.rows & right.rows)
    if among_rules:
        fewer = min(len(left.rows), len(right.rows))
        return (
            shared >= 3
            and shared > 0.6 * max(len(left.rows), len(right.rows))
            and right.figures > 0.6 * fewer
        )
    return shared > 0
