"""The picture types that every stage shares."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from everypage.model.geometry import EDGES, Box, Placed, around
from everypage.model.records import Tag

Grey = NDArray[np.uint8]
Floats = NDArray[np.floating]
Integers = NDArray[np.integer]
Flags = NDArray[np.bool_]

COLOURLESS = 8  # levels between channels; less is rounding

cv2.setNumThreads(1)  # pages are what runs in parallel


@dataclass(frozen=True, slots=True)
class Picture:
    """Part of a page as a viewer shows it. `left` and `top` place it on the page, in points."""

    pixels: Grey  # red, green and blue, if colour was asked for and the page has any
    scale: float  # pixels a point
    left: float = 0.0
    top: float = 0.0

    @property
    def box(self) -> Box:
        down, across = (side / self.scale for side in self.pixels.shape[:2])
        return Box(self.left, self.top, self.left + across, self.top + down)

    def in_grey(self) -> Picture:
        if self.pixels.ndim == 2:
            return self
        return replace(self, pixels=np.asarray(cv2.cvtColor(self.pixels, cv2.COLOR_RGB2GRAY)))

    def part(self, box: Placed) -> Picture:
        rows, columns = self.area(box)
        left, top = self.left + columns.start / self.scale, self.top + rows.start / self.scale
        return Picture(self.pixels[rows, columns], self.scale, left, top)

    def area(self, box: Placed) -> tuple[slice, slice]:
        """Return the rows and columns under a box on the page."""
        x0, x1 = (max(0, round((x - self.left) * self.scale)) for x in (box.x0, box.x1))
        y0, y1 = (max(0, round((y - self.top) * self.scale)) for y in (box.top, box.bottom))
        return np.s_[y0:y1, x0:x1]


class Tagged(NamedTuple):
    """What a file's author says of stretches of text, and where each lies."""

    tags: Sequence[Tag] = ()
    edges: Floats = np.zeros((0, 4))


def resized(pixels: Grey, factor: float) -> Grey:
    """Scale a picture, averaging when it shrinks so that thin strokes survive."""
    size = (max(1, round(pixels.shape[1] * factor)), max(1, round(pixels.shape[0] * factor)))
    how = cv2.INTER_AREA if factor < 0.6 else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(pixels, size, interpolation=how))


def by_pixel(choose: Callable[..., Any], pixels: Grey) -> Grey:
    """Reduce a picture to one channel with `cv2.min` or `cv2.max`."""
    if pixels.ndim == 2:
        return pixels
    red, green, blue = cv2.split(pixels)
    return np.asarray(choose(choose(red, green), blue))


def plainest(pixels: Grey) -> Grey:
    """Return a picture of three channels as grey, if it holds no colour."""
    if pixels.ndim == 2:
        return pixels
    red, green, blue = cv2.split(pixels)
    spread = max(cv2.norm(red, green, cv2.NORM_INF), cv2.norm(green, blue, cv2.NORM_INF))
    return pixels if spread > COLOURLESS else np.asarray(green)


def counts_in(mask: Grey, boxes: Floats) -> Integers:
    """Return how many set pixels each box touches. Boxes are in pixels."""
    totals = cv2.integral(mask)
    limit = (mask.shape[1], mask.shape[0])
    x0, y0 = np.floor(boxes[:, :2]).clip(0, limit).astype(int).T
    x1, y1 = (np.floor(boxes[:, 2:]) + 1).clip(0, limit).astype(int).T
    return np.asarray(totals[y1, x1] - totals[y0, x1] - totals[y1, x0] + totals[y0, x0])


def after(first: float, values: NDArray[Any]) -> NDArray[Any]:
    """Return `np.r_[first, values]`, which is slow on short arrays."""
    return np.concatenate(((first,), values))


def edges_of(boxes: Iterable[Placed]) -> Floats:
    return np.fromiter(chain.from_iterable(map(EDGES, boxes)), float).reshape(-1, 4)


def joined_edges(edges: Floats, starts: Integers) -> Floats:
    """Return the box around each run of boxes."""
    corners = np.minimum.reduceat(edges[:, :2], starts), np.maximum.reduceat(edges[:, 2:], starts)
    return np.concatenate(corners, axis=1)


def middles_of(edges: Floats) -> Floats:
    """Return each box's middle, as a box of no size."""
    return np.asarray(edges[:, [0, 1, 0, 1]] + edges[:, [2, 3, 2, 3]]) / 2


def areas_of(edges: Floats) -> Floats:
    return np.asarray((edges[:, 2] - edges[:, 0]) * (edges[:, 3] - edges[:, 1]))


def shares_in(box: Placed, edges: Floats) -> Floats:
    """Return `overlap` of a box with each of many."""
    width = np.minimum(edges[:, 2], box.x1) - np.maximum(edges[:, 0], box.x0)
    height = np.minimum(edges[:, 3], box.bottom) - np.maximum(edges[:, 1], box.top)
    smaller = np.minimum(areas_of(edges), (box.x1 - box.x0) * (box.bottom - box.top))
    return np.asarray(np.maximum(width, 0) * np.maximum(height, 0) / np.maximum(smaller, 1e-6))


def shares_between(first: Floats, second: Floats) -> Floats:
    """Return `overlap` of every pair, with a row for each of the first boxes."""
    x0, top, x1, bottom = first.T[:, :, None]
    width = np.minimum(second[:, 2], x1) - np.maximum(second[:, 0], x0)
    height = np.minimum(second[:, 3], bottom) - np.maximum(second[:, 1], top)
    smaller = np.minimum(areas_of(second), areas_of(first)[:, None])
    smaller = np.maximum(smaller, 1e-6)
    return np.asarray(np.maximum(width, 0) * np.maximum(height, 0) / smaller)


def touching(first: Floats, second: Floats) -> Flags:
    """Say of every pair whether it overlaps, with a row for each of the first boxes."""
    (x0, top, x1, bottom), (left, upper, right, lower) = first.T[:, :, None], second.T.copy()
    return np.asarray((x0 < right) & (x1 > left) & (top < lower) & (bottom > upper))


def gathered(edges: Floats, reach: float) -> list[Box]:
    """Return a box around each group of boxes whose margins of `reach` touch."""
    groups, count, gap = np.empty((4, len(edges))), 0, 2 * reach
    for x0, top, x1, bottom in edges.tolist():
        while count:
            left, upper, right, lower = known = groups[:, :count]
            near = (
                (left < x1 + gap)
                & (right > x0 - gap)
                & (upper < bottom + gap)
                & (lower > top - gap)
            )
            if not len(met := known.T[near]):
                break
            x0, top, x1, bottom = around([Box(x0, top, x1, bottom), *map(Box._make, met.tolist())])
            count -= len(met)
            groups[:, :count] = known[:, ~near]
        groups[:, count], count = (x0, top, x1, bottom), count + 1
    return list(map(Box._make, groups[:, :count].T.tolist()))
