"""Finds lines and the sides of shaded areas, which the layout takes as evidence."""

import cv2
import numpy as np

from everypage.model.geometry import Box
from everypage.model.pixels import Picture
from everypage.page.ink.frame import Frame
from everypage.page.ink.view import View

EDGE_CONTRAST = 16  # grey levels across a pixel; paler than the palest line that a person reads
SHORTEST_POINTS = 12.0  # the side of a cell one line high
THICKEST_POINTS = 6.0


def rules_of(view: View, frame: Frame, angle: float) -> list[Box]:
    """Return the rules on the page turned back by `angle`, which is the frame's or near it."""
    grey = Picture(view.rest, frame.scale).in_grey().pixels
    gradient = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    edges = (gradient > EDGE_CONTRAST).view(np.uint8)
    for x0, top, x1, bottom in (
        (view.recognised + np.array([-1, 0, 2, 1])).clip(0).astype(int).tolist()
    ):
        edges[top:bottom, x0:x1] = 0
    along, rules = np.ones((1, round(SHORTEST_POINTS * frame.scale) | 1), np.uint8), []
    for kernel in along, along.T:
        runs = cv2.morphologyEx(edges, cv2.MORPH_OPEN, kernel)
        for outline in cv2.findContours(runs, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, width, height = cv2.boundingRect(outline)
            if min(width, height) < THICKEST_POINTS * frame.scale:
                rules.append(frame.turned_back((x, y, x + width, y + height), angle))
    return rules
