"""Reads single words of a text layer off the page."""

import math

import numpy as np

from everypage.model.geometry import around
from everypage.model.pixels import Picture
from everypage.model.records import Word
from everypage.ocr.find.straighten import Pyramid, Track
from everypage.ocr.read.recognise import Reader
from everypage.ocr.read.strip import Span
from everypage.sources.sheet import Sheet

EM_PIXELS = 26
LONGEST_PIXELS = 2000
MARGIN_EMS = 0.14  # less than a space, so that no neighbour shows
AT_ONCE = 15  # keeps their stack within what OpenCV can warp


def read_closely(reader: Reader, sheet: Sheet, words: list[Word]) -> list[tuple[str, float]]:
    """Return what each word's pixels say, and the chance of that."""
    readings = []
    for first in range(0, len(words), AT_ONCE):
        some = words[first : first + AT_ONCE]
        pictures = [_close_up(sheet, word) for word in some]
        heights, widths = zip(*(picture.pixels.shape for picture in pictures), strict=True)
        stack, spans, top = np.full((sum(heights), max(widths)), 255, np.uint8), [], 0
        for word, picture, height, width in zip(some, pictures, heights, widths, strict=True):
            stack[top : top + height, :width] = picture.pixels
            spans.append(_span(word, picture, top))
            top += height
        readings += reader.read(Pyramid(stack), spans)
    return [
        (" ".join(g.text for g in each), math.prod(g.chance for g in each)) for each in readings
    ]


def _close_up(sheet: Sheet, word: Word) -> Picture:
    scale = min(EM_PIXELS / word.size, LONGEST_PIXELS / word.length)
    return sheet.picture(scale, around([word]).grown(word.size / 3))


def _span(word: Word, picture: Picture, top: int) -> Span:
    dx, dy = math.cos(math.radians(word.angle)), math.sin(math.radians(word.angle))
    length, size = word.length * picture.scale, word.size * picture.scale
    x = ((word.x0 + word.x1) / 2 - picture.left) * picture.scale - dx * length / 2
    y = ((word.top + word.bottom) / 2 - picture.top) * picture.scale - dy * length / 2 + top
    pitch = min(1.3, (length / size + 1) / (len(word.text) + 2))
    return Span(
        Track(x, y, dx, dy, length, size, pitch), -MARGIN_EMS * size, length + MARGIN_EMS * size
    )
