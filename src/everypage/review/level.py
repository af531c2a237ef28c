"""Boxes as the reader of a turned page sees them."""

import math

from everypage.model.geometry import Box, Placed
from everypage.model.records import Page


def levelled(thing: Placed, page: Page) -> Box:
    """Return a box in the frame where the page's text runs left to right. Only order is kept."""
    angle = math.radians(page.rotation + page.skew)
    x, y = (thing.x0 + thing.x1) / 2, (thing.top + thing.bottom) / 2
    x, y = x * math.cos(angle) + y * math.sin(angle), y * math.cos(angle) - x * math.sin(angle)
    across, down = (thing.x1 - thing.x0) / 2, (thing.bottom - thing.top) / 2
    if page.rotation % 180:
        across, down = down, across
    return Box(x - across, y - down, x + across, y + down)


def part_of(thing: Placed, angle: float, start: float, end: float) -> Box:
    """Return a stretch of a box, between two shares of its length in the direction `angle`."""
    quarter = round(angle / 90) % 4
    if quarter >= 2:
        start, end = 1 - end, 1 - start
    low, high = (thing.top, thing.bottom) if quarter % 2 else (thing.x0, thing.x1)
    first, last = (round(low + (high - low) * share, 2) for share in (start, end))
    last = max(last, first + 0.01) if high else 0
    if quarter % 2:
        return Box(thing.x0, first, thing.x1, last)
    return Box(first, thing.top, last, thing.bottom)
