"""A page's ink as the account sees it: level, in colour, with the words that explain some of it.

Lengths are pixels of this view.
"""

from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from everypage.model.pixels import Floats, Grey, by_pixel
from everypage.ocr.find.straighten import Pyramid

WIDEST_STROKE_EMS = 0.6  # thicker ink is a solid, and the ground for whatever stands on it
RIM_EMS = 0.4  # a solid's round edges and corners reach this far, and are no strokes
RULE_EMS = 2.2  # longer than any letter's stroke or a tick box's side
FAINTEST = 9  # grey levels; the palest writing that a person can read on clean paper
GRAIN_MARGIN = 2.4  # times the depth of the paper's own grain, at its upper quartile
HALO_SHARE = 0.3  # of the strongest ink nearby; less is its blur or ringing
DARK_GROUND = 105  # the mean grey under which print is taken to be light on dark
WORD_MARGINS_EMS = (0.1, 0.1)  # by which a recognised word's ink may pass its box


@dataclass(frozen=True)
class View:
    rest: Grey  # without its stored words; with three channels where it has colour
    em: float  # of most of the text
    recognised: Floats  # the words' boxes
    stored: Floats
    unsure: Floats = field(default_factory=lambda: np.zeros((0, 4)))  # of the recognised figures

    def kernel(self, across: float, down: float) -> Grey:
        """Return a rectangle with these sides, in ems."""
        return np.ones((round(down * self.em) | 1, round(across * self.em) | 1), np.uint8)

    @cached_property
    def lightness(self) -> Grey:
        """The page by its darkest channel, so that pale colours show."""
        darkest = by_pixel(cv2.min, self.rest)
        if self.rest.ndim == 3:  # and so that one dark colour shows on another
            is_dark = cv2.dilate(darkest, self.kernel(0.3, 0.3)) < DARK_GROUND
            np.maximum(darkest, self.strokes, out=darkest, where=is_dark)
        return darkest

    @cached_property
    def ground(self) -> Grey:
        """What the strokes are drawn on."""
        kernel = self.kernel(WIDEST_STROKE_EMS, WIDEST_STROKE_EMS)
        return np.asarray(cv2.morphologyEx(self.rest, cv2.MORPH_CLOSE, kernel))

    @cached_property
    def strokes(self) -> Grey:
        """How far each pixel stands out from its ground, in the channel where it does most."""
        rim = self.kernel(RIM_EMS, RIM_EMS)
        strokes = np.asarray(cv2.subtract(cv2.erode(self.ground, rim), self.rest), np.uint8)
        mean, ground = (
            cv2.blur(
                cv2.resize(each, None, None, 0.5, 0.5, cv2.INTER_NEAREST),
                self.kernel(0.8, 0.5).shape[::-1],
            )
            for each in (self.rest, self.ground)
        )
        # Dark print on a middle tone darkens it too, but leaves more of it showing.
        is_dark = (mean < DARK_GROUND) & ((ground < DARK_GROUND) | (mean < ground // 3 * 2))
        if is_dark.any():
            to_its_edges = cv2.dilate(is_dark.view(np.uint8), self.kernel(0.3, 0.3))
            where = np.asarray(
                cv2.resize(to_its_edges, strokes.shape[1::-1], None, 0, 0, cv2.INTER_NEAREST),
                np.uint8,
            )
            x, y, width, height = cv2.boundingRect(by_pixel(cv2.max, where))
            area = np.s_[y : y + height, x : x + width]
            kernel = self.kernel(WIDEST_STROKE_EMS, WIDEST_STROKE_EMS)
            dark = cv2.dilate(cv2.morphologyEx(self.rest[area], cv2.MORPH_OPEN, kernel), rim)
            light = cv2.subtract(self.rest[area], dark)
            np.copyto(strokes[area], light, where=where[area].view(np.bool_))
        return by_pixel(cv2.max, strokes)

    @cached_property
    def grain(self) -> int:
        """The depth from which ink stands out from the paper."""
        paper = self.strokes[::5, ::5][self.words[::5, ::5] == 0]
        depth = np.searchsorted(np.bincount(paper, minlength=1).cumsum(), 0.75 * paper.size)
        return int(min(100, max(FAINTEST, GRAIN_MARGIN * depth)))

    @cached_property
    def inked(self) -> Grey:
        """1 on the strokes."""
        nearby = cv2.dilate(self.strokes, np.ones((5, 5), np.uint8))
        least = cv2.max(cv2.convertScaleAbs(nearby, alpha=HALO_SHARE), self.grain - 1)
        return np.asarray(self.strokes > least).view(np.uint8)

    @cached_property
    def lines(self) -> Grey:
        """1 on long straight strokes, and on their ragged sides."""
        left, lines = self.inked & (1 - self.explained), np.zeros_like(self.inked)
        left &= 1 - np.asarray(
            cv2.morphologyEx(left, cv2.MORPH_OPEN, self.kernel(0.7, 0.7)), np.uint8
        )  # a mass
        for along, beside in (self.kernel(RULE_EMS, 0), (3, 1)), (self.kernel(0, RULE_EMS), (1, 3)):
            found = cv2.morphologyEx(left, cv2.MORPH_OPEN, along)
            lines |= np.asarray(cv2.dilate(found, np.ones(beside, np.uint8)), np.uint8)
        return lines

    @cached_property
    def explained(self) -> Grey:
        """1 where recognised words account for the ink."""
        sizes = (self.recognised[:, 2:] - self.recognised[:, :2]).min(1, keepdims=True)
        margins = np.maximum(sizes, self.em) * WORD_MARGINS_EMS
        return _painted(
            np.zeros(self.rest.shape[:2], np.uint8), self.recognised + np.c_[-margins, margins]
        )

    def strength(self, box: Floats) -> int:
        """Return the depth of the strongest stroke in a box."""
        x0, top, x1, bottom = box.clip(0).astype(int).tolist()
        return int(self.strokes[top:bottom, x0:x1].max(initial=0))

    @cached_property
    def words(self) -> Grey:
        """1 in every word's box."""
        return _painted(self.explained.copy(), self.stored)

    @cached_property
    def at_any_scale(self) -> tuple[Pyramid, Pyramid]:
        """The page's darkness, and its words' boxes."""
        return Pyramid(255 - self.lightness), Pyramid(self.words * np.uint8(255))


def _painted(mask: Grey, boxes: Floats) -> Grey:
    for x0, top, x1, bottom in (boxes + np.array([0, 0, 1, 1])).clip(0).astype(int).tolist():
        mask[top:bottom, x0:x1] = 1
    return mask
