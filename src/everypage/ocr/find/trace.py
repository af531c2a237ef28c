"""Turns the finder's maps into centre lines, for all the lines of a page at once."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np

from everypage.model.pixels import Flags, Floats, Integers, after
from everypage.ocr.find.straighten import USUAL_PITCH, Track

CELL = 2  # finder pixels a core cell
UNIT_EM = 12  # finder pixels; the network gives sizes as logs of multiples of this
CORE_SCORE = -0.4  # the logit from which a cell is part of a line
HAND_SCORE = -1.0  # the logit from which a line counts as handwriting, which is trusted less
LEAST_CORE = 0.05  # square ems; a hyphen's core has 0.19
STEADY_EMS = 5.0  # a line this long shows its own slope; a shorter one takes the page's
MARGIN_EMS = 0.45  # of paper, cut with each end of a line
JOINING_EMS = 0.3  # a gap under this is a break in the core, not in the line
CURL_EMS, KNOT_EMS = 0.11, 4.0  # a line that strays this far is followed, with knots this far apart


class Maps(NamedTuple):
    """The network's outputs, and where they lie: page = (origin + finder pixels) / zoom."""

    cores: Floats
    traits: Floats
    kinds: Floats
    left: int
    top: int
    zoom: float


@dataclass(slots=True)
class FoundLine:
    track: Track
    before: float  # pixels of margin that may be cut at each end
    after: float
    strength: float  # 0 to 1: how sure the finder is that this is text
    by_hand: bool
    in_picture: bool

    def reversed(self) -> FoundLine:
        return replace(self, track=self.track.reversed(), before=self.after, after=self.before)


def prevailing_angle(lines: list[FoundLine]) -> float:
    tracks = [line.track for line in lines]
    angles = np.array([math.atan2(track.dy, track.dx) for track in tracks])
    return math.degrees(_mode(angles, np.array([track.length / track.size for track in tracks])))


def trace(maps: Maps) -> list[FoundLine]:
    scores = np.empty((maps.cores.shape[1] * 2, maps.cores.shape[2] * 2), np.float32)
    for cell, plane in enumerate(maps.cores):
        scores[cell // 2 :: 2, cell % 2 :: 2] = plane
    core = (scores > CORE_SCORE).view(np.uint8)
    count, labels = cv2.connectedComponents(core, connectivity=4)
    owners = np.asarray(labels, np.int32)
    if count == 1:
        return []
    cells = np.flatnonzero(core.view(np.bool_))
    cores = _Cores(maps, scores, cells, owners.ravel()[cells] - 1)
    gaps, neighbours = cores.gaps(owners, 1)
    if len(broken := np.flatnonzero((gaps < JOINING_EMS) & cores.in_line_with(neighbours))):
        merged = _merged(count - 1, broken, neighbours[broken])
        cores = _Cores(maps, scores, cells, merged[cores.owner])
        owners.ravel()[cells] = cores.owner + 1
        gaps = cores.gaps(owners, 1)[0]
    return cores.lines(cores.gaps(owners, -1)[0], gaps)


def _merged(count: int, firsts: Integers, seconds: Integers) -> Integers:
    group = np.arange(count)
    for first, second in zip(firsts, seconds, strict=True):
        group[group == group[second]] = group[first]
    return np.unique(group, return_inverse=True)[1]


def _mode(angles: Floats, weights: Floats) -> float:
    """Return the direction, in radians, near which most of the weight lies."""
    if not len(angles):
        return 0.0
    heaviest = angles[np.argsort(weights)[-40:]]
    turns = (angles - heaviest[:, None] + np.pi) % (2 * np.pi) - np.pi
    near = (np.abs(turns) < 0.2) * weights
    best = int(near.sum(1).argmax())
    order = np.argsort(turns[best])
    share = np.cumsum((near[best] * weights)[order])
    return float(heaviest[best] + turns[best][order][np.searchsorted(share, share[-1] / 2)])


class _Cores:
    """The connected cores of a page. Arrays have one entry a core, in finder pixels."""

    def __init__(self, maps: Maps, scores: Floats, cells: Integers, owner: Integers) -> None:
        self._maps, self.owner = maps, owner
        rows, columns = np.divmod(cells, scores.shape[1])
        self._weight = 1 / (1 + np.exp(-scores.ravel()[cells]))
        self._runs = np.flatnonzero(after(True, owner[1:] != owner[:-1]))  # of one core's cells
        self._total = self._sum(self._weight)
        self.x, self.y = self._mean(columns + 0.5) * CELL, self._mean(rows + 0.5) * CELL
        xs, ys = (columns + 0.5) * CELL - self.x[owner], (rows + 0.5) * CELL - self.y[owner]
        coarse = rows // 4 * maps.traits.shape[2] + columns // 4
        planes = (*maps.traits, *maps.kinds)
        size, pitch, dx, dy, self.hand, self.picture = (self._mean(p.take(coarse)) for p in planes)
        self.size, self.pitch = UNIT_EM * np.exp(size), USUAL_PITCH * np.exp(pitch)
        angle = self._angles(xs, ys, dx, dy)
        self.dx, self.dy = np.cos(angle), np.sin(angle)
        self._along = xs * self.dx[owner] + ys * self.dy[owner]
        self._down = ys * self.dx[owner] - xs * self.dy[owner]
        self.start, self.end = np.zeros((2, len(size)))
        for edge, most, side in (self.start, np.minimum, -1), (self.end, np.maximum, 1):
            most.at(
                edge, owner[self._runs], most.reduceat(self._along, self._runs) + side * CELL / 2
            )

    def _sum(self, values: Floats) -> Floats:
        return np.asarray(
            np.bincount(self.owner[self._runs], np.add.reduceat(values, self._runs, dtype=float)),
            float,
        )

    def _mean(self, values: Floats) -> Floats:
        return self._sum(values * self._weight) / self._total

    def _angles(self, xs: Floats, ys: Floats, dx: Floats, dy: Floats) -> Floats:
        xx, yy, xy = self._mean(xs * xs), self._mean(ys * ys), self._mean(xs * ys)
        axis = np.arctan2(2 * xy, xx - yy) / 2
        ems = np.sqrt(6 * (xx + yy + np.hypot(xx - yy, 2 * xy))) / self.size
        facing = dx * np.cos(axis) + dy * np.sin(axis)
        own = np.where(ems > 1.2, axis + np.pi * (facing < 0), np.arctan2(dy, dx))
        page = _mode(own, ems * np.abs(facing) + 0.01) if ems.sum() > 3 else 0.0
        off = (own - page + np.pi) % (2 * np.pi) - np.pi
        quarters = np.round(off / (np.pi / 2)) * (np.pi / 2)
        # Going against the page takes a clear sign, which a letter or two cannot give.
        sure = np.hypot(dx, dy) > np.where(ems > 1.2, 0.5, 0.9)
        turned = np.where(sure | (ems > 1.6) & (np.abs(np.sin(off)) > 0.7), quarters, 0)
        slope = off - quarters
        kept = (ems > STEADY_EMS) | (ems > 2) & (np.abs(slope) > 0.1)
        trusted = np.where(kept, 1, np.clip(ems / STEADY_EMS - 0.4, 0, 1))
        return np.asarray(page + turned + slope * trusted)

    def gaps(self, owners: Integers, side: int) -> tuple[Floats, Integers]:
        """Return the ems to the next core beyond each end (1) or start (-1), and which it is."""
        ems = np.arange(1, 10)[:, None] * 0.1
        along = (self.end if side > 0 else self.start) + side * ems * self.size
        rows = np.clip((self.y + along * self.dy) // CELL, 0, owners.shape[0] - 1).astype(int)
        columns = np.clip((self.x + along * self.dx) // CELL, 0, owners.shape[1] - 1).astype(int)
        own = np.arange(len(self.x))
        met = owners[rows, columns] - 1
        other = (met >= 0) & (met != own)
        first = other.argmax(0)
        found = other.any(0)
        return np.where(found, ems[first, 0] - 0.05, np.inf), np.where(found, met[first, own], own)

    def in_line_with(self, others: Integers) -> Flags:
        parallel = self.dx * self.dx[others] + self.dy * self.dy[others] > 0.98
        return np.asarray(parallel & (np.abs(np.log(self.size / self.size[others])) < 0.25))

    def _bends(self) -> dict[int, tuple[float, ...]]:
        """Return the offsets, in finder pixels, of the lines that curl."""
        length = self.end - self.start
        spans = np.maximum(1, np.round(length / self.size / KNOT_EMS)).astype(int)
        first = np.cumsum(spans + 1) - spans - 1
        place = (self._along - self.start[self.owner]) * (spans / length)[self.owner]
        knot = first[self.owner] + np.round(place).astype(int)
        knots = int((spans + 1).sum())
        weight = np.bincount(knot, self._weight, knots) + 1
        offsets = np.bincount(knot, self._down * self._weight, knots) / weight
        curled = (np.maximum.reduceat(np.abs(offsets), first) > CURL_EMS * self.size) & (spans > 1)
        offsets /= self._maps.zoom
        return {
            at: tuple(offsets[first[at] : first[at] + spans[at] + 1].tolist())
            for at in np.flatnonzero(curled).tolist()
        }

    def lines(self, gaps_before: Floats, gaps_after: Floats) -> list[FoundLine]:
        maps, bends = self._maps, self._bends()
        x = (maps.left + self.x + self.start * self.dx) / maps.zoom
        y = (maps.top + self.y + self.start * self.dy) / maps.zoom
        size, length = self.size / maps.zoom, (self.end - self.start) / maps.zoom
        before, after = (np.minimum(MARGIN_EMS, g / 2) * size for g in (gaps_before, gaps_after))
        tracks = np.stack([x, y, self.dx, self.dy, length, size, self.pitch.clip(0.2, 1.3)], 1)
        rest = np.stack([before, after, self._total / np.bincount(self.owner)], 1).tolist()
        solid = self._total * CELL**2 > LEAST_CORE * self.size**2
        found = []
        for at in np.flatnonzero(solid).tolist():
            (track := Track(*tracks[at].tolist())).bend = bends.get(at, ())
            ahead, behind, strength = rest[at]
            kinds = bool(self.hand[at] > HAND_SCORE), bool(self.picture[at] > 0)
            found.append(FoundLine(track, ahead, behind, strength, *kinds))
        return found
