"""Accounts for every patch of a page's ink: as a word, a rule, a mark, a figure or clutter.

What is none of these is left over, and holds the page. Typed and scanned pages take the same way.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from everypage.layout.page.phrases import chains_in, levelled
from everypage.model.geometry import Box, around, overlap
from everypage.model.pixels import Floats, Picture, areas_of, edges_of, gathered, shares_in
from everypage.model.records import Mark, Word
from everypage.ocr.engine import Engine, Reading
from everypage.page.account import Account
from everypage.page.first_reading import FirstReading, read_whole, reading_scale
from everypage.page.ink.choices import is_drawn_square, with_filled_boxes_ticked
from everypage.page.ink.combs import with_combs_joined
from everypage.page.ink.figures import figures_of, with_much_unread
from everypage.page.ink.frame import Frame
from everypage.page.ink.leftovers import SURE, SURELY_WRITING, Unsettled, settled
from everypage.page.ink.rules import rules_of
from everypage.page.ink.show_through import without_show_through
from everypage.page.ink.signatures import with_stray_scrawls_as_writing
from everypage.page.ink.signs import SIGNS, signs_of, with_covers_as_blackouts
from everypage.page.ink.spots import Spot, spots_of
from everypage.page.ink.streaks import streaks_of
from everypage.page.ink.strikes import struck_among, through_part_of_a_figure
from everypage.page.ink.underlines import hidden_underscores, with_underscores
from everypage.page.ink.view import View
from everypage.page.textlayer.stored import Backdrop, Stored
from everypage.page.viewing import text_size, view_of
from everypage.sources.sheet import Sheet

SMALLEST_RING_EMS = 0.8


def account_for(sheet: Sheet, stored: Stored, engine: Engine, longest_side: int) -> Account:
    stored = replace(stored, words=with_filled_boxes_ticked(stored.words, lambda w: w.text == "■"))
    account = Account(stored.words, lambda _: stored.rules)
    if not (stored.is_scan or stored.backdrops):  # only believed words and plain rules
        return account
    scale = reading_scale(sheet, longest_side, stored.is_scan)
    if stored.is_scan:
        first = read_whole(sheet, stored, engine, scale)
        em = text_size(stored.words + first.reading.words)
        return _account(sheet, stored, engine, scale, em, first, *stored.backdrops)
    em = text_size(stored.words)
    for backdrop in stored.backdrops:
        so_far = replace(stored, words=account.words)
        account = account.followed_by(_account(sheet, so_far, engine, scale, em, None, backdrop))
    return account


def _account(
    sheet: Sheet,
    stored: Stored,
    engine: Engine,
    scale: float,
    em: float,
    first: FirstReading | None,
    backdrop: Backdrop | None = None,
) -> Account:
    """Account for a backdrop's ink, or else for the first reading's picture."""
    read = first.reading if first else Reading()
    source = backdrop or first
    assert source
    frame, view = view_of(source.picture, bool(backdrop), stored.words, read.words, em)

    def draw(box: Box) -> Picture:
        if first:
            return first.picture.part(box)
        return sheet.picture(scale, box.within(sheet.width, sheet.height), stored.hiding, True)

    spots = _outside(spots_of(view, frame, backdrop and backdrop.doubts), sheet.extras.choice_boxes)
    spots = with_covers_as_blackouts(view, spots, stored.covered)
    hidden = list(hidden_underscores(view, frame, read.words))
    spots, read = without_show_through(view, frame, spots, read, draw, engine)
    spots, joined = with_underscores(view, frame, spots, read.words)
    read = replace(read, words=joined)
    page = _unsettled(sheet, stored, read, spots, frame, view)
    more = settled(page, draw, engine)
    seen = _without_shadows(read.words + more.words, stored.words)
    words = _with_strikes(view, stored.words, page.figures + page.captioned) + seen
    labels = _labels(words, page)
    dropped = {word for word in labels if word.confidence < SURE}
    words = [word for word in words if word not in dropped] if dropped else words
    marked = [spot for spot in page.spots if not page.is_in_figure(spot.box)]
    unread = _outside(marked, [around([word]) for word in more.words])
    signs = signs_of(view, frame, unread, words, "ocr" if first and not stored.words else "native")
    illegible = [*read.illegible, *more.illegible, *hidden, *_holding(unread, "smear", page.em)]
    illegible += through_part_of_a_figure(unread, words, page.em)
    lost = [*illegible, *sorted(around([word]) for word in dropped)]
    return Account(
        with_filled_boxes_ticked(
            with_combs_joined(view, frame, words) + signs, partial(is_drawn_square, view, frame)
        ),
        lambda angle: rules_of(view, frame, angle),
        [Mark(spot.kind, spot.box) for spot in page.spots if spot.kind != "figure"]
        + [Mark("figure", box) for box in page.figures + page.captioned],
        labels,
        _unexcused(illegible, page, signs) + with_much_unread(page.figures, words, lost, page.em),
        more.foreign,
        [box for box in _holding(marked, "ring", page.em) if _is_round_a_word(box, words, page.em)],
        list(streaks_of(view, frame, read.words)),
        round(scale * 72) if first and scale < sheet.own_scale() else 0,
    )


def _unsettled(
    sheet: Sheet, stored: Stored, read: Reading, spots: list[Spot], frame: Frame, view: View
) -> Unsettled:
    words, em = [*stored.words, *read.words], view.em / frame.scale
    spots = with_stray_scrawls_as_writing(view, spots, words, em)
    figures, captioned = figures_of(spots, frame, sheet, words, em)
    signatures = [spot.box for spot in spots if spot.kind == "signature"]
    unseen = [] if stored.is_scan else figures + captioned + signatures
    must_read = _not_yet_read(stored.disbelieved, read.words)
    return Unsettled(
        [*stored.still_drawn, *read.words],
        read,
        spots,
        figures,
        captioned,
        unseen,
        must_read,
        frame,
        em,
    )


def _labels(words: list[Word], page: Unsettled) -> frozenset[Word]:
    """Return the recognised words of short lines within figures."""
    recognised = [word for word in words if word.source == "ocr"]
    if not (page.figures and recognised):
        return frozenset()
    chains = chains_in(levelled(recognised, page.frame.angle))
    lines = ([token.word for token in chain] for chain in chains)
    return frozenset(word for line in lines if page.is_in_figure(around(line)) for word in line)


def _unexcused(illegible: list[Box], page: Unsettled, signs: list[Word]) -> list[Box]:
    blackouts = edges_of(sign for sign in signs if sign.text == SIGNS["blackout"])
    return [
        box
        for box in illegible
        if not (page.is_in_figure(box) or (shares_in(box, blackouts) > 0.5).any())
    ]


def _is_round_a_word(ring: Box, words: list[Word], em: float) -> bool:
    """Only an arc of it may have been found. With no word, it is a button or an ornament."""
    is_large = max(ring.x1 - ring.x0, ring.bottom - ring.top) > SMALLEST_RING_EMS * em
    lettered = edges_of(word for word in words if any(map(str.isalnum, word.text)))
    return is_large and bool(shares_in(ring.grown(em / 3), lettered).any())


def _without_shadows(recognised: list[Word], stored: list[Word]) -> list[Word]:
    """Slides draw a picture of a word, as its shadow or glow, under the word itself."""
    same: dict[str, list[Word]] = {}
    for word in stored if recognised else ():
        same.setdefault(word.text, []).append(word)
    return [
        w for w in recognised if not any(overlap(w, each) > 0.5 for each in same.get(w.text, ()))
    ]


def _with_strikes(view: View, words: list[Word], figures: list[Box]) -> list[Word]:
    words, drawn = list(words), edges_of(figures)
    for at in np.flatnonzero(struck_among(view)).tolist():
        if any(map(str.isalnum, words[at].text)) and not shares_in(words[at], drawn).any():
            words[at] = words[at]._replace(struck=True)
    return words


def _outside(spots: list[Spot], boxes: list[Box]) -> list[Spot]:
    """Leave out the spots that lie in any of these boxes, which explain them."""
    edges = edges_of(box.grown(1) for box in boxes)
    return [spot for spot in spots if not _is_within(spot.box, edges)] if boxes else spots


def _is_within(box: Box, edges: Floats) -> bool:
    is_larger = 2 * areas_of(edges) > (box.x1 - box.x0) * (box.bottom - box.top)
    return bool((is_larger & (shares_in(box, edges) > 0.7)).any())


def _not_yet_read(disbelieved: list[Word], read: list[Word]) -> list[Box]:
    edges = edges_of(read)
    return [around([w]) for w in disbelieved if len(w.text) > 1 and not shares_in(w, edges).any()]


def _holding(spots: list[Spot], kind: str, em: float) -> list[Box]:
    sure = (spot.box for spot in spots if spot.kind == kind and spot.chance > SURELY_WRITING)
    return gathered(edges_of(sure), em / 2)
