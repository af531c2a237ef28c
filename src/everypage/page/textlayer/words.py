"""Groups a text layer's characters into words."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np

from everypage.model.pixels import Flags, Floats, Integers
from everypage.model.records import Word
from everypage.sources.sheet import TextLayer

WORD_GAP_EMS = 0.7  # between letters' ink, where the file stores no space
LINE_STEP_EMS = 0.85  # between letters' middles; from an apostrophe to a comma is 0.7
ASCENT_EMS, DESCENT_EMS = 0.8, 0.2
LEADER = re.compile(r"[.·…]{5,}")  # dots that lead the eye, and are no word
ORDINALS = ("st", "nd", "rd", "th", "ST", "ND", "RD", "TH", "e", "er", "re", "o")
RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}


@dataclass(slots=True)
class LayerWords:
    """Word n is made of the layer's characters `members[starts[n]:starts[n + 1]]`.

    A word with no text explains its ink but is not given out: leader dots, or a second printing.
    """

    words: list[Word]
    members: Integers
    starts: Integers
    ink: Floats  # the box around each word's ink

    def characters(self, word: int) -> Integers:
        return self.members[self.starts[word] : self.starts[word + 1]]

    def having(self, characters: Flags) -> Flags:
        """Say which words have any of the flagged characters."""
        return np.logical_or.reduceat(characters[self.members], self.starts[:-1])

    def spread(self, words: Flags) -> Integers:
        """Return the characters of the flagged words."""
        return self.members[np.repeat(words, np.diff(self.starts))]


def grouped(layer: TextLayer, members: Integers) -> LayerWords:
    """Group the given characters, of which there must be one or more."""
    boxes, runs = layer.boxes[members], layer.run_of[members]
    angles = np.radians(layer.run_angles)
    cos, sin, sizes = np.cos(angles)[runs], np.sin(angles)[runs], layer.run_sizes[runs]
    xs, ys = (boxes[:, 0] + boxes[:, 2]) / 2, (boxes[:, 1] + boxes[:, 3]) / 2
    widths, heights = boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1]
    along, down = xs * cos + ys * sin, ys * cos - xs * sin
    level = np.abs(cos) > np.abs(sin)
    reach, tall = np.where(level, widths, heights) / 2, np.where(level, heights, widths)
    larger = np.maximum(np.maximum(sizes, tall)[1:], sizes[:-1])
    apart = (np.abs(np.diff(along)) - reach[1:] - reach[:-1] > WORD_GAP_EMS * larger) | (
        np.abs(np.diff(down)) > LINE_STEP_EMS * larger
    )
    spaced = np.diff(np.cumsum(layer.after_space)[members]) > 0
    is_all = len(members) == len(layer.text)
    text = layer.text if is_all else "".join([layer.text[at] for at in members.tolist()])
    is_leader = np.zeros(len(text), np.bool_)
    for leader in LEADER.finditer(text):
        is_leader[leader.start() : leader.end()] = True
    spaced = np.where(is_leader[1:] | is_leader[:-1], is_leader[1:] != is_leader[:-1], spaced)
    # A raised digit is written as one, so that it cannot pass for part of an amount; a raised
    # letter becomes a word of its own.
    raised = _raised(text, sizes, down, ~(apart | spaced))
    letters = list(LEADER.sub(lambda dots: " " * len(dots[0]), text))
    for at in np.flatnonzero(raised).tolist():
        spaced[at - 1] |= text[at].isalpha() and not raised[at - 1]
        letters[at] = letters[at].translate(RAISED)
    text = "".join(letters)
    starts = np.flatnonzero(np.r_[True, apart | spaced | (np.diff(layer.run_angles[runs]) != 0)])

    tallest = np.maximum.reduceat(tall, starts)
    size = np.maximum.reduceat(sizes, starts)
    size = np.where(tallest > 1.8 * size, tallest / ASCENT_EMS, size)  # a font that misstates it
    first, last = (
        np.minimum.reduceat(along - reach, starts),
        np.maximum.reduceat(along + reach, starts),
    )
    cos, sin, origins = cos[starts], sin[starts], layer.origins[members[starts]]
    baseline = origins[:, 1] * cos - origins[:, 0] * sin
    baseline = np.where(
        np.abs(baseline - down[starts]) < size, baseline, down[starts] + 0.33 * size
    )
    middle, centre = baseline - (ASCENT_EMS - DESCENT_EMS) / 2 * size, (first + last) / 2
    length = np.maximum(last - first, 0.1)
    x, y = centre * cos - middle * sin, centre * sin + middle * cos
    across, upright = (
        (length * np.abs(cos) + size * np.abs(sin)) / 2,
        (length * np.abs(sin) + size * np.abs(cos)) / 2,
    )
    facts = np.c_[
        x - across, y - upright, x + across, y + upright, size, layer.run_angles[runs[starts]]
    ].round(2)

    bounds = np.r_[starts, len(members)]
    bold = np.array(layer.bold_fonts)[layer.run_fonts[runs[starts]]]
    words = [
        Word(
            _spelled(text[start:end].strip()),
            x0,
            top,
            x1,
            bottom,
            100.0,
            "native",
            em,
            angle,
            heavy,
        )
        for start, end, (x0, top, x1, bottom, em, angle), heavy in zip(
            starts.tolist(), bounds[1:].tolist(), facts.tolist(), bold.tolist(), strict=True
        )
    ]
    ink = np.c_[
        np.minimum.reduceat(boxes[:, :2], starts), np.maximum.reduceat(boxes[:, 2:], starts)
    ]
    return LayerWords(words, members, bounds, ink)


def _raised(text: str, sizes: Floats, down: Floats, attached: Flags) -> Flags:
    """Say which characters are a footnote's mark, at the end of a word."""
    rising = attached & (sizes[1:] < 0.85 * sizes[:-1]) & (down[1:] < down[:-1] - 0.1 * sizes[:-1])
    raised = np.zeros(len(text), np.bool_)
    for start in (np.flatnonzero(rising) + 1).tolist():
        end = start
        while end < len(text) and attached[end - 1] and sizes[end] < 1.1 * sizes[start]:
            end += 1
        raised[start:end] = end - start < 9 and text[start:end] not in ORDINALS
    return raised


def _spelled(text: str) -> str:
    if text.isascii():
        return text
    paired = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return unicodedata.normalize("NFC", paired.translate(LIGATURES))
