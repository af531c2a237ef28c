"""Groups a text layer's characters into words."""

import operator
import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from everypage.model.pixels import Flags, Floats, Integers, after, joined_edges
from everypage.model.records import Word
from everypage.page.textlayer.faces import faces, fixed_pitch
from everypage.page.textlayer.scripts import set_scripts
from everypage.page.textlayer.spelling import composed_accents, spelled
from everypage.sources.sheet import TextLayer

WORD_GAP_EMS = 0.7  # between letters' ink, where the file stores no space
NO_SPACE_EMS = 0.17  # a narrower gap is within a word, whatever a loose accent made it seem
LINE_STEP_EMS = 0.85  # between letters' middles; from an apostrophe to a comma is 0.7
ASCENT_EMS, DESCENT_EMS = 0.8, 0.2
LEADER = re.compile(r"[.·…]{5,}")  # dots that lead the eye, and are no word
BLANK = re.compile(r"_{4,}")
SQUARE_LETTERS = re.compile("[\u3000-\u30ff\u3400-\u9fff\uac00-\ud7af\uff00-\uffef]{2,}")


@dataclass(slots=True)
class LayerWords:
    """Word n is made of the layer's characters `members[starts[n]:starts[n + 1]]`.

    A word with no text explains its ink but is not given out: leader dots, or a blank typed over.
    """

    words: list[Word]
    given: Integers  # the characters that were grouped, loose accents included
    members: Integers
    starts: Integers
    ink: Floats  # the box around each word's ink
    boxes: Floats  # and each word's own
    sizes: Floats
    angles: Floats

    @property
    def em(self) -> float:
        """The size of the middle word."""
        return float(np.sort(self.sizes)[len(self.sizes) // 2])

    def characters(self, word: int) -> Integers:
        return self.members[self.starts[word] : self.starts[word + 1]]

    def having(self, characters: Flags) -> Flags:
        """Say which words have any of the flagged characters."""
        return np.logical_or.reduceat(characters[self.members], self.starts[:-1])

    def spread(self, words: Flags) -> Integers:
        """Return the characters of the flagged words."""
        return self.members[np.repeat(words, np.diff(self.starts))]

    def chosen(self, flags: Flags) -> list[Word]:
        return [
            word
            for word, flag in zip(self.words, flags.tolist(), strict=True)
            if flag and word.text
        ]


def grouped(
    layer: TextLayer, given: Integers, repairs: Mapping[int, str] | None = None
) -> LayerWords:
    """Group characters, of which there must be one or more. `repairs` spell some of them anew."""
    text = (
        layer.text
        if len(given) == len(layer.text)
        else "".join([layer.text[at] for at in given.tolist()])
    )
    accents = composed_accents(layer, given, text)
    members = (
        given[~np.isin(given, [at for at, new in accents.items() if not new])] if accents else given
    )
    text = "".join([layer.text[at] for at in members.tolist()]) if accents else text
    boxes, runs = layer.boxes.T.take(members, 1).T, layer.run_of[members]
    sizes = layer.run_sizes[runs]
    xs, ys = (boxes[:, 0] + boxes[:, 2]) / 2, (boxes[:, 1] + boxes[:, 3]) / 2
    is_stacked = _stacked(text, xs, ys, sizes)
    angles = layer.run_angles[runs] + 90 * is_stacked
    radians = np.radians(angles)
    cos, sin = (np.cos(radians), np.sin(radians)) if angles.any() else (angles + 1, angles)
    widths, heights = boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1]
    along, down = xs * cos + ys * sin, ys * cos - xs * sin
    level = np.abs(cos) > np.abs(sin)
    reach, tall = np.where(level, widths, heights) / 2, np.where(level, heights, widths)
    larger = np.maximum(np.maximum(sizes, tall)[1:], sizes[:-1])
    gaps = (np.abs(np.diff(along)) - reach[1:] - reach[:-1]) / larger
    apart = (gaps > WORD_GAP_EMS) | (np.abs(np.diff(down)) > LINE_STEP_EMS * larger)
    spaced = np.diff(np.cumsum(layer.after_space)[members]) > 0
    spaced &= ~(is_stacked[1:] & is_stacked[:-1])
    is_hole = np.diff(members) > 1  # where an accent or a hidden character was
    spaced = np.where(is_hole & (bool(accents) | ~spaced), gaps > NO_SPACE_EMS, spaced)
    letters = list(text)
    for pattern in (LEADER, BLANK):
        for found in pattern.finditer(text):
            start, end = found.span()
            spaced[max(0, start - 1) : end], spaced[start : end - 1] = True, False
            letters[start:end] = " " * (end - start) if pattern is LEADER else found[0]
    parted = apart | spaced | (np.diff(angles) != 0)
    # A character's origin is known only where a run or a word starts.
    known = np.maximum.accumulate(np.arange(len(layer.text)) * ~np.isnan(layer.origins[:, 0]))
    origins = layer.origins[known[members]]
    baselines = origins[:, 1] * cos - origins[:, 0] * sin
    set_scripts(letters, parted, sizes, baselines, np.array([along - reach, along + reach]).T)
    for character, new in {**accents, **(repairs or {})}.items():
        if (at := int(np.searchsorted(members, character))) < len(members) and members[
            at
        ] == character:
            letters[at] = new
    starts = np.flatnonzero(after(True, parted))

    tallest = np.maximum.reduceat(tall, starts)
    size = np.maximum.reduceat(sizes, starts)
    size = np.where(tallest > 1.8 * size, tallest / ASCENT_EMS, size)  # a font that misstates it
    first, last = (
        np.minimum.reduceat(along - reach, starts),
        np.maximum.reduceat(along + reach, starts),
    )
    cos, sin, baseline = cos[starts], sin[starts], baselines[starts]
    baseline = np.where(
        (np.abs(baseline - down[starts]) < size) & ~is_stacked[starts],
        baseline,
        down[starts] + 0.33 * size,
    )
    middle, centre = baseline - (ASCENT_EMS - DESCENT_EMS) / 2 * size, (first + last) / 2
    length = np.maximum(last - first, 0.1)
    x, y = centre * cos - middle * sin, centre * sin + middle * cos
    across, upright = (
        (length * np.abs(cos) + size * np.abs(sin)) / 2,
        (length * np.abs(sin) + size * np.abs(cos)) / 2,
    )
    facts = np.round([x - across, y - upright, x + across, y + upright, size, angles[starts]], 2).T

    bounds, fonts = np.append(starts, len(members)), layer.run_fonts[runs[starts]]
    spans = list(map(slice, starts.tolist(), bounds[1:].tolist(), strict=True))
    texts = list(map(str.strip, map("".join, map(letters.__getitem__, spans))))
    is_plain = map(operator.and_, map(str.isascii, texts), map(str.isprintable, texts), strict=True)
    for at in np.flatnonzero(~np.fromiter(is_plain, np.bool_, len(texts))).tolist():
        texts[at] = spelled(letters[spans[at]], along[spans[at]])
    looks = (layer.bold_fonts, layer.italic_fonts, fixed_pitch(layer, text, runs, along, parted))
    bold, italic, is_fixed = (np.asarray(each)[fonts].tolist() for each in looks)
    *edges, ems, turns = facts.T.tolist()
    columns = (texts, *edges, repeat(100.0), repeat("native"), ems, turns, bold, italic)
    rows = zip(*columns, repeat(False), is_fixed, faces(layer, runs[starts]), repeat(None))
    words = list(map(tuple.__new__, repeat(Word), rows))  # a third of the time of `Word(...)`
    ink = joined_edges(boxes, starts)
    return LayerWords(words, given, members, bounds, ink, facts[:, :4], facts[:, 4], facts[:, 5])


def _matching(pattern: re.Pattern[str], text: str) -> Flags:
    flags = np.zeros(len(text), np.bool_)
    for found in pattern.finditer(text):
        flags[found.start() : found.end()] = True
    return flags


def _stacked(text: str, xs: Floats, ys: Floats, sizes: Floats) -> Flags:
    """Say which characters stand upright in a column, as Chinese and Japanese can."""
    if text.isascii() or not (is_square := _matching(SQUARE_LETTERS, text)).any():
        return np.zeros(len(text), np.bool_)
    steps = np.diff(ys) / sizes[1:]
    is_under = is_square[1:] & is_square[:-1] & (np.abs(np.diff(xs)) < sizes[1:] / 2)
    is_under &= (steps > 0.4) & (steps < 1.6)
    is_long = is_under & (np.r_[False, is_under[:-1]] | np.r_[is_under[1:], False])
    return np.asarray(np.r_[is_long, False] | np.r_[False, is_long])
