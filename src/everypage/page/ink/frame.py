"""Turns a page level for the account, and the account's boxes back onto the page."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from everypage.model.geometry import Box, Placed, centred
from everypage.model.pixels import Floats, Grey, Picture, edges_of, resized
from everypage.model.records import Word
from everypage.page.ink.patches import Patch

LEVEL_DEGREES = 0.4  # a rule that slopes less keeps to one row for as long as it must


class Frame:
    def __init__(self, area: Box, scale: float, angle: float) -> None:
        quarter = round(angle / 90) * 90
        self.scale, self.angle = scale, quarter if abs(angle - quarter) < LEVEL_DEGREES else angle
        self._to_view = np.asarray(cv2.getRotationMatrix2D((0, 0), self.angle, scale))
        corners = self._to_view[:, :2] @ [
            [area.x0, area.x1] * 2,
            [area.top] * 2 + [area.bottom] * 2,
        ]
        self._to_view[:, 2] = -corners.min(1)
        self._size = np.round(np.ptp(corners, axis=1)).clip(1).astype(int).tolist()
        self._to_page = np.asarray(cv2.invertAffineTransform(self._to_view))

    def levelled(self, picture: Picture) -> Grey:
        """Return a picture of the whole area in this frame."""
        pixels = picture.pixels
        if picture.scale != self.scale:
            factor = self.scale / picture.scale
            while factor <= 0.5 and min(pixels.shape[:2]) > 3:  # exact halving is the fastest way
                pixels, factor = (
                    resized(pixels[: len(pixels) & ~1, : pixels.shape[1] & ~1], 0.5),
                    factor * 2,
                )
            pixels = np.asarray(cv2.resize(pixels, None, None, factor, factor))
        if not self.angle:
            return pixels
        turn = np.c_[
            self._to_view[:, :2] / self.scale, self._to_view @ [picture.left, picture.top, 1]
        ]
        turn[:, 2] += turn[:, :2].sum(1) / 2 - 0.5  # OpenCV counts from pixels' middles
        paper = np.atleast_1d(np.median(pixels[::16, ::16], (0, 1))).tolist()
        return np.asarray(cv2.warpAffine(pixels, turn, self._size, borderValue=paper))

    def boxes(self, words: Sequence[Word]) -> Floats:
        edges = edges_of(words)
        if not words or (not self.angle and not any(word.angle for word in words)):
            return np.asarray(edges * self.scale + np.tile(self._to_view[:, 2], 2))
        middles = (edges[:, :2] + edges[:, 2:]) / 2 @ self._to_view[:, :2].T + self._to_view[:, 2]
        lengths, sizes, angles = np.reshape([(w.length, w.size, w.angle) for w in words], (-1, 3)).T
        cos, sin = (np.abs(each(np.radians(angles - self.angle))) for each in (np.cos, np.sin))
        half = np.c_[lengths * cos + sizes * sin, lengths * sin + sizes * cos] * self.scale / 2
        return np.asarray(np.c_[middles - half, middles + half])

    def in_view(self, box: Placed) -> Floats:
        corners = self._to_view @ [[box.x0, box.x1] * 2, [box.top] * 2 + [box.bottom] * 2, [1] * 4]
        return np.asarray(np.r_[corners.min(1), corners.max(1)])

    def points(self, patch: Patch) -> Floats:
        """Return where some of a patch's pixels lie on the page, as a row of x and a row of y."""
        rows, columns = (each[::3] + 0.5 for each in np.nonzero(patch.mask))
        return np.asarray(self._to_page @ [columns + patch.x, rows + patch.y, np.ones(len(rows))])

    def on_page(self, x0: float, top: float, x1: float, bottom: float) -> Box:
        (a, b, c), (d, e, f) = self._to_page.tolist()
        x, y, across, down = (x0 + x1) / 2, (top + bottom) / 2, (x1 - x0) / 2, (bottom - top) / 2
        x, y = a * x + b * y + c, d * x + e * y + f
        across, down = abs(a) * across + abs(b) * down, abs(d) * across + abs(e) * down
        return centred(x, y, across, down)

    def turned_back(self, box: Sequence[float], angle: float) -> Box:
        """Return a level box in points, on the page turned back by `angle` about its corner."""
        x, y = (self._to_page @ [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2, 1]).tolist()
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        x, y = x * cos + y * sin, y * cos - x * sin
        across, down = (box[2] - box[0]) / 2 / self.scale, (box[3] - box[1]) / 2 / self.scale
        return Box(x - across, y - down, x + across, y + down)
