"""Catches a font whose Unicode map lies or has gaps, by reading a few of its words off the page.

A glyph that one page has confirmed is not read again while the document is open.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import repeat
from typing import NamedTuple

import numpy as np

from everypage.model.geometry import Box
from everypage.model.pixels import Flags, Integers, Picture
from everypage.model.records import Word
from everypage.ocr.read.recognise import CAREFUL, QUICK, Reader
from everypage.page.textlayer.close_ups import Draw, Seen, drawn_closely, read_words
from everypage.page.textlayer.gaps import gap_spellings
from everypage.page.textlayer.glyphs import Glyph, compared, folded, glyphs_of
from everypage.page.textlayer.spelling import UNKNOWN
from everypage.page.textlayer.words import LayerWords
from everypage.sources.sheet import Sheet, TextLayer

SAMPLES = 3  # words read closely for each glyph that the first look did not confirm
MOST_SAMPLES = 200  # on one page
SETTLED = 3  # pages on which a glyph was not contradicted; a confirmation counts for all
SMALLEST_POINTS = 3.0
SURE = 0.9  # the chance from which a reading can contradict the layer
TELLING_LETTERS = 3  # a shorter word may be a formula, whose letters the reader does not know
ASCII_ENDS = 127  # maps are seldom wrong below it
MOSTLY_UNKNOWN = 0.5  # of a word's glyphs; its font then has no map


@dataclass(frozen=True, slots=True)
class FontVerdicts:
    lying: set[int] = field(default_factory=set)  # fonts
    disputed: list[tuple[Word, str]] = field(default_factory=list)  # with what the page shows
    repairs: dict[int, str] = field(default_factory=dict)  # by the character's place in the layer


class Sample(NamedTuple):
    word: Word
    ink: Box
    glyphs: list[Glyph | None]  # one for each character
    kinds: list[int]  # their numbers

    @property
    def checked(self) -> list[Glyph]:
        return list(filter(None, self.glyphs))


def check_glyphs_against_pixels(
    sheet: Sheet, layer: TextLayer, words: LayerWords, text_alone: Picture | None, scale: float
) -> FontVerdicts:
    """`text_alone` shows all the words, if the page has been drawn at `scale` already."""
    glyphs, kind_of = glyphs_of(layer, words.members)
    notes = layer.font_notes
    confirmed = {g for g in glyphs if g and notes[g.font][g[1:]] >= SETTLED}
    if not (unsettled := set(filter(None, glyphs)) - confirmed):
        return FontVerdicts()

    def read(
        reader: Reader, draw: Draw, wanted: Callable[[Glyph], bool], times: int
    ) -> list[tuple[Sample, Seen]]:
        if not (is_open := np.array([bool(glyph and wanted(glyph)) for glyph in glyphs])).any():
            return []
        samples = [
            Sample(words.words[at], Box(*words.ink[at]), [glyphs[kind] for kind in kinds], kinds)
            for at, kinds in _covering(words, kind_of, is_open, times)
        ]
        seen = read_words(reader, draw, [s.word for s in samples], [s.ink for s in samples])
        for sample, each in zip(samples, seen, strict=True):
            confirmed.update(compared(sample.checked, each.text)[0])
        return list(zip(samples, seen, strict=True))

    def is_open(glyph: Glyph) -> bool:
        return glyph not in confirmed

    read(
        QUICK,
        lambda _, box: text_alone.part(box) if text_alone else sheet.picture(scale, box),
        is_open,
        1,
    )
    readings = read(CAREFUL, drawn_closely(sheet), is_open, SAMPLES)
    verdicts = _judged(readings, confirmed)
    # Two ligatures can have one size and one claim, so each word with a gap is read for itself.
    gaps = {g for g in glyphs if g and g.claim == UNKNOWN and g.font not in verdicts.lying}
    for sample, seen in readings:
        suspects = {g for g in sample.checked if g.claim == "f" or g.code > ASCII_ENDS} - confirmed
        for some in suspects, {g for g in suspects if g.claim != "f"}:
            if some - gaps and gap_spellings(sample.glyphs, some, seen):
                gaps |= some
    if not (verdicts.lying or verdicts.disputed):
        for glyph in unsettled - gaps:
            notes[glyph.font][glyph[1:]] += SETTLED if glyph in confirmed else _may_pass(glyph)
    spellings = {
        tuple(sample.kinds): gap_spellings(sample.glyphs, gaps, seen)
        for sample, seen in read(CAREFUL, drawn_closely(sheet), gaps.__contains__, MOST_SAMPLES)
    }
    if not gaps:
        return verdicts
    is_gap = np.array([glyph in gaps for glyph in glyphs])[kind_of]
    for at in np.flatnonzero(np.logical_or.reduceat(is_gap, words.starts[:-1])).tolist():
        own = slice(*words.starts[at : at + 2])
        found = spellings.get(tuple(kind_of[own].tolist())) or repeat(UNKNOWN)
        verdicts.repairs.update(zip(words.members[own][is_gap[own]].tolist(), found, strict=False))
    return verdicts


def _may_pass(glyph: Glyph) -> bool:
    """Say whether a glyph is settled by being read on a few pages with nothing against it."""
    return glyph.claim not in (UNKNOWN, "f") and not chr(glyph.code).isdigit()


def _covering(
    words: LayerWords, kind_of: Integers, is_open: Flags, times: int
) -> list[tuple[int, list[int]]]:
    """Choose few words that between them show each open glyph so many times, with their glyphs."""
    rarity = (is_open / np.bincount(kind_of))[kind_of]
    worth = np.add.reduceat(rarity, words.starts[:-1])
    wanted = (is_open * times).tolist()
    missing, chosen, texts = sum(wanted), [], set()
    for at in np.argsort(-worth, kind="stable")[: np.count_nonzero(worth)].tolist():
        word, own = words.words[at], kind_of[words.starts[at] : words.starts[at + 1]].tolist()
        if word.text and word.size > SMALLEST_POINTS and (key := tuple(own)) not in texts:
            if useful := {kind for kind in own if wanted[kind]}:
                chosen.append((at, own))
                texts.add(key)
            for kind in useful:
                wanted[kind] -= 1
            if not (missing := missing - len(useful)) or len(chosen) == MOST_SAMPLES:
                break
    return chosen


def _judged(readings: list[tuple[Sample, Seen]], confirmed: set[Glyph]) -> FontVerdicts:
    """Two sure words overrule a font, or one that is all wrong. One wrong digit is a dispute."""
    verdicts, against = FontVerdicts(), defaultdict[int, list[tuple[Word, str, bool]]](list)
    for sample, seen in readings:
        unknown = [g for g in sample.checked if g.claim == UNKNOWN and g not in confirmed]
        wrong = compared(sample.checked, seen.text)[1] - confirmed
        if len(unknown) > MOSTLY_UNKNOWN * len(sample.checked):
            wrong = set(unknown)
        elif unknown:
            continue
        letters = len(folded(seen.text))
        has_digit = any(chr(glyph.code).isdigit() for glyph in wrong) and any(
            map(str.isdigit, seen.text)
        )
        if wrong and seen.chance > SURE and (letters >= TELLING_LETTERS or has_digit):
            is_all_wrong = letters > TELLING_LETTERS and 2 * len(wrong) > len(set(sample.checked))
            for font in {glyph.font for glyph in wrong}:
                against[font] += [(sample.word, seen.text, has_digit)] * (1 + is_all_wrong)
    for font, cases in sorted(against.items()):
        if len(cases) > 1:
            verdicts.lying.add(font)
        else:
            verdicts.disputed.extend((word, text) for word, text, has_digit in cases if has_digit)
    return verdicts
