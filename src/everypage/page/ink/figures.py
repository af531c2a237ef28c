"""Finds a page's photographs, charts, diagrams and logos.

A picture that is only writing, lines and tints is text, or a table, and no figure.
"""

import re
from itertools import compress
from operator import not_

import numpy as np

from everypage.model.geometry import Box, holds_centre
from everypage.model.pixels import Floats, areas_of, edges_of, gathered, shares_in
from everypage.model.records import Word
from everypage.page.ink.frame import Frame
from everypage.page.ink.spots import Spot
from everypage.sources.sheet import Sheet

JOINING_EMS = 0.5  # a figure's parts lie within twice this of each other
LARGE_EMS, LABELS_EMS = 6.0, 3.0  # a figure this large has labels this far out
SMALLEST_EMS = 1.5
DRAWN_SHARE = 0.15  # of a picture's ink, beside its writing
TEXT_SHARE = 0.15  # of an area under words; more is text on a ground
BORDER_SHARE, INSIDE_SHARE = 0.2, 0.08  # of a box's side; of its ink, at least, within that
WHOLE_PAGE = 0.7  # of a page; a larger picture is the page itself
CAPTION = re.compile(r"(?i:fig(ure|ura)?|scheme|chart|map|photo|plate|abb(ildung)?)\.?\d*[.:]?")
CAPTION_EMS = 4.0  # from its figure
LOST_PIECES, LOST_SQUARE_EMS = 10, 50.0  # some twenty words; a chart or a logo loses fewer
LOST_TO_READ = 0.5  # by their areas


def figures_of(
    spots: list[Spot], frame: Frame, sheet: Sheet, words: list[Word], em: float
) -> tuple[list[Box], list[Box]]:
    """Return the drawn ones, and those that only a caption makes figures. `em` is in points."""
    drawn = np.array([spot.kind == "figure" for spot in spots], np.bool_)
    counted = drawn | np.array([spot.kind == "writing" for spot in spots], np.bool_)
    edges, inks = edges_of(s.box for s in spots), np.array([s.patch.mask.sum() for s in spots])
    pictures = [
        b for b in sheet.picture_boxes() if b.area < WHOLE_PAGE * sheet.width * sheet.height
    ]
    # Strips of one picture touch; a scan's are the whole page again.
    pictures = gathered(edges_of(pictures), 0.5)
    pictures = [b for b in pictures if b.area < WHOLE_PAGE * sheet.width * sheet.height]
    captions = edges_of(w for w in words if w.text[0].isupper() and CAPTION.fullmatch(w.text))
    worded, figures, captioned = edges_of(words), [], []
    for box in pictures:
        inside = shares_in(box, edges) > 0.5
        is_drawing = inks[inside & drawn].sum() > DRAWN_SHARE * inks[inside & counted].sum()
        if is_drawing:
            figures.append(box)
        elif inside.any() and _has_caption(box, captions, em):
            captioned.append(box)
    for box in gathered(edges[drawn], JOINING_EMS * em):
        is_large = _side(box) > LARGE_EMS * em
        if not is_large:
            figures.append(box)
        elif _is_clear(box, worded) and not _is_border(box, list(compress(spots, drawn)), frame):
            figures.append(box.grown(LABELS_EMS * em))
    for box in gathered(edges[counted], LABELS_EMS * em / 2) if len(captions) else ():
        if _side(box) > LARGE_EMS * em and _has_caption(box, captions, em):
            captioned.append(box)
    figures, captioned = (
        [box for box in each if _side(box) > SMALLEST_EMS * em and _is_clear(box, worded)]
        for each in (figures, captioned)
    )
    joined = [box for box in gathered(edges_of(figures + captioned), 0) if _is_clear(box, worded)]
    joined += [b for b in figures + captioned if not any(holds_centre(each, b) for each in joined)]
    has_drawing = [any(holds_centre(box, each) for each in figures) for box in joined]
    return list(compress(joined, has_drawing)), list(compress(joined, map(not_, has_drawing)))


def with_much_unread(figures: list[Box], read: list[Word], lost: list[Box], em: float) -> list[Box]:
    """Return the figures that lose more than a few labels, as a pasted, handwritten form does."""
    found = []
    for figure in figures:
        pieces = gathered(edges_of(box for box in lost if holds_centre(figure, box)), 0)
        kept = areas_of(edges_of(word for word in read if holds_centre(figure, word))).sum()
        least = max(LOST_SQUARE_EMS * em**2, LOST_TO_READ * float(kept))
        found += [figure] * bool(len(pieces) >= LOST_PIECES and sum(p.area for p in pieces) > least)
    return found


def _is_border(box: Box, drawn: list[Spot], frame: Frame) -> bool:
    """Ink that keeps to a box's sides frames what is inside, and does not make it a figure."""
    middle, inside, total = box.grown(-BORDER_SHARE * _side(box)), 0, 0
    for spot in (each for each in drawn if holds_centre(box, each.box)):
        xs, ys = frame.points(spot.patch)
        inside += int(
            ((xs > middle.x0) & (xs < middle.x1) & (ys > middle.top) & (ys < middle.bottom)).sum()
        )
        total += len(xs)
    return inside < INSIDE_SHARE * total


def _has_caption(box: Box, captions: Floats, em: float) -> bool:
    """A caption starts under its figure or above it, and may start well to its left."""
    reach = CAPTION_EMS * em
    band = Box(box.x0 - (box.x1 - box.x0), box.top - reach, box.x1, box.bottom + reach)
    return bool((shares_in(band, captions) > 0.5).any())


def _is_clear(box: Box, words: Floats) -> bool:
    return bool(
        (shares_in(box, words) * np.minimum(areas_of(words), box.area)).sum()
        < TEXT_SHARE * box.area
    )


def _side(box: Box) -> float:
    return min(box.x1 - box.x0, box.bottom - box.top)
