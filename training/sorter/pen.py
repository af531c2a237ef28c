"""Finds room on a sheet for marks, and notes what each is."""

from random import choice, uniform

import numpy as np

from everypage.model.pixels import Grey
from training.synth.dice import chance, log_uniform
from training.synth.sheet import SIDE, Sheet

Edges = tuple[float, float, float, float]


class NoRoom(Exception):
    """The sheet has no place for this mark."""


class Pen:
    """Draws on a sheet whose words have these boxes, and notes those that it covers."""

    def __init__(self, sheet: Sheet, words: list[Edges], figures: list[Edges]) -> None:
        self.sheet, self.words, self.figures, self.em = sheet, words, figures, sheet.em
        self.covered: set[Edges] = set()
        self.spoilt: list[Edges] = []
        self.marks = Sheet(
            sheet.em, sheet.language, sheet.role
        )  # whole, where text would hide them

    def is_clear(self, x0: float, y0: float, x1: float, y1: float) -> bool:
        part = self.sheet.ink[self.sheet.area(x0, y0, x1, y1)]
        return min(x0, y0) > 0 and max(x1, y1) < SIDE and part.size > 0 and np.ptp(part) < 25

    def space(self, width: float, height: float) -> tuple[float, float]:
        for _ in range(40):
            x, y = uniform(0, SIDE - width), uniform(0, SIDE - height)
            if self.is_clear(x - 4, y - 4, x + width + 4, y + height + 4):
                return x, y
        raise NoRoom

    def word(self, before: float = 0, after: float = 0, longest: float = 99) -> Edges:
        """Choose a word with so many pixels of paper before or after it."""
        for _ in range(40 if self.words else 0):
            x0, y0, x1, y1 = word = choice(self.words)
            if (
                word not in self.covered
                and x1 - x0 < longest * self.em
                and (not before or self.is_clear(x0 - before, y0 + 2, x0 - 2, y1 - 2))
                and (not after or self.is_clear(x1 + 2, y0 + 2, x1 + after, y1 - 2))
            ):
                return word
        raise NoRoom

    def put(self, kind: str, ink: Grey, x: float, y: float, faint: float = 0.1) -> None:
        tone = log_uniform(0.08, 0.4) if chance(faint) else choice((1, uniform(0.6, 1)))
        self.marks.paste(ink := (ink * tone).astype(np.uint8), x, y)
        with self.sheet.drawing(kind):
            self.sheet.paste(ink, x, y)

    def weight(self) -> int:
        return max(1, round(self.em * uniform(0.035, 0.12)))
