"""Crops of several lines side by side in one long picture, so that none has to be padded."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from everypage.model.pixels import Flags, Floats, Grey, Integers, after
from everypage.ocr.find.straighten import CROP_EMS, PAPER_LEVEL, Track

BLOCK = 8  # columns; every slot is a multiple of every network's stride
LINE_LEVEL = 110  # a thin or coloured line is paler than the letters
INK_LEVEL = 140  # between paper and ink in a normalised crop
# A reader names a letter near its right end, so a word's start is sought further off than its end.
START_REACH_EMS, END_REACH_EMS = 1.2, 0.7
INITIAL_EMS = 0.58  # as far into a capital as holds its top and bottom
SPACE_EMS = 0.3  # a gap this wide is as good as any wider one


class Span(NamedTuple):
    """Part of a track, in pixels along it. The margins are shown to the reader but not read."""

    track: Track
    start: float
    end: float
    margin_before: float = 0.0
    margin_after: float = 0.0


class Strip:
    def __init__(self, spans: Sequence[Span], crops: list[Grey]) -> None:
        self._spans, height = spans, len(crops[0])
        gap = height * 2 // 3
        self.slots = [(crop.shape[1] + gap + BLOCK // 2) // BLOCK * BLOCK for crop in crops]
        self.edges = np.cumsum([0, *self.slots])
        self.pixels = np.full((height, self.edges[-1]), PAPER_LEVEL, np.uint8)
        lefts = self.edges[:-1] + gap // 2
        for crop, left in zip(crops, lefts.tolist(), strict=True):
            self.pixels[:, left : left + crop.shape[1]] = crop
        self._steps = np.array([span.track.step(height) for span in spans])
        self._zeros = lefts - np.array([s.start - s.margin_before for s in spans]) / self._steps

    def along(self, columns: Integers, owners: Integers) -> Floats:
        """Return how far along their tracks some columns lie."""
        return np.asarray((columns - self._zeros[owners]) * self._steps[owners])

    def margins(self, stride: int) -> Flags:
        """Say which frames are not to be read: each slot's first and last, and its margins."""
        outside = np.ones(self.edges[-1] // stride, np.bool_)
        frames = (self.edges // stride).tolist()
        for at, span in enumerate(self._spans):
            first, last = frames[at] + 1, frames[at + 1] - 1
            if span.margin_before:
                first = round((self._zeros[at] + span.start / self._steps[at]) / stride)
            if span.margin_after:
                last = round((self._zeros[at] + span.end / self._steps[at]) / stride)
            outside[first:last] = False
        return outside

    def stroke_widths(self, lefts: Integers, rights: Integers, owners: Integers) -> Floats:
        """Return the mean thickness of words' strokes, in ems: their ink over half its outline."""
        height = len(self.pixels)
        ink = np.maximum(self.pixels[height // 3 : height * 2 // 3], PAPER_LEVEL) - np.uint8(
            PAPER_LEVEL
        )
        steps = cv2.absdiff(ink, cv2.copyMakeBorder(ink[:, 1:], 0, 0, 0, 1, cv2.BORDER_CONSTANT))
        areas, edges = (cv2.integral(each)[-1] for each in (ink, steps))
        columns = 2 * (areas[rights] - areas[lefts]) / (edges[rights] - edges[lefts] + 255)
        sizes = np.array([span.track.size for span in self._spans])
        return np.asarray(columns * (self._steps / sizes)[owners])

    def crossed_shares(self, lefts: Integers, rights: Integers) -> Floats:
        """Return the share of each word's columns that one level line through its middle inks."""
        height = len(self.pixels)
        rows = self.pixels[height * 5 // 12 : height * 2 // 3 + 1]
        inked = np.maximum(rows[1:], rows[:-1]) > LINE_LEVEL
        totals = cv2.integral(inked.view(np.uint8))
        return np.asarray(
            np.diff(totals[:, rights] - totals[:, lefts], axis=0).max(0) / (rights - lefts)
        )

    def initial_heights(self, lefts: Integers) -> Floats:
        """Return how tall words' first letters are, in ems, without ink that only lies near."""
        height = len(self.pixels)
        columns = lefts + np.arange(round(INITIAL_EMS * height / CROP_EMS))[:, None]
        darkest = self.pixels.take(columns, 1, mode="clip").max(1) - np.float32(PAPER_LEVEL)
        shares = (darkest / darkest.max(0).clip(1) * 1.3 - 0.1).clip(0, 1)
        halves = (shares[height // 2 :], shares[height // 2 - 1 :: -1])
        rows = sum(np.minimum.accumulate(half).sum(0) for half in halves)
        return np.asarray(rows * CROP_EMS / height)

    def extents(self, firsts: Integers, lasts: Integers) -> tuple[Integers, Integers]:
        """Return the columns at which words start and end, given those of their outer letters.

        A word's ink reaches to the widest clear gap near each of its ends.
        """
        height, width = self.pixels.shape
        em = height / CROP_EMS
        clear = self.pixels[height // 5 : height * 3 // 4].max(0) < INK_LEVEL
        columns = np.arange(width)
        gap_starts = np.maximum.accumulate(np.where(clear, 0, columns + 1))
        gap_ends = np.minimum.accumulate(np.where(clear, width, columns)[::-1])[::-1]
        capped = np.minimum(gap_ends - gap_starts, round(SPACE_EMS * em))
        gap_widths = np.where(clear, capped, 0)

        def widest_gap(letters: Integers, room: Integers, side: int, ems: float) -> Integers:
            away = np.arange(round(ems * em))
            near = (letters[:, None] + side * away).clip(0, width - 1)
            best = (gap_widths[near] * (away <= room[:, None] + 2)).argmax(1)
            return np.asarray(near[np.arange(len(near)), best])

        def on_ink(letters: Integers) -> Integers:
            """A letter may be named in the gap just after it, or just before."""
            behind, ahead = gap_starts[letters] - 1, np.minimum(gap_ends[letters], width - 1)
            nearest = np.where(letters - behind <= 2 * (ahead - letters), behind, ahead)
            return np.where(clear[letters] & (np.abs(nearest - letters) < em / 2), nearest, letters)

        firsts, lasts = on_ink(firsts), on_ink(lasts)
        rooms = np.maximum(np.append(firsts, width) - after(0, lasts), 0)
        before = widest_gap(firsts, rooms[:-1], -1, START_REACH_EMS)
        behind = widest_gap(lasts, rooms[1:], 1, END_REACH_EMS)
        guessed = np.minimum(round(0.4 * em), rooms // 2)
        lefts = np.where(clear[before], gap_ends[before], firsts - guessed[:-1])
        rights = np.where(clear[behind], gap_starts[behind], lasts + guessed[1:] // 3)
        lefts = np.minimum(lefts, firsts).clip(0, width - 3)
        return lefts, np.maximum(rights, np.maximum(lefts + 2, lasts - round(0.3 * em))).clip(
            0, width
        )
