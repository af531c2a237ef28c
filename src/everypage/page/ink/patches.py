"""Gathers the ink that is neither a word nor a long straight line into patches."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from everypage.model.geometry import Box
from everypage.model.pixels import Flags, Grey, after, by_pixel, counts_in, resized, shares_in
from everypage.page.ink.view import View

JOINING_EMS = 0.45  # letters this near are one patch
SPECK_EMS = 0.24  # a full stop; with no word beside it, nothing this small can carry meaning
TALL_EMS = (1.15, 3.5)  # taller than a letter, as a ring round a word is
RIM_EMS, RIM_SHARE = (0.1, 0.2), 0.25  # within and outside a word's box; inked, of its length
RING_REACH_EMS = 4.5  # to either side of one of its words
PAST_A_WORD_EMS = 0.15  # to take in the ends of a stroke through it
PAPER_EMS = 12.0  # a tint wider and taller than this is the paper
TINT, BLACK = 13, 80  # grey levels: below the paper for a solid, and at most for black ink
UNDER_WORDS = 0.7  # the share of a solid under which it is more than its words' own blur


class Patch(NamedTuple):
    x: int
    y: int
    mask: Flags  # its pixels, within its box
    is_solid: bool
    is_in_words: bool = False  # it lies in recognised words' boxes, and may be more than letters

    @property
    def area(self) -> tuple[slice, slice]:
        height, width = self.mask.shape
        return np.s_[self.y : self.y + height, self.x : self.x + width]

    @property
    def box(self) -> tuple[int, int, int, int]:
        return self.x, self.y, self.x + self.mask.shape[1], self.y + self.mask.shape[0]


def patches_of(view: View) -> list[Patch]:
    return [*_stroke_patches(view), *_solid_patches(view), *_tall_patches(view), *_unsure(view)]


def _stroke_patches(view: View) -> Iterator[Patch]:
    left = view.inked & (1 - (view.explained | view.lines))
    joined = np.asarray(
        cv2.morphologyEx(left, cv2.MORPH_CLOSE, view.kernel(JOINING_EMS, 0)), np.uint8
    )
    for x, y, own in _parts(joined, SPECK_EMS * view.em):
        mask = own & left[y : y + own.shape[0], x : x + own.shape[1]].view(np.bool_)
        if np.count_nonzero(mask) > SPECK_EMS * view.em:
            yield Patch(x, y, mask, False)


def _tall_patches(view: View) -> Iterator[Patch]:
    """A ring close round a word is taken into that word's box, and would pass unseen."""
    (low, high), boxes = np.multiply(TALL_EMS, view.em), view.recognised
    if not len(boxes):
        return
    for outline in cv2.findContours(_by_overhangs(view), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
        if len(outline) < 3 * low or cv2.contourArea(outline, oriented=True) > 0:  # or a hole
            continue
        x, y, width, height = cv2.boundingRect(outline)
        if low < height < high and width > view.em:
            under = boxes[shares_in(Box(x, y, x + width, y + height), boxes) > 0.5]
            if len(under) and height > (under[:, 3] - under[:, 1]).min():
                filled = cv2.fillPoly(np.zeros((height, width), np.uint8), [outline - (x, y)], (1,))
                yield Patch(
                    x,
                    y,
                    (filled > 0) & (view.inked[y : y + height, x : x + width] > 0),
                    False,
                    True,
                )


def _by_overhangs(view: View) -> Grey:
    """Return the ink around the words that have some along their top and along their foot."""
    near, boxes, (inside, outside) = np.zeros_like(view.inked), view.recognised, RIM_EMS
    x0, top, x1, bottom = boxes.T
    rims = (
        (x0, top - outside * view.em, x1, top + inside * view.em),
        (x0, bottom - inside * view.em, x1, bottom + outside * view.em),
    )
    inks = counts_in(view.inked, np.concatenate([np.column_stack(rim) for rim in rims]))
    is_rimmed = (inks.reshape(2, -1) > RIM_SHARE * (x1 - x0)).all(0)
    around = boxes[is_rimmed] + np.array([-1, -0.5, 1, 0.5]) * RING_REACH_EMS * view.em
    for x0, top, x1, bottom in around.clip(0).astype(int).tolist():
        near[top:bottom, x0:x1] = view.inked[top:bottom, x0:x1]
    return near


def _unsure(view: View) -> Iterator[Patch]:
    """The reader can read a figure through a cross or a scribble, and only be less sure of it."""
    margins = np.array([-1, -1, 1, 1]) * PAST_A_WORD_EMS * view.em
    for x0, top, x1, bottom in (view.unsure + margins).clip(0).astype(int).tolist():
        if (mask := view.inked[top:bottom, x0:x1].view(np.bool_)).any():
            yield Patch(x0, top, mask, False, True)


def _solid_patches(view: View) -> Iterator[Patch]:
    ground = by_pixel(
        cv2.min, np.asarray(cv2.resize(view.ground, None, None, 0.5, 0.5, cv2.INTER_NEAREST))
    )
    if np.ptp(ground) < TINT:
        return
    wide = cv2.morphologyEx(
        resized(ground, 0.25), cv2.MORPH_CLOSE, view.kernel(*[PAPER_EMS / 8] * 2)
    )
    depth = cv2.subtract(cv2.resize(wide, ground.shape[::-1]), ground)
    is_black = ground <= BLACK
    is_tint = (depth > max(TINT, view.grain)) & (
        cv2.dilate(is_black.view(np.uint8), np.ones((5, 5), np.uint8)) == 0
    )
    for solid in (is_black, is_tint):
        opened = cv2.morphologyEx(solid.view(np.uint8), cv2.MORPH_OPEN, view.kernel(0.2, 0.2))
        for x, y, own in _parts(np.asarray(opened), 0):
            rows, columns = view.rest.shape[0] - 2 * y, view.rest.shape[1] - 2 * x
            patch = Patch(2 * x, 2 * y, own.repeat(2, 0).repeat(2, 1)[:rows, :columns], True)
            if solid is is_black or view.explained[patch.area][patch.mask].mean() < UNDER_WORDS:
                yield patch


def _parts(mask: Grey, smallest: float) -> Iterator[tuple[int, int, Flags]]:
    """Most of a mask is empty, so only its inked rows are labelled and its set pixels measured."""
    is_inked = mask.max(1) > 0
    rows = np.flatnonzero(is_inked | after(False, is_inked[:-1]))
    if not len(rows):
        return
    count, owners = cv2.connectedComponents(packed := mask[rows])
    # Only the ends of each level run of pixels can be a part's edges.
    changes = np.flatnonzero(np.diff(packed.view(np.bool_), prepend=False, append=False))
    (ys, xs), boxes = np.divmod(changes, packed.shape[1] + 1), np.zeros((4, count), int)
    boxes[:2] = max(mask.shape)
    own = np.asarray(owners[ys[::2], xs[::2]], int)
    for edge, most, values in zip(
        boxes,
        [np.minimum] * 2 + [np.maximum] * 2,
        (xs[::2], ys[::2], xs[1::2], ys[::2] + 1),
        strict=True,
    ):
        most.at(edge, own, values)
    for at in np.flatnonzero((boxes[2:] - boxes[:2]).max(0) > smallest).tolist():
        x0, top, x1, bottom = boxes[:, at].tolist()
        yield x0, int(rows[top]), owners[top:bottom, x0:x1] == at
