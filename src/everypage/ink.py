"""Sorts the ink that is not words into rules, bullets and marks that might be writing."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from everypage.document import Word
from everypage.geometry import Box, Placed
from everypage.pixels import Grey, Picture

EDGE_CONTRAST = 20  # grey levels across a pixel; paler than the palest line that a person reads
RULE_POINTS = 12.0  # the shortest rule: the side of a cell one line high
THICKEST_RULE_POINTS = 6.0
SMALLEST_MARK_POINTS = 3.0  # the height of a five-point capital
PATCH_REACH_POINTS = 12.0  # marks this near each other are read as one patch


@dataclass
class Ink:
    """`edges` marks the pixels where grey changes, outside the words that are already known."""

    picture: Picture
    edges: Grey

    def rules(self, angle: float = 0.0) -> list[Box]:
        """Return lines and the sides of shaded areas, on the page turned back by `angle`."""
        picture, edges = self.picture, self.edges
        turn = np.asarray(cv2.getRotationMatrix2D((0, 0), angle, 1))
        rows, columns = edges.shape
        corners = turn[:, :2] @ [[0, columns, 0, columns], [0, 0, rows, rows]]
        shift = corners.min(1)
        if angle:
            turn[:, 2] = -shift
            size = np.ceil(np.ptp(corners, axis=1)).astype(int).tolist()
            edges = np.asarray(cv2.warpAffine(edges, turn, size, flags=cv2.INTER_NEAREST))
        left, top = (turn[:, :2] @ (picture.left, picture.top) + shift / picture.scale).tolist()
        straight = self._straight(edges) if angle else self._level_rules
        boxes = [
            box
            for mask in straight
            for box in _boxes(mask, Picture(mask, picture.scale, left, top))
        ]
        return [
            box
            for box in boxes
            if min(box.x1 - box.x0, box.bottom - box.top) < THICKEST_RULE_POINTS
        ]

    def _straight(self, edges: Grey) -> list[Grey]:
        length = round(RULE_POINTS * self.picture.scale) | 1
        kernels = np.ones((1, length), np.uint8), np.ones((length, 1), np.uint8)
        return [np.asarray(cv2.morphologyEx(edges, cv2.MORPH_OPEN, kernel)) for kernel in kernels]

    @cached_property
    def _level_rules(self) -> list[Grey]:
        return self._straight(self.edges)

    @cached_property
    def _marks(self) -> list[Box]:
        """What is left once rules are taken away. Large letters lose their stems, but not all."""
        rest = cv2.subtract(self.edges, cv2.bitwise_or(*self._level_rules))
        boxes = _boxes(np.asarray(rest), self.picture)
        return [
            b
            for b in boxes
            if min(b.x1 - b.x0, b.bottom - b.top) >= SMALLEST_MARK_POINTS * 0.75
            and max(b.x1 - b.x0, b.bottom - b.top) >= SMALLEST_MARK_POINTS
        ]

    def bullets(self, words: Sequence[Word]) -> list[Word]:
        """Take out the small round or square marks that stand just before a word, as bullets."""
        found = []
        marks = list(self._marks)
        for mark in [m for m in marks if 0.75 < (m.x1 - m.x0) / (m.bottom - m.top) < 1.33][:300]:
            middle, side = (mark.top + mark.bottom) / 2, mark.x1 - mark.x0
            level = [w for w in words if w.top < middle < w.bottom and w.x1 > mark.x0 - w.size]
            word = min(level, key=lambda w: w.x0, default=None)
            alone = not any(
                m is not mark and abs(m.top - mark.top) < side and abs(m.x0 - mark.x0) < 8 * side
                for m in marks
            )
            if word and alone and side < 0.62 * word.size and 0 < word.x0 - mark.x1 < 3 * word.size:
                self._marks.remove(mark)
                found.append(
                    word._replace(text="•", x0=round(mark.x0, 2), x1=round(mark.x1, 2), bold=False)
                )
        return found

    def patches(self) -> list[Box]:
        """Return areas that between them hold every mark, with paper around."""
        picture, step = self.picture, PATCH_REACH_POINTS / 3
        rows, columns = (math.ceil(side / picture.scale / step) for side in picture.pixels.shape)
        near = np.zeros((rows, columns), np.uint8)
        for mark in self._marks:
            x0, top, x1, bottom = (
                max(0, int(edge / step)) for edge in mark.grown(PATCH_REACH_POINTS)
            )
            near[top : bottom + 1, x0 : x1 + 1] = 1
        for _ in range(4):  # until no two patches overlap
            outlines = cv2.findContours(near, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
            for x, y, width, height in map(cv2.boundingRect, outlines):
                near[y : y + height, x : x + width] = 1
        page = (picture.pixels.shape[1] / picture.scale, picture.pixels.shape[0] / picture.scale)
        return [box.within(*page) for box in _boxes(near, Picture(near, 1 / step))]


def inspect_ink(picture: Picture, known: Iterable[Placed]) -> Ink:
    gradient = cv2.morphologyEx(picture.pixels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    edges = (gradient > EDGE_CONTRAST).view(np.uint8)
    blank_out(edges, picture, known)
    return Ink(picture, edges)


def blank_out(mask: Grey, picture: Picture, boxes: Iterable[Placed], value: int = 0) -> None:
    edges = np.array([(box.x0, box.top, box.x1, box.bottom) for box in boxes]).reshape(-1, 4)
    pixels = (edges - [picture.left, picture.top] * 2) * picture.scale + [-1, 0, 2, 1]
    for x0, top, x1, bottom in pixels.clip(0).astype(int).tolist():
        mask[top:bottom, x0:x1] = value


def _boxes(mask: Grey, place: Picture) -> list[Box]:
    outlines, family = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    outer = [
        cv2.boundingRect(outline) for at, outline in enumerate(outlines) if family[0, at, 3] < 0
    ]
    scale, left, top = place.scale, place.left, place.top
    return [
        Box(left + x / scale, top + y / scale, left + (x + w) / scale, top + (y + h) / scale)
        for x, y, w, h in outer
    ]
