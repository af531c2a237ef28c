"""Reads single words of a text layer off the page, each without its neighbours."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from everypage.model.geometry import Box, around
from everypage.model.pixels import Picture
from everypage.model.records import Word
from everypage.ocr.find.straighten import Pyramid, Track
from everypage.ocr.read.recognise import Guess, Reader, batches
from everypage.ocr.read.strip import Span
from everypage.sources.sheet import Sheet

EM_PIXELS = 26
LONGEST_PIXELS = 2000
MARGIN_EMS = 0.3
TALLEST_STACK = 30_000  # pixels; OpenCV warps no more
Draw = Callable[[Word, Box], Picture]


class Seen(NamedTuple):
    text: str
    chance: float


def drawn_closely(sheet: Sheet) -> Draw:
    def draw(word: Word, box: Box) -> Picture:
        return sheet.picture(min(EM_PIXELS / word.size, LONGEST_PIXELS / word.length), box)

    return draw


def read_words(reader: Reader, draw: Draw, words: list[Word], inks: list[Box]) -> list[Seen]:
    """Return what each word's pixels say. `inks` are the boxes around their ink."""
    readings: list[list[Guess]] = []
    pictures = [_alone(draw, word, ink) for word, ink in zip(words, inks, strict=True)]
    for some in batches([len(picture.pixels) for picture in pictures], TALLEST_STACK):
        heights, widths = zip(*(picture.pixels.shape for picture in pictures[some]), strict=True)
        stack, spans, top = np.full((sum(heights), max(widths)), 255, np.uint8), [], 0
        for word, picture, height, width in zip(
            words[some], pictures[some], heights, widths, strict=True
        ):
            stack[top : top + height] = picture.pixels[0, 0]
            stack[top : top + height, :width] = picture.pixels
            spans.append(_span(word, picture, top))
            top += height
        readings += reader.read(Pyramid(stack), spans, looks=False)
    return [
        Seen(" ".join(g.text for g in each), math.prod(g.chance for g in each)) for each in readings
    ]


def _alone(draw: Draw, word: Word, ink: Box) -> Picture:
    picture = draw(word, around([word, ink]).grown(MARGIN_EMS * word.size))
    if not picture.pixels.size:
        return Picture(np.full((1, 1), 255, np.uint8), picture.scale)
    own = picture.area(ink.grown(1 / picture.scale))
    paper = np.bincount(picture.pixels.ravel()[::3]).argmax()
    pixels = np.full_like(picture.pixels, paper)
    pixels[own] = picture.pixels[own]
    return Picture(pixels, picture.scale, picture.left, picture.top)


def _span(word: Word, picture: Picture, top: int) -> Span:
    dx, dy = math.cos(math.radians(word.angle)), math.sin(math.radians(word.angle))
    length, size = word.length * picture.scale, word.size * picture.scale
    x = ((word.x0 + word.x1) / 2 - picture.left) * picture.scale - dx * length / 2
    y = ((word.top + word.bottom) / 2 - picture.top) * picture.scale - dy * length / 2 + top
    pitch = min(1.3, (length / size + 1) / (len(word.text) + 2))
    return Span(
        Track(x, y, dx, dy, length, size, pitch), -MARGIN_EMS * size, length + MARGIN_EMS * size
    )
