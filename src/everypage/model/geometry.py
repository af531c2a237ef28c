"""Boxes on a page, in points from its top left."""

from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple, Protocol

EDGES = attrgetter("x0", "top", "x1", "bottom")


class Placed(Protocol):
    @property
    def x0(self) -> float: ...
    @property
    def top(self) -> float: ...
    @property
    def x1(self) -> float: ...
    @property
    def bottom(self) -> float: ...


class Box(NamedTuple):
    x0: float
    top: float
    x1: float
    bottom: float

    @property
    def area(self) -> float:
        return (self.x1 - self.x0) * (self.bottom - self.top)

    def grown(self, margin: float) -> Box:
        return Box(self.x0 - margin, self.top - margin, self.x1 + margin, self.bottom + margin)

    def within(self, width: float, height: float) -> Box:
        return Box(max(0, self.x0), max(0, self.top), min(width, self.x1), min(height, self.bottom))


NOWHERE = Box(0, 0, 0, 0)  # of whatever comes from a file that has no fixed look


def edges_or_none(thing: Placed) -> Box | None:
    box = Box(thing.x0, thing.top, thing.x1, thing.bottom)
    return None if box == NOWHERE else box


def around(things: Iterable[Placed]) -> Box:
    x0, top, x1, bottom = zip(*map(EDGES, things), strict=True)
    return Box(min(x0), min(top), max(x1), max(bottom))


def centred(x: float, y: float, across: float, down: float) -> Box:
    """Return the box that reaches so far from its middle, to a hundredth of a point."""
    x, y, across, down = 100 * x, 100 * y, 100 * across, 100 * down  # `round(x, 2)` is far slower
    return Box(
        round(x - across) / 100,
        round(y - down) / 100,
        round(x + across) / 100,
        round(y + down) / 100,
    )


def holds_centre(outer: Placed, inner: Placed) -> bool:
    x, y = (inner.x0 + inner.x1) / 2, (inner.top + inner.bottom) / 2
    return outer.x0 <= x <= outer.x1 and outer.top <= y <= outer.bottom


def overlap(first: Placed, second: Placed) -> float:
    """Return the share of the smaller box that lies in the other."""
    width = min(first.x1, second.x1) - max(first.x0, second.x0)
    height = min(first.bottom, second.bottom) - max(first.top, second.top)
    if width <= 0 or height <= 0:
        return 0.0
    return width * height / min((t.x1 - t.x0) * (t.bottom - t.top) for t in (first, second))


def turn_between(first: float, second: float) -> float:
    """Return the degrees, from -180 to 180, that turn direction `first` into `second`."""
    return (second - first + 180) % 360 - 180
