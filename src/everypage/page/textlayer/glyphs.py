"""Tells a page's glyphs apart, and compares what a word claims with what was read off the page.

A glyph is known by its font, its claimed character and the size of its ink.
"""

import unicodedata
from difflib import SequenceMatcher
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from everypage.model.pixels import Integers
from everypage.ocr.read.alphabet import CLASS_OF, FOREIGN
from everypage.page.textlayer.spelling import NOISE, UNKNOWN
from everypage.sources.sheet import TextLayer

SHAPE_STEPS = 50  # an em, in which a glyph's width and height are told apart
SIGN = "."  # stands for any punctuation, which is only checked not to be a letter or digit
ODD = "?"  # a rare letter or a sign, which a bad map may claim for a ligature or an accent
LATIN_ENDS = "\u0370"
UNJUDGED = ("LATIN", "GREEK", "MODIFIER", "SYMBOL", "FRACTION", "CIRCLED")  # by their names
LITTLE_ALIKE = 0.4  # the share of a word's letters under which a reading is of something else
# Letters that have the same shape in many faces, or in another alphabet.
ALIKE = str.maketrans("1iı|!0аеорсухкмтвнαβικμνορτυχωγε", "llllloaeopcyxkmtbhablkuvoptuxwye")


class Glyph(NamedTuple):
    font: int
    claim: str  # folded; or SIGN, ODD, FOREIGN for another script, or UNKNOWN
    code: int
    shape: tuple[int, int]


def glyphs_of(layer: TextLayer, members: Integers) -> tuple[list[Glyph | None], Integers]:
    """Return the distinct glyphs, with None where there is no check, and each character's."""
    runs, (x0, top, x1, bottom) = layer.run_of[members], layer.boxes.T.take(members, 1)
    sides = np.array([np.minimum(x1 - x0, bottom - top), np.maximum(x1 - x0, bottom - top)])
    shapes = np.minimum(np.rint(sides / layer.run_sizes[runs] * SHAPE_STEPS), 1023).astype(np.int64)
    codes = np.frombuffer(layer.text.encode("utf-32-le", "surrogatepass"), np.uint32)[members]
    keys = (
        (layer.run_fonts[runs] << 21 | codes.astype(np.int64)) << 10 | shapes[0]
    ) << 10 | shapes[1]
    distinct, kind_of = np.unique(keys, return_inverse=True)
    return list(map(_glyph, distinct.tolist())), kind_of


@lru_cache(maxsize=20_000)
def _glyph(key: int) -> Glyph | None:
    claim = claim_of(chr(code := key >> 20 & 0x1FFFFF))
    if claim == FOREIGN:  # the reader cannot tell these apart, only that they are not Latin
        return Glyph(key >> 41, claim, 0, (0, 0))
    return Glyph(key >> 41, claim, code, (key >> 10 & 1023, key & 1023)) if claim else None


@cache
def claim_of(character: str) -> str:
    """Return how the reader would know a character, or nothing if it has no say."""
    if NOISE.match(character):
        return UNKNOWN
    if not character.isalnum():
        return SIGN if character.isascii() else ODD if character < LATIN_ENDS else ""
    plain = "".join(
        c for c in unicodedata.normalize("NFKD", character) if not unicodedata.combining(c)
    )
    if plain.isascii():
        return plain.lower().translate(ALIKE)
    if character < LATIN_ENDS and character not in CLASS_OF:
        return ODD
    name = unicodedata.name(character, "")
    return "" if character in CLASS_OF or any(kind in name for kind in UNJUDGED) else FOREIGN


def folded(reading: str) -> str:
    """Return a reading's letters and digits without their case, accents, height or look-alikes."""
    plain = unicodedata.normalize("NFKD", reading).lower().translate(ALIKE)
    return "".join(c for c in plain if c.isalnum() or c == FOREIGN)


def compared(glyphs: list[Glyph], reading: str) -> tuple[set[Glyph], set[Glyph]]:
    """Return the glyphs that a reading confirms, and those that it contradicts."""
    letters = [(g, c) for g in glyphs if g.claim not in (SIGN, ODD, UNKNOWN) for c in g.claim]
    claimed, read = "".join(c for _, c in letters), folded(reading)
    signs = {glyph for glyph in glyphs if glyph.claim == SIGN}
    confirmed, contradicted = (signs, set()) if len(read) < len(claimed) + 2 else (set(), signs)
    if FOREIGN in read:
        confirmed |= {glyph for glyph, claim in letters if claim == FOREIGN}
    if len(claimed) == len(read):  # position matters, or two swapped digits would both pass
        for (glyph, claim), seen in zip(letters, read, strict=True):
            (confirmed if claim == seen else contradicted).add(glyph)
        return confirmed, contradicted
    matcher = SequenceMatcher(None, claimed, read, autojunk=False)
    for kind, start, end, _, _ in matcher.get_opcodes():
        own = {glyph for glyph, _ in letters[start:end]}
        if matcher.ratio() < LITTLE_ALIKE:
            contradicted |= own
        elif kind == "equal":  # but an f may be a ligature that claims its first letter alone
            confirmed |= {glyph for glyph in own if glyph.claim != "f" or len(read) < len(claimed)}
    return confirmed, contradicted
