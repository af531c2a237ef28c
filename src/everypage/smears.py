"""Finds line-shaped ink that the finder passed over: a check that does not rest on a network."""

from collections.abc import Sequence

import cv2
import numpy as np

from everypage.geometry import Box, Placed
from everypage.ink import blank_out
from everypage.ocr.builtin.find import BEST_EM, Survey
from everypage.pixels import Picture

DARKER = 28  # grey levels below the paper around
THICKNESS_EMS = (0.45, 1.5)
SHORTEST_EMS = 6.0
UNEVEN = 0.18  # words vary along their length by this share; bars and shading do not


def smears(page: Picture, survey: Survey, explained: Sequence[Placed]) -> list[Box]:
    sizes = [line.track.size * survey.zoom for line in survey.lines]
    em = (float(np.median(sizes)) if sizes else BEST_EM) / 2
    if min(page.pixels.shape) < 8:
        return []
    half = Picture(np.asarray(cv2.pyrDown(page.pixels)), page.scale / 2)
    reach = round(2 * em) | 1
    darkness = np.asarray(
        cv2.morphologyEx(half.pixels, cv2.MORPH_BLACKHAT, np.ones((reach, reach), np.uint8))
    )
    ink = (darkness > DARKER).view(np.uint8)
    blank_out(ink, half, (Box(b.x0, b.top, b.x1, b.bottom).grown(1) for b in explained))
    sideways = round(survey.angle / 90) % 2
    thick, long = (
        np.ones((max(2, round(THICKNESS_EMS[0] * em)), 1), np.uint8),
        np.ones((1, round(em) | 1), np.uint8),
    )
    solid = cv2.morphologyEx(ink, cv2.MORPH_OPEN, thick.T if sideways else thick)
    lines = cv2.morphologyEx(solid, cv2.MORPH_CLOSE, long.T if sideways else long)
    found = []
    for x, y, width, height in map(
        cv2.boundingRect, cv2.findContours(lines, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    ):
        length, thickness = (height, width) if sideways else (width, height)
        at_edge = min(x, y, ink.shape[1] - x - width, ink.shape[0] - y - height) < em
        if length < SHORTEST_EMS * em or thickness > THICKNESS_EMS[1] * em or at_edge:
            continue
        along = darkness[y : y + height, x : x + width].mean(axis=sideways)
        if (
            along.std() > UNEVEN * along.mean()
            and not survey.pictures[(y + height // 2) // 4, (x + width // 2) // 4]
        ):
            found.append(Box(*(edge / half.scale for edge in (x, y, x + width, y + height))))
    return found
