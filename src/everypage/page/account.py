"""Accounts for every patch of a page's ink: as a word, a rule, a mark, a figure or clutter.

What is none of these is left over, and holds the page. Typed and scanned pages take the same way.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from statistics import median

import numpy as np

from everypage.layout.page.arrange import main_angle
from everypage.model.geometry import Box, around, overlap
from everypage.model.pixels import Floats, Picture, edges_of, gathered, plainest, shares_in
from everypage.model.records import Mark, Word
from everypage.ocr.engine import Engine, Reading
from everypage.page.first_reading import FirstReading, read_whole, reading_scale
from everypage.page.ink.combs import with_combs_joined
from everypage.page.ink.figures import figures_of
from everypage.page.ink.frame import Frame
from everypage.page.ink.leftovers import SURE, SURELY_WRITING, Unsettled, settled
from everypage.page.ink.rules import rules_of
from everypage.page.ink.signs import SIGNS, signs_of
from everypage.page.ink.spots import Spot, spots_of
from everypage.page.ink.streaks import streaks_of
from everypage.page.ink.strikes import struck_among
from everypage.page.ink.view import View
from everypage.page.textlayer.belief import Stored
from everypage.sources.sheet import Sheet

USUAL_EM_POINTS, EM_POINTS = 11.0, (7.0, 20.0)  # where there are few words; and the range
FEWEST_WORDS = 5
EM_PIXELS = 16.0  # of a scan's text in the view; the sorter knows 12 to 21
VIEW_PIXELS = 16_000_000


@dataclass(frozen=True)
class Account:
    """All that the layout and the gate see of a page."""

    words: list[Word]
    rules_at: Callable[[float], list[Box]] = lambda _: []
    marks: list[Mark] = field(default_factory=list)
    figures: list[Box] = field(default_factory=list)
    illegible: list[Box] = field(default_factory=list)
    foreign: list[Box] = field(default_factory=list)
    rings: list[Box] = field(default_factory=list)
    streaks: list[Box] = field(default_factory=list)
    shrunk_to_dpi: int = 0


def account_for(sheet: Sheet, stored: Stored, engine: Engine, longest_side: int) -> Account:
    if not stored.is_scan and stored.pictures is None:  # it draws nothing but believed words
        return Account(stored.words)
    scale = reading_scale(sheet, longest_side, stored.is_scan)
    first = read_whole(sheet, stored, engine, scale) if stored.is_scan else None
    read = first.reading if first else Reading()
    frame, view = _view(sheet, stored, first)
    spots = _outside(spots_of(view, frame), sheet.extras.choice_boxes)
    figures = figures_of(spots, sheet, [*stored.words, *read.words], view.em / frame.scale)
    words = _with_strikes(view, stored.words, figures) + read.words
    page = Unsettled(
        [*stored.still_drawn, *read.words],
        read,
        spots,
        figures,
        [] if first else figures,
        _not_yet_read(stored.disbelieved, read.words),
        frame,
        view.em / frame.scale,
    )

    def draw(box: Box) -> Picture:
        if first:
            return first.picture.part(box)
        return sheet.picture(scale, box.within(sheet.width, sheet.height), stored.hiding, True)

    more = settled(page, draw, engine)
    words = [
        w for w in words + more.words if w.confidence >= SURE or not page.is_in_figure(around([w]))
    ]
    marked = _outside(
        [s for s in spots if not page.is_in_figure(s.box)], [around([w]) for w in more.words]
    )
    signs = signs_of(view, frame, marked, words, "ocr" if first and not stored.words else "native")
    blackouts = [sign for sign in signs if sign.text == SIGNS["blackout"]]
    smears = _holding(marked, "smear", page.em)
    return Account(
        with_combs_joined(view, frame, words) + signs,
        partial(rules_of, view, frame),
        [Mark(spot.kind, spot.box) for spot in spots if spot.kind != "figure"]
        + [Mark("figure", box) for box in figures],
        figures,
        [
            box
            for box in [*read.illegible, *more.illegible, *smears]
            if not page.is_in_figure(box) and not any(overlap(box, b) > 0.5 for b in blackouts)
        ],
        more.foreign,
        _holding([s for s in spots if not page.is_in_figure(s.box)], "ring", page.em),
        list(streaks_of(view, frame, read.words)),
        round(scale * 72) if first and scale < sheet.own_scale() else 0,
    )


def _view(sheet: Sheet, stored: Stored, first: FirstReading | None) -> tuple[Frame, View]:
    recognised = first.reading.words if first else []
    words = stored.words + recognised
    em = median(word.size for word in words) if len(words) >= FEWEST_WORDS else USUAL_EM_POINTS
    if stored.pictures:
        (shown, rest), scale = stored.pictures, stored.pictures[0].scale
        em = float(np.clip(em, *EM_POINTS))
    else:
        assert first
        shown = rest = first.picture
        scale = min(
            EM_PIXELS / em, 2 * shown.scale, (VIEW_PIXELS / sheet.width / sheet.height) ** 0.5
        )
    frame = Frame(sheet.width, sheet.height, scale, main_angle(words))
    left = plainest(frame.levelled(rest))
    whole = left if shown is rest else frame.levelled(shown)
    return frame, View(
        whole, left, max(6.0, em * scale), frame.boxes(recognised), frame.boxes(stored.words)
    )


def _with_strikes(view: View, words: list[Word], figures: list[Box]) -> list[Word]:
    words = list(words)
    for at in np.flatnonzero(struck_among(view)).tolist():
        if (
            any(map(str.isalnum, words[at].text))
            and not shares_in(words[at], edges_of(figures)).any()
        ):
            words[at] = words[at]._replace(struck=True)
    return words


def _outside(spots: list[Spot], boxes: list[Box]) -> list[Spot]:
    """Leave out the spots that lie in any of these boxes, which explain them."""
    edges = edges_of(box.grown(1) for box in boxes)
    return [spot for spot in spots if not _is_within(spot.box, edges)] if boxes else spots


def _is_within(box: Box, edges: Floats) -> bool:
    areas = (edges[:, 2] - edges[:, 0]) * (edges[:, 3] - edges[:, 1])
    is_larger = 2 * areas > (box.x1 - box.x0) * (box.bottom - box.top)
    return bool((is_larger & (shares_in(box, edges) > 0.7)).any())


def _not_yet_read(disbelieved: list[Word], read: list[Word]) -> list[Box]:
    edges = edges_of(read)
    return [around([w]) for w in disbelieved if len(w.text) > 1 and not shares_in(w, edges).any()]


def _holding(spots: list[Spot], kind: str, em: float) -> list[Box]:
    sure = (spot.box for spot in spots if spot.kind == kind and spot.chance > SURELY_WRITING)
    return gathered(edges_of(sure), em / 2)
