"""Looks for lost text in the ink that gave no words: a check that does not rest on a network."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import cv2
import numpy as np

from everypage.model.geometry import Box, Placed
from everypage.model.pixels import Grey, Picture
from everypage.model.records import Word
from everypage.ocr.find.survey import BEST_EM, Survey
from everypage.page.ink.patches import blank_out

DARKER, MUCH_DARKER = 16, 100  # grey levels below the paper
THICKNESS_EMS = (0.6, 2.0)  # of a smeared line
SHORTEST_EMS = 6.0
UNEVEN, SOFT = 0.2, 0.36  # shares of a smear's depth: its change along it, and a pixel across
HAZE_SHARE = 0.02  # of a page
BLOT_EMS, TOUCH_EMS = 0.9, 0.2
Rectangle = tuple[int, int, int, int]


def lost_text(
    page: Picture, survey: Survey, words: Sequence[Word], explained: Sequence[Placed]
) -> list[Box]:
    """`page` is the finder's picture. `explained` is all that needs no second look."""
    if min(page.pixels.shape) < 16:
        return []
    look = _Look(page, survey, explained)
    places = [*look.smears(), *(look.blots(words) if words else look.haze())]
    return [
        Box(*(edge / look.half.scale for edge in (x, y, x + w, y + h))) for x, y, w, h in places
    ]


class _Look:
    """The page at half the finder's size. Lengths are in its pixels."""

    def __init__(self, page: Picture, survey: Survey, explained: Sequence[Placed]) -> None:
        self._survey, self._explained = survey, explained
        half = np.asarray(cv2.pyrDown(page.pixels), np.uint8)
        self.half = Picture(half if np.median(half[::8, ::8]) > 80 else ~half, page.scale / 2)
        self._paper = float(np.median(self.half.pixels[::8, ::8]))
        sizes = [line.track.size * survey.zoom for line in survey.lines]
        self._em = (float(np.median(sizes)) if sizes else BEST_EM) / 2
        self._sideways = round(survey.angle / 90) % 2

    def _kernel(self, along: float, across: float) -> Grey:
        sides = (max(1, round(across * self._em)), max(1, round(along * self._em)))
        return np.ones(sides[::-1] if self._sideways else sides, np.uint8)

    @cached_property
    def _darkness(self) -> Grey:
        return np.asarray(
            cv2.morphologyEx(self.half.pixels, cv2.MORPH_BLACKHAT, self._kernel(2, 2))
        )

    def _is_picture(self, x: int, y: int, width: int, height: int) -> bool:
        return bool(self._survey.pictures[(y + height // 2) // 4, (x + width // 2) // 4])

    def smears(self) -> Iterator[Rectangle]:
        """Yield ink that has the shape of a line."""
        ink, em = (self._darkness > DARKER).view(np.uint8), self._em
        blank_out(ink, self.half, self._explained)
        solid = cv2.morphologyEx(ink, cv2.MORPH_OPEN, self._kernel(0, THICKNESS_EMS[0]))
        for x, y, width, height in _parts(
            cv2.morphologyEx(solid, cv2.MORPH_CLOSE, self._kernel(1, 0))
        ):
            length, thickness = (height, width) if self._sideways else (width, height)
            at_edge = min(x, y, ink.shape[1] - x - width, ink.shape[0] - y - height) < max(3, em)
            is_line = length >= SHORTEST_EMS * em and thickness <= THICKNESS_EMS[1] * em
            if (
                is_line
                and not at_edge
                and not self._is_picture(x, y, width, height)
                and self._is_smear(x, y, width, height)
            ):
                yield x, y, width, height

    def _is_smear(self, x: int, y: int, width: int, height: int) -> bool:
        """A smear lies on paper. A bar or a shaded band is even, and has sharp sides."""
        pixels = self.half.pixels[y - 2 : y + height + 2, x - 2 : x + width + 2].astype(np.float32)
        pixels = pixels.T if self._sideways else pixels
        depth = float(self._darkness[y : y + height, x : x + width].mean())
        along, across = pixels[3:-3, 4:-4], pixels.mean(1)
        is_uneven = along.size > 0 and along.mean(0).std() > UNEVEN * depth
        is_soft = np.abs(np.diff(across)).max() < SOFT * np.ptp(across)
        on_paper = min(across[:2].max(), across[-2:].max()) > self._paper - MUCH_DARKER / 2
        return bool(on_paper and (is_uneven or is_soft))

    def haze(self) -> Iterator[Rectangle]:
        """On a page with no words, yield a large faint area: text that is far out of focus."""
        pixels = self.half.pixels
        kernel = np.ones((min(pixels.shape) * 4 // 5 | 1,) * 2, np.uint8)
        darkness = cv2.morphologyEx(cv2.blur(pixels, (5, 5)), cv2.MORPH_BLACKHAT, kernel)
        faint = ((darkness > DARKER) & (darkness < MUCH_DARKER)).view(np.uint8)
        if faint.mean() > HAZE_SHARE and np.mean(darkness >= MUCH_DARKER) < faint.mean() / 10:
            x, y, width, height = cv2.boundingRect(faint)
            yield x, y, width, height

    def blots(self, words: Sequence[Word]) -> Iterator[Rectangle]:
        """Yield solid ink that words run into from both sides, and that holds none itself."""
        dark = (self.half.pixels < self._paper - MUCH_DARKER).view(np.uint8)
        solid = np.asarray(cv2.morphologyEx(dark, cv2.MORPH_OPEN, self._kernel(BLOT_EMS, BLOT_EMS)))
        if not solid.any():
            return
        count, owners, places, _ = cv2.connectedComponentsWithStats(solid)
        boxes = np.array([word[1:5] for word in words]) * self.half.scale
        middles, halves = (boxes[:, :2] + boxes[:, 2:]) / 2, (boxes[:, 2:] - boxes[:, :2]) / 2
        reach = (halves + TOUCH_EMS * self._em + 1) * ((0, 1) if self._sideways else (1, 0))

        def blots_at(points: np.ndarray) -> np.ndarray:
            xs, ys = points.clip(0, np.array(solid.shape[::-1]) - 1).astype(int).T
            return np.asarray(np.asarray(owners, int)[ys, xs])

        ends, starts = blots_at(middles + reach), blots_at(middles - reach)
        is_inside = ends == starts  # white print on a dark ground
        after, before, under = (
            np.bincount(each, minlength=count)
            for each in (ends[~is_inside], starts[~is_inside], blots_at(middles))
        )
        for blot in np.flatnonzero((after > 0) & (before > 0) & (under * 3 < after + before)):
            x, y, width, height = places[blot, :4].tolist()
            if blot:
                yield x, y, width, height


def _parts(mask: cv2.typing.MatLike) -> Iterator[Rectangle]:
    for outline in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(outline)
        yield x, y, width, height
