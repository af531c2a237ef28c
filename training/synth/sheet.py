"""A sheet being drawn: its ink, and the truth about every line on it."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import pairwise
from random import uniform

import cv2
import numpy as np

from everypage.model.pixels import Grey
from everypage.ocr.find.straighten import USUAL_PITCH, Track
from everypage.page.ink.sorter import KINDS
from training.synth.typeset import SetLine, SetWord, Style

SIDE = 1024
MIDDLE_ABOVE_BASELINE = 0.33  # ems
LINE_BREAKING_GAP = 1.15  # ems; the finder learns to end a line at a wider gap


@dataclass
class TrueLine:
    """Word positions are pixels along the track."""

    track: Track
    words: list[SetWord]
    by_hand: bool


@dataclass
class Sheet:
    em: float  # of the body text, in pixels
    language: str
    role: str
    ink: Grey = field(default_factory=lambda: np.zeros((SIDE, SIDE), np.uint8))
    letters: Grey = field(default_factory=lambda: np.zeros((SIDE, SIDE), np.uint8))
    pictures: Grey = field(default_factory=lambda: np.zeros((SIDE, SIDE), np.uint8))
    kinds: Grey = field(default_factory=lambda: np.zeros((SIDE, SIDE), np.uint8))  # of KINDS
    backdrop: Grey | None = None  # a real page's ink without its text
    lines: list[TrueLine] = field(default_factory=list)
    shade: int = 255  # of what is drawn next; under 128 on a dark ground

    @contextmanager
    def drawing(self, kind: str) -> Iterator[None]:
        """Note what the ink that is drawn meanwhile is."""
        before = self.ink.copy()
        yield
        self.kinds[self.ink != before] = KINDS.index(kind)

    def paste(self, ink: Grey, x: float, y: float, is_text: bool = False) -> None:
        left, top = round(x), round(y)
        area = self.area(left, top, left + ink.shape[1], top + ink.shape[0])
        target = self.ink[area]
        if not target.size:
            return
        ink = ink[max(0, -top) :, max(0, -left) :][: target.shape[0], : target.shape[1]]
        if is_text:
            np.maximum(self.letters[area], ink, out=self.letters[area])
        if self.shade == 255:
            np.maximum(target, ink, out=target)
        else:
            cover = ink * np.float32(1 / 255)
            target[:] = target * (1 - cover) + self.shade * cover

    def write(self, line: SetLine, style: Style, x: float, baseline: float) -> float:
        """Paste a line with its first letter at `x`, and return where it ends."""
        left, top = round(x - line.words[0].start), round(baseline - line.baseline)
        self.paste(line.ink, left, top, is_text=True)
        self._record(line, style, left, top + line.baseline - MIDDLE_ABOVE_BASELINE * style.size, 0)
        return left + line.words[-1].end

    def write_turned(self, line: SetLine, style: Style, x: float, y: float, degrees: float) -> None:
        """Paste a line turned clockwise about its start, which is at (x, y)."""
        middle = line.baseline - MIDDLE_ABOVE_BASELINE * style.size
        turn = cv2.getRotationMatrix2D((-0.5, middle - 0.5), -degrees, 1)
        turn[:, 2] += (x, y - middle)
        self.paste(np.asarray(cv2.warpAffine(line.ink, turn, (SIDE, SIDE))), 0, 0, is_text=True)
        self._record(line, style, x, y, math.radians(degrees))

    def rule(
        self, x0: float, y0: float, x1: float, y1: float, weight: float = 0.05, dash: float = 0
    ) -> None:
        """Draw a line `weight` ems thick, broken every `dash` ems."""
        thickness = max(1, round(weight * self.em))
        pieces = max(1, int(math.hypot(x1 - x0, y1 - y0) / (dash * self.em))) if dash else 1
        filled = uniform(0.15, 0.75) if dash else 1
        for piece in range(pieces):
            ends = [
                (round(x0 + (x1 - x0) * t / pieces), round(y0 + (y1 - y0) * t / pieces))
                for t in (piece, piece + filled)
            ]
            cv2.line(self.kinds, *ends, KINDS.index("rule"), thickness + 2)
            if x0 == x1 or y0 == y1:
                cv2.rectangle(
                    self.ink,
                    ends[0],
                    (ends[1][0] + thickness - 1, ends[1][1] + thickness - 1),
                    self.shade,
                    -1,
                )
            else:
                cv2.line(self.ink, ends[0], ends[1], self.shade, thickness)

    def frame(self, x0: float, y0: float, x1: float, y1: float, weight: float = 0.05) -> None:
        for corners in ((x0, y0, x1, y0), (x0, y1, x1, y1), (x0, y0, x0, y1), (x1, y0, x1, y1)):
            self.rule(*corners, weight=weight)

    def area(self, x0: float, y0: float, x1: float, y1: float) -> tuple[slice, slice]:
        return np.s_[max(0, int(y0)) : max(0, int(y1)), max(0, int(x0)) : max(0, int(x1))]

    def turn(self, degrees: float) -> None:
        """Turn the whole sheet clockwise about its centre."""
        turn = cv2.getRotationMatrix2D((SIDE / 2 - 0.5,) * 2, -degrees, 1)
        self.ink = np.asarray(cv2.warpAffine(self.ink, turn, (SIDE, SIDE)))
        self.letters = np.asarray(cv2.warpAffine(self.letters, turn, (SIDE, SIDE)))
        if self.pictures.any():
            self.pictures = np.asarray(
                cv2.warpAffine(self.pictures, turn, (SIDE, SIDE), flags=cv2.INTER_NEAREST)
            )
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        for track in (line.track for line in self.lines):
            x, y = track.x - SIDE / 2, track.y - SIDE / 2
            track.x, track.y = SIDE / 2 + x * cos - y * sin, SIDE / 2 + x * sin + y * cos
            track.dx, track.dy = track.dx * cos - track.dy * sin, track.dx * sin + track.dy * cos

    def _record(self, line: SetLine, style: Style, x: float, y: float, angle: float) -> None:
        runs = [[line.words[0]]]
        for before, word in pairwise(line.words):
            widest = (LINE_BREAKING_GAP + 2 * max(0, style.tracking)) * max(1, style.stretch)
            if word.start - before.end > widest * style.size:
                runs.append([])
            runs[-1].append(word)
        dx, dy = math.cos(angle), math.sin(angle)
        for run in runs:
            start, length = run[0].start, run[-1].end - run[0].start
            letters = sum(len(word.label) + 1 for word in run) - 1
            pitch = (length / style.size + 2 * USUAL_PITCH) / (letters + 2)
            track = Track(
                x + start * dx, y + start * dy, dx, dy, length, style.size, min(pitch, 1.3)
            )
            words = [replace(w, start=w.start - start, end=w.end - start) for w in run]
            self.lines.append(TrueLine(track, words, style.by_hand))
