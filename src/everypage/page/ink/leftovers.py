"""Settles what the first reading left over. Writing is read again by itself, and else held."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from everypage.model.geometry import Box, Placed, around, holds_centre, overlap
from everypage.model.pixels import Picture, edges_of, shares_in
from everypage.model.records import Word
from everypage.ocr.engine import Engine, Reading
from everypage.page.ink.frame import Frame
from everypage.page.ink.second_reading import Leftovers
from everypage.page.ink.spots import Spot

WORTH_READING = 0.15  # the chance of writing from which a patch is read, to see
SURELY_WRITING = 0.75  # the chance from which it holds the page if it cannot be read
SURE, LEGIBLE = 85, 50  # confidences: for a word that was not known to be one; for any word
COVERED = 0.7  # of a patch's ink, within the boxes of the words that were read from it
SLACK_EMS = 0.2
LONGEST_LABEL_EMS = 10.0  # a longer line within a figure is text, and doubt about it counts
MIRRORED_SHARE = 0.2  # of the unread writing; if so much reads in a mirror, it all shows through
TOUCHING_EMS = 0.15


class Unsettled(NamedTuple):
    """What is known of a page before its leftovers are read."""

    words: list[Word]
    first: Reading
    spots: list[Spot]
    figures: list[Box]
    unread_areas: list[Box]  # that may hold words, and that no engine has seen
    must_read: list[Box]  # where the text layer draws words that are not believed
    frame: Frame
    em: float  # in points

    def is_in_figure(self, box: Box) -> bool:
        is_label = max(box.x1 - box.x0, box.bottom - box.top) < LONGEST_LABEL_EMS * self.em
        return is_label and any(holds_centre(figure, box) for figure in self.figures)


def settled(page: Unsettled, draw: Callable[[Box], Picture], engine: Engine) -> Reading:
    """Return the further words, and the places where writing stays unread."""
    writing = [spot for spot in page.spots if spot.kind == "writing"]
    possible = [s for s in page.spots if s.kind != "writing" and s.writing > WORTH_READING]
    areas = [*(spot.box for spot in writing + possible), *page.unread_areas, *page.must_read]
    if not areas:
        return Reading()
    leftovers = Leftovers(draw, areas, page.words, page.em)
    second = leftovers.read(engine)
    words = _worth_keeping(second.words, page, writing)
    if unread := _unexplained(writing, [*words, *second.foreign], page):
        alone = leftovers.read_as_lines(
            engine, _unexplained(unread, words, page, 0.05), page.frame, page.em
        )
        words += _apart_from([word for word in alone.words if word.confidence >= SURE], words)
    unread = _unexplained(writing, [word for word in words if word.confidence >= LEGIBLE], page)
    unread = [spot for spot in unread if not page.is_in_figure(spot.box)]
    if len(unread) > 1 and _shows_through(unread, leftovers.read_mirrored(engine)):
        return Reading([word for word in words if word.confidence >= SURE and len(word.text) > 3])
    unread = [spot for spot in unread if spot.chance > SURELY_WRITING]
    guesses = (w for w in [*second.doubtful, *page.first.doubtful] if _lies_on(w, unread))
    for guess in guesses:  # the page is held for these, and a reviewer has less to type
        words += _apart_from([guess], words + page.words)
    foreign = edges_of([*second.foreign, *page.first.foreign])
    result = Reading(words)
    for box in (spot.box for spot in unread):
        (result.foreign if (shares_in(box, foreign) > 0.3).any() else result.illegible).append(box)
    read = edges_of([*words, *result.foreign, *result.illegible])
    result.illegible += [box for box in page.must_read if not (shares_in(box, read) > 0.2).any()]
    result.illegible += _split_figures(words, page.words, page.em)
    return result


def _worth_keeping(words: list[Word], page: Unsettled, writing: list[Spot]) -> list[Word]:
    """Where no writing was expected, only a sure word of some length is more than a shape."""
    expected = edges_of(
        [*(spot.box for spot in writing if spot.chance > SURELY_WRITING), *page.must_read]
    )
    likely = edges_of(spot.box for spot in writing)
    kept = []
    for word in _apart_from(words, page.words):
        box, is_sure = around([word]), word.confidence >= SURE
        is_expected = (shares_in(box, expected) > 0.3).any() and not page.is_in_figure(box)
        is_likely = sum(map(str.isalnum, word.text)) > 1 or (shares_in(box, likely) > 0.3).any()
        if is_expected or (is_sure and is_likely):
            kept.append(word)
    return kept


def _apart_from(words: list[Word], known: list[Word]) -> list[Word]:
    edges = edges_of(known)
    return [word for word in words if not (shares_in(word, edges) > 0.5).any()]


def _lies_on(word: Word, spots: list[Spot]) -> bool:
    return any(overlap(word, spot.box) > 0.5 for spot in spots)


def _unexplained(
    spots: list[Spot], read: Sequence[Placed], page: Unsettled, share: float = COVERED
) -> list[Spot]:
    edges = edges_of(read) + np.array([-1, -1, 1, 1]) * SLACK_EMS * page.em
    left = []
    for spot in spots:
        near = edges[shares_in(spot.box, edges) > 0]
        rows, columns = np.nonzero(spot.patch.mask)
        xs, ys = page.frame.points(columns[::3] + spot.patch.x, rows[::3] + spot.patch.y)[
            :, :, None
        ]
        inside = (xs >= near[:, 0]) & (xs <= near[:, 2]) & (ys >= near[:, 1]) & (ys <= near[:, 3])
        if inside.any(1).mean() < share:
            left.append(spot)
    return left


def _shows_through(unread: list[Spot], mirrored: list[Box]) -> bool:
    edges = edges_of(mirrored)
    sizes = np.array([spot.patch.mask.sum() for spot in unread])
    reads = [(shares_in(spot.box, edges) > 0.3).any() for spot in unread]
    return bool(sizes[reads].sum() > MIRRORED_SHARE * sizes.sum())


def _split_figures(new: list[Word], known: list[Word], em: float) -> list[Box]:
    """A digit that was read apart from the figure that it touches leaves both in doubt."""
    figures = edges_of(word for word in known if any(map(str.isdigit, word.text)))
    reach = TOUCHING_EMS * em
    return [
        around([word])
        for word in new
        if any(map(str.isdigit, word.text))
        for middle in [(word.top + word.bottom) / 2]
        if shares_in(Box(word.x0 - reach, middle - 1, word.x1 + reach, middle + 1), figures).any()
    ]
