"""Catches a font whose Unicode map lies, by reading a few of its words off the page.

A glyph is known by its font, its claimed character and the size of its ink. Once it has been
read as what it claims, it is not read again in this document.
"""

import string
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from everypage.model.records import Word
from everypage.ocr.read.alphabet import CLASS_OF, FOREIGN
from everypage.ocr.read.recognise import CAREFUL, QUICK, Reader
from everypage.page.textlayer.close_ups import read_closely
from everypage.page.textlayer.words import LayerWords
from everypage.sources.sheet import Sheet, TextLayer

Glyph = tuple[str, str, int, int]
SHAPE_STEPS = 200  # an em, in which a glyph's width and height are told apart
WITNESSES = 3  # words read closely for each glyph that the first look did not confirm
MOST_WITNESSES = 40  # a font, on one page
SURE = 0.9  # the chance from which a reading can contradict the layer
SIGN = "."  # stands for any punctuation, which is only checked not to be a letter or digit
ALIKE = str.maketrans("1i|!0", "llllo")  # the same shape in many faces


@dataclass(slots=True)
class FontVerdicts:
    lying: set[int] = field(default_factory=set)  # fonts
    disputed: list[tuple[Word, str]] = field(
        default_factory=list
    )  # with what the page seems to say


class Witness(NamedTuple):
    word: Word
    place: int  # among the layer's words
    glyphs: list[Glyph | None]  # one for each character; None for one that is not checked


class Testimony(NamedTuple):
    witness: Witness
    text: str
    chance: float


def check_fonts(
    sheet: Sheet, layer: TextLayer, words: LayerWords, confirmed: set[Glyph]
) -> FontVerdicts:
    """Check the glyphs that are not yet in `confirmed`, and add those that pass."""
    verdicts, witnesses = FontVerdicts(), _witnesses(layer, words, confirmed)
    _hear(QUICK, sheet, _covering(witnesses, confirmed, 1), confirmed)
    by_font = defaultdict(list)
    for witness in _covering(witnesses, confirmed, WITNESSES):
        by_font[_font_of(witness, layer, words, confirmed)].append(witness)
    for font, called in by_font.items():
        heard = _hear(CAREFUL, sheet, called[:MOST_WITNESSES], confirmed)
        _judge(
            font, [each for each in heard if _open(each.witness, confirmed)], confirmed, verdicts
        )
    return verdicts


def _hear(
    reader: Reader, sheet: Sheet, witnesses: list[Witness], confirmed: set[Glyph]
) -> list[Testimony]:
    readings = read_closely(reader, sheet, [witness.word for witness in witnesses])
    heard = [Testimony(witness, *each) for witness, each in zip(witnesses, readings, strict=True)]
    for each in heard:
        confirmed |= _agreeing(each.witness, each.text)
    return heard


def _judge(
    font: int, against: list[Testimony], confirmed: set[Glyph], verdicts: FontVerdicts
) -> None:
    """Two sure readings overrule a font. Less is a dispute if it is sure, or concerns a digit."""
    sure = [
        t
        for t in against
        if t.chance > SURE and sum(c.isalnum() or c == FOREIGN for c in t.text) > 1
    ]
    for each in against:
        word, unconfirmed = each.witness.word, _open(each.witness, confirmed)
        has_digit = any(glyph[1].isdigit() for glyph in unconfirmed)
        is_figure = has_digit and (
            len(word.text) > 1 or (each.text.isdigit() and each.chance > SURE)
        )
        if len(sure) > 1 or (each in sure and len(unconfirmed) * 2 > len(word.text)):
            verdicts.lying.add(font)
        elif each in sure or is_figure or len(against) > 10:
            verdicts.disputed.append((word, each.text))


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
        Witness(
            words.words[at],
            at,
            [kinds[kind] for kind in kind_of[starts[at] : starts[at + 1]].tolist()],
        )
        for at in np.flatnonzero(np.logical_or.reduceat(is_open, words.starts[:-1])).tolist()
        if words.words[at].text and words.words[at].size > 3
    ]


@lru_cache(maxsize=4096)
def _glyph(font: str, character: str, narrow: int, wide: int) -> Glyph | None:
    if not character.isalnum():
        return (font, SIGN, narrow, wide) if character in string.punctuation else None
    plain = unicodedata.normalize("NFKD", character)
    if plain[0] in CLASS_OF:
        is_one_letter = all(map(unicodedata.combining, plain[1:]))
        return (font, plain[0], narrow, wide) if is_one_letter else None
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
    return int(layer.run_fonts[layer.run_of[words.characters(witness.place)[at]]])


def _agreeing(witness: Witness, reading: str) -> set[Glyph]:
    glyphs = [glyph for glyph in witness.glyphs if glyph and glyph[1] != SIGN]
    extra = sum(map(str.isalnum, reading)) - sum(map(str.isalnum, witness.word.text))
    signs = {glyph for glyph in witness.glyphs if glyph and glyph[1] == SIGN and extra < 2}
    return signs | _matching(glyphs, reading)


def _matching(glyphs: list[Glyph], reading: str) -> set[Glyph]:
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
