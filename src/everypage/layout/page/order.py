"""Puts a page's groups in reading order: down the page, except where a gutter parts columns."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from everypage.layout.page.features import RIGHT
from everypage.layout.page.groups import Group, ties_between
from everypage.layout.page.judgement import GUTTER, Judgement
from everypage.model.geometry import around

DEEPEST = 12  # columns within columns
TOUCH_EMS = 0.3  # lines may overlap by this much and still be apart
COLUMNS_END_EMS = 4.0  # a blank this tall across all the columns ends them
COLUMN_TOP_EMS = 1.5  # text this near above a later column is its beginning

Interval = tuple[float, float]


class Order:
    def __init__(self, groups: list[Group], judgement: Judgement, em: float) -> None:
        self._em = em
        # For each group, those on its right, and the log odds that a gutter lies between.
        self._beside: dict[Group, list[tuple[Group, float]]] = defaultdict(list)
        owners = {at: n for n, group in enumerate(groups) for at in group.members}
        for first, second, odds in ties_between(owners, judgement, GUTTER, slice(RIGHT + 1)):
            left, right = sorted((groups[first], groups[second]), key=lambda group: group.x0)
            self._beside[left].append((right, odds))

    def of(self, groups: list[Group], depth: int = 0) -> list[Group]:
        if len(groups) < 2 or depth == DEEPEST:
            return sorted(groups, key=lambda group: (group.top, group.x0))
        parts = list(self._bands(groups))
        if len(parts) == 1:
            parts = self._side_by_side(groups)
        return [
            each
            for part in parts
            for each in self.of(part, depth + 1 if len(parts) > 1 else DEEPEST)
        ]

    def _gutters(self, groups: list[Group], places: list[float]) -> list[float]:
        """Return those of the places across which the text is not read, on balance."""
        among, totals = set(groups), [0.0] * len(places)
        for left in groups:
            for right, odds in (each for each in self._beside.get(left, ()) if each[0] in among):
                first, last = (bisect_left(places, (g.x0 + g.x1) / 2) for g in (left, right))
                for at in range(first, last):
                    totals[at] += odds
        return [place for place, total in zip(places, totals, strict=True) if total > 0]

    def _side_by_side(self, groups: list[Group]) -> list[list[Group]]:
        """Where something straddles a gutter, as a pull quote does, its middle decides its side."""
        clear = _channels(groups)
        narrowed = _middles(
            _covered((g.x0 + (g.x1 - g.x0) / 2.5, g.x1 - (g.x1 - g.x0) / 2.5) for g in groups)
        )
        places = self._gutters(groups, clear) or clear or self._gutters(groups, narrowed)[:1]
        parts: list[list[Group]] = [[] for _ in range(len(places) + 1)]
        for group in groups:
            parts[bisect_left(places, (group.x0 + group.x1) / 2)].append(group)
        return parts

    def _bands(self, groups: list[Group]) -> Iterator[list[Group]]:
        """Cut across the page wherever that cuts no gutter."""
        slabs, done, at = self._slabs(groups), 0, 0
        while at < len(slabs):
            first, stop = at, at + 1
            if gutters := self._gutters(slabs[at], _channels(slabs[at])):
                band = list(slabs[at])
                while stop < len(slabs) and self._carries_on(band, slabs[stop], slabs[stop - 1]):
                    band += slabs[stop]
                    stop += 1
                while stop > at + 1 and all(group.role == "heading" for group in slabs[stop - 1]):
                    stop -= 1
                while first > done and self._leads_in(slabs[first - 1], slabs[first], gutters[0]):
                    first -= 1
                yield from slabs[done:first]
                yield [group for slab in slabs[first:stop] for group in slab]
                done = stop
            at = stop
        yield from slabs[done:]

    def _carries_on(self, band: list[Group], slab: list[Group], above: list[Group]) -> bool:
        if around(slab).top - around(above).bottom > COLUMNS_END_EMS * self._em:
            return False
        return bool(self._gutters(band + slab, _channels(band + slab)))

    def _leads_in(self, slab: list[Group], below: list[Group], gutter: float) -> bool:
        box = around(slab)
        return box.x0 > gutter and around(below).top - box.bottom < COLUMN_TOP_EMS * self._em

    def _slabs(self, groups: list[Group]) -> list[list[Group]]:
        slabs: list[list[Group]] = []
        bottom = 0.0
        for group in sorted(groups, key=lambda each: each.top):
            if not slabs or group.top > bottom - TOUCH_EMS * self._em:
                slabs.append([])
                bottom = group.bottom
            slabs[-1].append(group)
            bottom = max(bottom, group.bottom)
        return slabs


def _channels(groups: list[Group]) -> list[float]:
    """Return the middles of the blank strips that run from top to bottom between groups."""
    return _middles(_covered((group.x0, group.x1) for group in groups))


def _covered(spans: Iterable[Interval]) -> list[Interval]:
    covered: list[Interval] = []
    for start, end in sorted(spans):
        if covered and start <= covered[-1][1]:
            covered[-1] = (covered[-1][0], max(end, covered[-1][1]))
        else:
            covered.append((start, end))
    return covered


def _middles(covered: list[Interval]) -> list[float]:
    return [(left[1] + right[0]) / 2 for left, right in pairwise(covered)]
