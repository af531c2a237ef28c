"""Reads leftover ink by itself: on clean paper, at full contrast, in its clearest colour."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import cv2
import numpy as np

from everypage.model.geometry import Box, around
from everypage.model.pixels import Flags, Grey, Picture, edges_of, gathered, shares_in
from everypage.model.records import Word
from everypage.ocr.engine import Engine, Reading
from everypage.ocr.find.straighten import Pyramid, Track
from everypage.ocr.find.survey import Survey
from everypage.ocr.find.trace import MARGIN_EMS, FoundLine
from everypage.page.first_reading import found_and_read
from everypage.page.ink.frame import Frame
from everypage.page.ink.spots import Spot

PAPER_EMS = 0.35  # kept around leftover ink, for its dots and commas
BORDER_EMS = 1.0
LEAST_CONTRAST = 12  # grey levels
SURE_MIRRORED, SHORTEST_MIRRORED = 90, 4  # confidence and letters; "TOT" reads well both ways
CAPITAL_EMS = 0.72  # a lone mark is taken to be as tall as a digit
LINE_HEIGHTS_EMS = (0.35, 3.0)  # of a patch that can be one line of writing


class Leftovers:
    """A blank page on which only the given areas are drawn, without the words that are known."""

    def __init__(
        self, draw: Callable[[Box], Picture], areas: list[Box], known: Sequence[Word], em: float
    ) -> None:
        page = draw(around(areas).grown(BORDER_EMS * em))
        self.picture = replace(page, pixels=np.full(page.pixels.shape[:2], 255, np.uint8))
        edges, area_edges = edges_of(known), edges_of(areas)
        wanted = np.zeros(page.pixels.shape[:2], np.bool_)  # the gathered areas do not overlap
        for area in gathered(edges_of(area.grown(PAPER_EMS * em) for area in areas), 0):
            if not (part := page.pixels[page.area(area)]).size:
                continue
            for own in (areas[at] for at in np.flatnonzero(shares_in(area, area_edges) > 0)):
                wanted[page.area(own.grown(PAPER_EMS * em))] = True
            for at in np.flatnonzero(shares_in(area, edges) > 0).tolist():
                wanted[page.area(known[at])] = False
            if (mask := wanted[page.area(area)]).any():
                self.picture.pixels[page.area(area)][mask] = _dark_on_white(part, mask)[mask]

    def read(self, engine: Engine) -> Reading:
        return found_and_read(self.picture, engine)

    def read_mirrored(self, engine: Engine) -> list[Box]:
        """Return where words read well from the other side of the paper."""
        mirror = replace(self.picture, pixels=np.ascontiguousarray(self.picture.pixels[:, ::-1]))
        words = found_and_read(mirror, engine).words
        across = 2 * mirror.left + mirror.pixels.shape[1] / mirror.scale
        return [
            Box(across - word.x1, word.top, across - word.x0, word.bottom)
            for word in words
            if word.confidence > SURE_MIRRORED and len(word.text) >= SHORTEST_MIRRORED
        ]

    def read_as_lines(self, engine: Engine, spots: list[Spot], frame: Frame, em: float) -> Reading:
        """Read patches in which the finder sees no line, as a lone digit can be."""
        low, high = (ems * em * frame.scale for ems in LINE_HEIGHTS_EMS)
        lines = [self._line(spot, frame) for spot in spots if low < len(spot.patch.mask) < high]
        pixels = self.picture.pixels
        survey = Survey(Pyramid(pixels), lines, frame.angle, 1.0, pixels)
        return engine.read(self.picture, survey) if lines else Reading()

    def _line(self, spot: Spot, frame: Frame) -> FoundLine:
        picture, box = self.picture, spot.box
        height, length = (side * picture.scale / frame.scale for side in spot.patch.mask.shape)
        dx, dy = math.cos(math.radians(frame.angle)), math.sin(math.radians(frame.angle))
        x = ((box.x0 + box.x1) / 2 - picture.left) * picture.scale - dx * length / 2
        y = ((box.top + box.bottom) / 2 - picture.top) * picture.scale - dy * length / 2
        track = Track(x, y, dx, dy, length, height / CAPITAL_EMS)
        return FoundLine(track, MARGIN_EMS * track.size, MARGIN_EMS * track.size, 1.0, False, False)


def _dark_on_white(pixels: Grey, mask: Flags) -> Grey:
    channels = [pixels] if pixels.ndim == 2 else [np.asarray(each) for each in cv2.split(pixels)]
    counts = [cv2.calcHist([each], [0], mask.view(np.uint8), [256], [0, 256]) for each in channels]
    totals = np.cumsum(np.reshape(counts, (-1, 256)), 1, float)
    levels = [each.searchsorted(each[-1] * np.array([0.005, 0.5, 0.995])) for each in totals]
    best = int(np.argmax([np.ptp(each) for each in levels]))
    darkest, paper, lightest = levels[best].tolist()
    is_light = lightest - paper > 1.5 * (paper - darkest)
    gain = 255 / (
        -max(LEAST_CONTRAST, lightest - paper) if is_light else max(LEAST_CONTRAST, paper - darkest)
    )
    return np.asarray(cv2.addWeighted(channels[best], gain, channels[best], 0, 255 - paper * gain))
