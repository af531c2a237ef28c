"""Sorts the ink that is not words into rules, bullets and marks that might be writing."""

import hashlib
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from everypage.model.geometry import Box, Placed, holds_centre
from everypage.model.pixels import Grey, Picture
from everypage.model.records import Word

EDGE_CONTRAST = 16  # grey levels across a pixel; paler than the palest line that a person reads
RULE_POINTS = 12.0  # the shortest rule: the side of a cell one line high
THICKEST_RULE_POINTS = 6.0
SMALLEST_MARK_POINTS = 3.0  # the height of a five-point capital
BLOCK_LETTER_POINTS = (8.0, 150.0)  # a shape of straight strokes this size may be an E or a T
PATCH_REACH_POINTS = (20.0, 10.0)  # marks this near each other, across and down, are one patch
PATCH_GRID_POINTS = 4.0
MOST_MARKERS = 300
SQUARE = np.ones((3, 3), np.uint8)


@dataclass
class Ink:
    picture: Picture
    known: Sequence[Placed]  # words, whose ink is left out

    @cached_property
    def _edges(self) -> Grey:
        gradient = cv2.morphologyEx(self.picture.pixels, cv2.MORPH_GRADIENT, SQUARE)
        edges = (gradient > EDGE_CONTRAST).view(np.uint8)
        blank_out(edges, self.picture, self.known)
        return edges

    def _long_runs(self, mask: Grey, is_across: bool) -> Grey:
        kernel = np.ones((1, round(RULE_POINTS * self.picture.scale) | 1), np.uint8)
        return np.asarray(cv2.morphologyEx(mask, cv2.MORPH_OPEN, kernel if is_across else kernel.T))

    def rules(self, angle: float = 0.0) -> list[Box]:
        """Return lines and the sides of shaded areas, on the page turned back by `angle`."""
        edges, scale = self._edges, self.picture.scale
        turn = np.asarray(cv2.getRotationMatrix2D((0, 0), angle, 1))
        rows, columns = edges.shape
        corners = turn[:, :2] @ [[0, columns, 0, columns], [0, 0, rows, rows]]
        left, top = corners.min(1).tolist()
        if angle:
            turn[:, 2] = -left, -top
            size = np.ceil(np.ptp(corners, axis=1)).astype(int).tolist()
            edges = np.asarray(cv2.warpAffine(edges, turn, size, flags=cv2.INTER_NEAREST))
        masks = (self._long_runs(edges, is_across) for is_across in (True, False))
        boxes = (
            box for mask in masks for box in _boxes(Picture(mask, scale, left / scale, top / scale))
        )
        return [box for box in boxes if min(_sides(box)) < THICKEST_RULE_POINTS]

    @cached_property
    def _marks(self) -> list[Box]:
        """The places where grey changes both across and down, as it never does along a rule."""
        if not self._edges.any():
            return []
        pixels, scale = self.picture.pixels, self.picture.scale
        uneven = self._edges
        for is_across, pair in ((True, SQUARE[:1, :2]), (False, SQUARE[:2, :1])):
            even = (cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, pair) <= EDGE_CONTRAST).view(
                np.uint8
            )
            uneven = uneven & (1 - self._long_runs(even, is_across))
        marks = [
            box
            for box in _boxes(Picture(uneven, scale))
            if min(_sides(box)) >= SMALLEST_MARK_POINTS
        ]
        low, high = BLOCK_LETTER_POINTS
        shapes = _boxes(Picture(self._edges, scale))
        return [box for box in shapes if low < min(_sides(box)) and max(_sides(box)) < high] + marks

    def markers(self, words: Sequence[Word]) -> list[Word]:
        """Take out the drawn bullets and empty checkboxes that stand just before a word."""
        found = []
        shapes = [mark for mark in self._marks if max(_sides(mark)) < 1.35 * min(_sides(mark)) < 36]
        for shape in shapes if len(shapes) < MOST_MARKERS else ():
            middle, side = (shape.top + shape.bottom) / 2, shape.x1 - shape.x0
            level = [
                w for w in words if w.top - 3 < middle < w.bottom + 3 and w.x1 > shape.x0 - w.size
            ]
            word = min(level, key=lambda w: w.x0, default=None)
            beside = [
                m
                for m in shapes
                if abs(m.top - shape.top) < side and side < abs(m.x0 - shape.x0) < 8 * side
            ]
            if (
                not word
                or beside
                or not 0 < word.x0 - shape.x1 < 3 * word.size
                or shape not in self._marks
            ):
                continue
            if text := "•" if side < 0.7 * word.size else "☐" * self._is_hollow(shape):
                self._marks[:] = [mark for mark in self._marks if not holds_centre(shape, mark)]
                found.append(
                    word._replace(
                        text=text, x0=round(shape.x0, 2), x1=round(shape.x1, 2), bold=False
                    )
                )
        return found

    def _is_hollow(self, shape: Box) -> bool:
        x0, top, x1, bottom = (round(edge * self.picture.scale) for edge in shape)
        inside = self.picture.pixels[top:bottom, x0:x1]
        rim = max(2, round(0.27 * len(inside)))
        return (
            len(inside) > 2 * rim < inside.shape[1] and int(inside[rim:-rim, rim:-rim].min()) > 220
        )

    def patches(self, also: Iterable[Placed]) -> list[Box]:
        """Return areas that between them hold every mark, with paper around."""
        if not (marks := [*self._marks, *also]):
            return []
        height, width = (side / self.picture.scale for side in self.picture.pixels.shape)
        step, (across, down) = max(PATCH_GRID_POINTS, width / 1000), PATCH_REACH_POINTS
        near = Picture(
            np.zeros((math.ceil(height / step), math.ceil(width / step)), np.uint8), 1 / step
        )
        for mark in marks:
            edges = (mark.x0 - across, mark.top - down, mark.x1 + across, mark.bottom + down)
            x0, top, x1, bottom = (max(0, int(edge / step)) for edge in edges)
            near.pixels[top : bottom + 1, x0 : x1 + 1] = 1
        count = 0
        while count != len(areas := _boxes(near)):  # until no two overlap
            count = len(areas)
            for x0, top, x1, bottom in ((round(edge / step) for edge in area) for area in areas):
                near.pixels[top:bottom, x0:x1] = 1
        return [area.within(width, height) for area in areas]

    def digest(self, patch: Box) -> bytes:
        """Return what is the same for a logo wherever it is repeated."""
        x0, top, x1, bottom = (round(edge * self.picture.scale) for edge in patch)
        return hashlib.sha256(self.picture.pixels[top:bottom, x0:x1].tobytes()).digest()


def blank_out(mask: Grey, picture: Picture, boxes: Iterable[Placed]) -> None:
    edges = np.array([(box.x0, box.top, box.x1, box.bottom) for box in boxes]).reshape(-1, 4)
    pixels = (edges - [picture.left, picture.top] * 2) * picture.scale + [-1, 0, 2, 1]
    for x0, top, x1, bottom in pixels.clip(0).astype(int).tolist():
        mask[top:bottom, x0:x1] = 0


def _sides(box: Box) -> tuple[float, float]:
    return box.x1 - box.x0, box.bottom - box.top


def _boxes(mask: Picture) -> list[Box]:
    """Return the box around each connected part of a mask, also of those inside another."""
    outlines, family = cv2.findContours(mask.pixels, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    outer = (
        cv2.boundingRect(outline) for at, outline in enumerate(outlines) if family[0, at, 3] < 0
    )
    scale, left, top = mask.scale, mask.left, mask.top
    return [
        Box(left + x / scale, top + y / scale, left + (x + w) / scale, top + (y + h) / scale)
        for x, y, w, h in outer
    ]
