"""Glyphs that no font has: figures written by hand, and the boxes and buttons of forms."""

from random import choice, randint, uniform

import cv2
import numpy as np

from training.synth.dice import chance, grain
from training.synth.faces import EM, Glyph

# The ways in which people write each sign: strokes through points on a grid 6 wide and 10 high.
STROKES = {
    "0": ["3,0 1,1.5 0,5 1,9 3,10 5,8.5 6,5 5,1 3,0 2,.6", "2,0 .3,4 1,9 4,9.6 5.8,5 4.5,.6 2.6,1"],
    "1": ["3,0 3,5 3,10", "3,0 3,5 3,10", "1,3 3,0|3,0 3,10", "1,2 3,0|3,0 3,10|1,10 5,10"],
    "2": [
        ".5,2 2,0 4.5,.3 5.5,2.5 3.5,6.5 0,10|0,10 3,9.6 6,10",
        ".5,2 3,0 5,2 4,7 1.5,10 0,9 1.5,7.5 4,9 6,10",
    ],
    "3": [
        ".5,1 3,0 5,2 2.3,4.7|2.3,4.7 5.5,6 5.5,8.5 3,10 0,9",
        ".5,0 5.5,0|5.5,0 2.3,4.3|2.3,4.3 5.5,6 5,9 2.5,10 0,9",
    ],
    "4": ["1,0 .8,3 .2,6|.2,6 6,5.6|4.5,0 4.5,10", "4.5,0 0,6.5|0,6.5 6,6.5|4.5,0 4.5,10"],
    "5": [
        "1.3,0 .8,4.5|.8,4.5 3.5,3.8 5.7,6 5,9 2.5,10 0,9|1.3,0 6,0",
        "1.5,.8 1.2,3.8 4.5,5.2 5,8.5 2.5,10 .2,8.7|2,.8 6.5,-.3",
    ],
    "6": [
        "4.5,0 1.8,2.5 .4,7 2,10 5,9.3 5.5,6.5 3,5.5 .8,7.5",
        "3,0 .8,5 1.5,9.5 5.5,8 4,6 2.3,9.6",
    ],
    "7": [
        "0,0 6,0|6,0 3.5,5 2,10",
        "0,0 6,0|6,0 2,10|1.5,5 6,5",
        ".2,2.3 .5,0|.5,0 5.5,0|5.5,0 3.5,10",
    ],
    "8": [
        "5,1 3,0 .8,1.8 3,5 5.3,7.8 3,10 .6,8 3,5 5.3,1.2",
        "3,0 1,2 3,4.6 5,2 3,0|3,4.6 .5,7.3 3,10 5.5,7.3 3,4.6",
    ],
    "9": [
        "5.3,1.3 3,0 .5,2 1.5,4.7 4,4.2 5.3,1.3|5.3,1.3 5,6 4.3,10",
        "5.3,1.5 3,0 .5,2.2 2,5 5.3,3|5.3,1.5 5.5,6 4,9.5 .8,9.3",
    ],
    "/": ["5,-1 3,5 .5,11.5"],
    "-": ["1,5.5 3,5.3 5,5.2"],
}  # fmt: skip
CENTRE = EM  # of the square on which a glyph is drawn


def written(sign: str, thickness: int) -> Glyph:
    unit = EM * 0.07 * uniform(0.85, 1.15)
    scale = np.array([unit * uniform(0.65, 1.15), unit])
    paper, shake = np.zeros((2 * EM, 2 * EM), np.uint8), uniform(0.1, 0.45)
    for stroke in choice(STROKES[sign]).split("|"):
        points = np.array([point.split(",") for point in stroke.split()], np.float32)
        points += grain(len(points), 2) * shake - (3, 5)
        path = cv2.resize(points, (2, len(points) * 6), interpolation=cv2.INTER_CUBIC) * scale
        cv2.polylines(paper, [(path + CENTRE).astype(np.int32)], False, 255, thickness, cv2.LINE_AA)
    return _cut_out(paper, uniform(0.02, 0.2))


def box(is_ticked: bool, ems: float, is_round: bool, thickness: int) -> Glyph:
    """Draw a tick box or a radio button, `ems` across."""
    paper, half = np.zeros((2 * EM, 2 * EM), np.uint8), round(ems * EM / 2)
    if is_round:
        cv2.circle(paper, (CENTRE, CENTRE), half, 255, thickness, cv2.LINE_AA)
    else:
        cv2.rectangle(paper, (CENTRE - half,) * 2, (CENTRE + half,) * 2, 255, thickness)
    if is_ticked and is_round and chance(0.8):
        cv2.circle(paper, (CENTRE, CENTRE), round(half * uniform(0.4, 0.68)), 255, -1, cv2.LINE_AA)
    elif is_ticked:
        cross, tick = (
            [[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]],
            [[(-0.8, 0), (-0.2, 0.8), (1.1, -1.1)]],
        )
        by_hand = chance(0.5)
        reach = half * (uniform(0.7, 1.4) if by_hand else choice((1, 1, 0.6, 0.75)))
        for stroke in choice((cross, cross, tick)):
            points = (np.array(stroke) + grain(len(stroke), 2) * 0.17 * by_hand) * reach + CENTRE
            cv2.polylines(paper, [points.astype(np.int32)], False, 255, randint(2, 4), cv2.LINE_AA)
    return _cut_out(paper, 0.08)


def disc(ems: float) -> Glyph:
    """Draw a bullet, which can be as large as a radio button."""
    paper = np.zeros((2 * EM, 2 * EM), np.uint8)
    cv2.circle(paper, (CENTRE, CENTRE), round(ems * EM / 2), 255, -1, cv2.LINE_AA)
    return _cut_out(paper, 0.08)


def _cut_out(paper: np.ndarray, gap_ems: float) -> Glyph:
    x, y, width, height = cv2.boundingRect(paper)
    top = y - CENTRE - round(0.35 * EM)
    return Glyph(paper[y : y + height, x : x + width], 0, top, width + gap_ems * EM)
