"""Catches a font whose Unicode map lies, by reading a few of its words off the page.

A glyph is known by its font, its claimed character and the size of its ink. Once it has been
read as what it claims, it is not read again in this document.
"""

import math
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from everypage.document import Word
from everypage.geometry import Box
from everypage.ocr.builtin.alphabet import CLASS_OF, FOREIGN
from everypage.ocr.builtin.recognise import CAREFUL, QUICK, Reader, Span
from everypage.ocr.builtin.straighten import Pyramid, Track
from everypage.pixels import Picture
from everypage.routing.words import LayerWords
from everypage.sources.sheet import Sheet, TextLayer

Glyph = tuple[str, str, int, int]
SHAPE_STEPS = 200  # an em, in which a glyph's width and height are told apart
CLOSE_UP_EM = 40  # pixels
WITNESSES = 3  # words read closely for each glyph that the first look did not confirm
MOST_WITNESSES = 40  # a font, on one page
SURE = 0.9  # the chance from which a reading can contradict the layer
ALIKE = str.maketrans("1i|!0", "llllo")  # the same shape in many faces


@dataclass(slots=True)
class FontVerdicts:
    lying: set[int] = field(default_factory=set)  # fonts
    disputed: list[tuple[Word, str]] = field(
        default_factory=list
    )  # with what the page seems to say


class Witness(NamedTuple):
    word: int
    glyphs: list[Glyph | None]  # one for each character; None for one that is not checked


def check_fonts(
    sheet: Sheet, layer: TextLayer, words: LayerWords, page: Picture, confirmed: set[Glyph]
) -> FontVerdicts:
    """Check the glyphs that are not yet in `confirmed`, and add those that pass."""
    verdicts, witnesses = FontVerdicts(), _witnesses(layer, words, confirmed)
    first = _covering(witnesses, confirmed, 1)
    spans = [_span(words.words[witness.word], page) for witness in first]
    for witness, guesses in zip(first, QUICK.read(Pyramid(page.pixels), spans), strict=True):
        confirmed |= _agreeing(witness, "".join(guess.text for guess in guesses))
    by_font = defaultdict(list)
    for witness in _covering(witnesses, confirmed, WITNESSES):
        by_font[_font_of(witness, layer, words, confirmed)].append(witness)
    for font, called in by_font.items():
        heard = []
        for witness in called[:MOST_WITNESSES]:
            if _open(witness, confirmed):
                text, chance = _close_up(sheet, words.words[witness.word], CAREFUL)
                confirmed |= _agreeing(witness, text)
                heard.append((witness, text, chance))
        _judge(
            font, [each for each in heard if _open(each[0], confirmed)], words, confirmed, verdicts
        )
    return verdicts


def _judge(
    font: int,
    against: list[tuple[Witness, str, float]],
    words: LayerWords,
    confirmed: set[Glyph],
    verdicts: FontVerdicts,
) -> None:
    """Two sure readings overrule a font. Less is a dispute if it is sure, or concerns a digit."""
    sure = [
        witness
        for witness, text, chance in against
        if chance > SURE and sum(c.isalnum() or c == FOREIGN for c in text) > 1
    ]
    if len(sure) >= 2:
        verdicts.lying.add(font)
        return
    for witness, text, _ in against:
        word, unconfirmed = words.words[witness.word], _open(witness, confirmed)
        is_figure = len(word.text) > 1 and any(glyph[1].isdigit() for glyph in unconfirmed)
        if witness in sure and len(unconfirmed) * 2 > len(word.text):
            verdicts.lying.add(font)
        elif witness in sure or is_figure or len(against) > 10:
            verdicts.disputed.append((word, text))


def _witnesses(layer: TextLayer, words: LayerWords, confirmed: set[Glyph]) -> list[Witness]:
    """Return the words that hold a glyph not yet confirmed."""
    members = words.members
    runs, boxes = layer.run_of[members], layer.boxes[members]
    extents = np.sort((boxes[:, 2:] - boxes[:, :2]) / layer.run_sizes[runs, None], axis=1)
    shapes = np.round(extents * SHAPE_STEPS).clip(0, 1023).astype(np.int64)
    codes = np.frombuffer(layer.text.encode("utf-32-le", "surrogatepass"), np.uint32)[
        members
    ].astype(np.int64)
    keys = ((layer.run_fonts[runs] << 21 | codes) << 10 | shapes[:, 0]) << 10 | shapes[:, 1]
    distinct, kind_of = np.unique(keys, return_inverse=True)
    kinds = [
        _glyph(layer.font_names[key >> 41], chr(key >> 20 & 0x1FFFFF), key >> 10 & 1023, key & 1023)
        for key in distinct.tolist()
    ]
    is_open = np.array([glyph is not None and glyph not in confirmed for glyph in kinds])[kind_of]
    starts = words.starts.tolist()
    return [
        Witness(at, [kinds[kind] for kind in kind_of[starts[at] : starts[at + 1]].tolist()])
        for at in np.flatnonzero(np.logical_or.reduceat(is_open, words.starts[:-1])).tolist()
        if words.words[at].text and words.words[at].size > 3
    ]


def _glyph(font: str, character: str, narrow: int, wide: int) -> Glyph | None:
    if not character.isalnum():
        return None
    plain = unicodedata.normalize("NFKD", character)
    if plain[0] in CLASS_OF:
        return (font, plain[0], narrow, wide) if len(plain) == 1 or not plain[1].isalnum() else None
    # The reader cannot tell another script's letters apart, only that they are not Latin.
    return None if "LATIN" in unicodedata.name(character, "") else (font, FOREIGN, 0, 0)


def _open(witness: Witness, confirmed: set[Glyph]) -> set[Glyph]:
    return {glyph for glyph in witness.glyphs if glyph and glyph not in confirmed}


def _covering(witnesses: list[Witness], confirmed: set[Glyph], times: int) -> list[Witness]:
    """Choose few words that between them show each unconfirmed glyph so many times."""
    seen: dict[Glyph, int] = defaultdict(int)
    chosen = []
    for witness in sorted(witnesses, key=lambda each: -len(_open(each, confirmed))):
        if any(seen[glyph] < times for glyph in _open(witness, confirmed)):
            chosen.append(witness)
            for glyph in _open(witness, confirmed):
                seen[glyph] += 1
    return chosen


def _font_of(witness: Witness, layer: TextLayer, words: LayerWords, confirmed: set[Glyph]) -> int:
    at = next(at for at, glyph in enumerate(witness.glyphs) if glyph and glyph not in confirmed)
    return int(layer.run_fonts[layer.run_of[words.characters(witness.word)[at]]])


def _agreeing(witness: Witness, reading: str) -> set[Glyph]:
    glyphs = [glyph for glyph in witness.glyphs if glyph]
    claimed = "".join(glyph[1] for glyph in glyphs)
    read = "".join(
        c for c in unicodedata.normalize("NFKD", reading) if c.isalnum() or c in "|!" + FOREIGN
    )
    claimed, read = (text.lower().translate(ALIKE) for text in (claimed, read))
    if len(claimed) == len(read):  # position matters, or two swapped digits would both pass
        return {glyph for glyph, a, b in zip(glyphs, claimed, read, strict=True) if a == b}
    matches = SequenceMatcher(None, claimed, read, autojunk=False).get_matching_blocks()
    return {
        g
        for start, _, size in matches
        for g in glyphs[start : start + size]
        if size > 1 or len(glyphs) == 1 or g[1] == FOREIGN
    }


def _span(word: Word, picture: Picture) -> Span:
    dx, dy, scale = (
        math.cos(math.radians(word.angle)),
        math.sin(math.radians(word.angle)),
        picture.scale,
    )
    length, size = word.length * scale, word.size * scale
    x = ((word.x0 + word.x1) / 2 - picture.left) * scale - dx * length / 2
    y = ((word.top + word.bottom) / 2 - picture.top) * scale - dy * length / 2
    pitch = (length / size + 1) / (len(word.text) + 2)
    return Span(
        Track(x, y, dx, dy, length, size, min(1.3, pitch)), -0.14 * size, length + 0.14 * size
    )


def _close_up(sheet: Sheet, word: Word, reader: Reader) -> tuple[str, float]:
    area = (
        Box(word.x0, word.top, word.x1, word.bottom)
        .grown(word.size / 2)
        .within(sheet.width, sheet.height)
    )
    picture = sheet.picture(min(CLOSE_UP_EM / word.size, 4000 / word.length), area)
    guesses = reader.read(Pyramid(picture.pixels), [_span(word, picture)])[0]
    return " ".join(guess.text for guess in guesses), math.prod(guess.chance for guess in guesses)
