"""Finds the lines of text on a picture, whichever way they run."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from everypage.model.pixels import Grey, resized
from everypage.ocr.find.straighten import Pyramid
from everypage.ocr.find.trace import FoundLine, Maps, prevailing_angle, trace
from everypage.ocr.runtime import network
from everypage.ocr.weights import WEIGHTS

PIXELS_A_POINT = 100 / 72  # puts 10-point text in the middle of the sizes that the finder knows
FIRST_LOOK_PIXELS = 2_500_000  # a poster's text is usually as large as the poster
MOST_PIXELS = 16_000_000
SMALLEST_EM, BEST_EM, LARGEST_EM = 9.0, 13.0, 34.0  # pixels
HEADLINE_EM, HEADLINE_SHRINK = 52.0, 5
LEAST_CONTRAST = 14  # grey levels; a row or column with less holds no ink
MARGIN = 16  # pixels of paper kept around the ink
STRIDE = 32  # the network's sides are multiples of this


@dataclass(slots=True)
class Survey:
    """What the finder saw. Lines are in the page's pixels."""

    page: Pyramid
    lines: list[FoundLine]
    angle: float  # degrees clockwise in which most of the text runs
    zoom: float  # of `small`, against the page
    small: Grey


def find(page: Pyramid, pixels_a_point: float) -> Survey:
    area = page.at(1)[0].size
    usual = PIXELS_A_POINT / pixels_a_point
    survey = _look(page, min(usual, math.sqrt(FIRST_LOOK_PIXELS / area)))
    better = min(_better_zoom(survey, usual), math.sqrt(MOST_PIXELS / area), 3.0)
    if not 0.8 < better / survey.zoom < 1.15:
        survey = _look(page, better)
    if _has_thick_strokes(survey.small):
        _add_headlines(survey, _look(page, survey.zoom / HEADLINE_SHRINK))
    return survey


def _has_thick_strokes(small: Grey) -> bool:
    thick = cv2.dilate(small[::2, ::2], np.ones((3, 3), np.uint8)) < 128
    return int(np.count_nonzero(thick)) > 20


def _add_headlines(survey: Survey, from_afar: Survey) -> None:
    """Take from a distant look the lines that are too large to be seen whole close up."""
    large = [
        line
        for line in from_afar.lines
        if line.track.size * survey.zoom > HEADLINE_EM and line.strength > 0.75
    ]
    for headline in large:
        inside = [line for line in survey.lines if headline.track.covers(line.track)]
        # Several lines of small print can look like one large one from afar.
        letters = sum(
            line.track.length / line.track.size
            for line in inside
            if line.track.size < headline.track.size / 2
        )
        if letters < 3 * headline.track.length / headline.track.size:
            survey.lines = [headline, *(line for line in survey.lines if line not in inside)]
    survey.angle = prevailing_angle(survey.lines)


def _better_zoom(survey: Survey, usual: float) -> float:
    tracks = [line.track for line in survey.lines if not line.in_picture]
    letters = np.array([track.length / track.size for track in tracks])
    if letters.sum() < 4:
        return max(usual, survey.zoom)
    sizes = np.array([track.size for track in tracks])
    small = float(np.quantile(sizes, 0.2, weights=letters, method="inverted_cdf"))
    return survey.zoom if SMALLEST_EM < small * survey.zoom < LARGEST_EM else BEST_EM / small


def _look(page: Pyramid, zoom: float) -> Survey:
    level, level_zoom = page.at(1 / zoom)
    small = resized(level, zoom / level_zoom)
    rows, columns = _inked(small, 1), _inked(small, 0)
    if not rows or not columns:
        return Survey(page, [], 0.0, zoom, small)
    part = small[rows, columns]
    below, beside = (-side % STRIDE for side in part.shape)
    paper = int(np.median(part[::8, ::8]))
    padded = cv2.copyMakeBorder(part, 0, below, 0, beside, cv2.BORDER_CONSTANT, value=(paper,))
    cores, traits, kinds = (
        out[0] for out in network(WEIGHTS / "finder.onnx")(255 - padded[None, None])
    )
    maps = Maps(cores, traits, kinds, columns.start, rows.start, zoom)
    lines = trace(maps)
    return Survey(page, lines, prevailing_angle(lines), zoom, small)


def _inked(small: Grey, axis: int) -> slice | None:
    """Return the rows (axis 1) or columns (axis 0) that are more than blank margin."""
    spread = np.ptp(small, axis)
    inked = np.flatnonzero(spread > LEAST_CONTRAST)
    if not len(inked):
        return None
    return slice(max(0, int(inked[0]) - MARGIN) // 8 * 8, int(inked[-1]) + MARGIN)
