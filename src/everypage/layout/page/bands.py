"""Cuts a region along its white space: into bands across it, and at the channels down a band."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import pairwise

from everypage.layout.page.phrases import Thing
from everypage.model.geometry import Placed

CHANNEL_EMS = 0.75
TOUCH_EMS = 0.25  # lines may overlap by this much and still be apart
BAND_BREAK_EMS = 4.0  # a blank across the whole region this tall ends a band

Interval = tuple[float, float]


def channels(things: Iterable[Placed], em: float) -> list[float]:
    """Return the middles of the blank strips that run from top to bottom between things."""
    return _middles(_covered((t.x0, t.x1) for t in things), em)


def split_at(things: Iterable[Thing], places: Sequence[float]) -> list[list[Thing]]:
    parts: list[list[Thing]] = [[] for _ in range(len(places) + 1)]
    for thing in things:
        parts[bisect_left(places, thing.x0)].append(thing)
    return parts


def bands(things: Iterable[Thing], em: float) -> list[list[Thing]]:
    """Group things from the top down, for as long as a channel stays open through them."""
    slabs = _slabs(things, em)
    found: list[list[Thing]] = []
    at = 0
    while at < len(slabs):
        covered, stop = _covered((t.x0, t.x1) for t in slabs[at]), at + 1
        while stop < len(slabs):
            wider = _covered([*covered, *((t.x0, t.x1) for t in slabs[stop])])
            gap = min(t.top for t in slabs[stop]) - max(t.bottom for t in slabs[stop - 1])
            had, has = _middles(covered, em), _middles(wider, em)
            if not has or gap > BAND_BREAK_EMS * em or (had and not _share_a_channel(covered, has)):
                break
            covered, stop = wider, stop + 1
        band = [thing for slab in slabs[at:stop] for thing in slab]
        while stop > at + 1 and found and _leads_into(found[-1], band, em):
            band = found.pop() + band
        found.append(band)
        at = stop
    return found


def _leads_into(earlier: Sequence[Placed], band: Sequence[Placed], em: float) -> bool:
    """Say whether lines above a band are the top of a column that starts before the others."""
    gap = min(t.top for t in band) - max(t.bottom for t in earlier)
    open_now = len(channels([*earlier, *band], em))
    return gap < 2.5 * em and not channels(earlier, em) and open_now >= len(channels(band, em))


def _share_a_channel(covered: list[Interval], middles: list[float]) -> bool:
    return any(covered[0][1] < middle < covered[-1][0] for middle in middles)


def _slabs(things: Iterable[Thing], em: float) -> list[list[Thing]]:
    slabs: list[list[Thing]] = []
    bottom = 0.0
    for thing in sorted(things, key=lambda t: t.top):
        if not slabs or thing.top > bottom - TOUCH_EMS * em:
            slabs.append([])
            bottom = thing.bottom
        slabs[-1].append(thing)
        bottom = max(bottom, thing.bottom)
    return slabs


def _covered(spans: Iterable[Interval]) -> list[Interval]:
    covered: list[Interval] = []
    for start, end in sorted(spans):
        if covered and start <= covered[-1][1]:
            covered[-1] = (covered[-1][0], max(end, covered[-1][1]))
        else:
            covered.append((start, end))
    return covered


def _middles(covered: list[Interval], em: float) -> list[float]:
    gaps = pairwise(covered)
    return [
        (left[1] + right[0]) / 2 for left, right in gaps if right[0] - left[1] > CHANNEL_EMS * em
    ]
