"""Spells the glyphs for which a file gives no character, a wrong one, or a ligature's first."""

import re

from everypage.ocr.read.alphabet import FOREIGN, ILLEGIBLE
from everypage.page.textlayer.close_ups import Seen
from everypage.page.textlayer.glyphs import ODD, SIGN, Glyph, folded
from everypage.page.textlayer.spelling import UNKNOWN

LIGATURES = ("ff", "fi", "fl", "ffi", "ffl", "ft", "fj", "ti", "tt", "tti", "tf", "Th")
LIKELY, SURE = 0.4, 0.85  # chances: enough for a ligature among known letters; for all else
SHORTEST_WORD = 4  # letters; a shorter one may be a formula


def gap_spellings(glyphs: list[Glyph | None], gaps: set[Glyph], seen: Seen) -> list[str]:
    """Return what stands in a word's gaps, if the rest of it was read as it is stored."""
    glyphs = [g if g and (g in gaps or g.claim not in (SIGN, ODD)) else None for g in glyphs]
    parts = [
        ".?" if not g else "(.{1,3}?)" if g in gaps else f"(.{{{len(g.claim)}}})" for g in glyphs
    ]
    if not (found := re.fullmatch("".join(parts), seen.text.replace(" ", ""))):
        return []
    judged = list(filter(None, glyphs))
    spellings = []
    for glyph, text in zip(judged, found.groups(), strict=True):
        if glyph not in gaps:
            if folded(text) != glyph.claim:
                return []
        elif (text in LIGATURES and seen.chance > LIKELY) or _is_mistaken(glyph, text, seen):
            spellings.append(text)
        elif glyph.claim == UNKNOWN and len(text) == 1 and text not in FOREIGN + ILLEGIBLE:
            spellings.append(
                text if seen.chance > (SURE if text.isalnum() else LIKELY) else UNKNOWN
            )
        else:
            return []
    return spellings


def _is_mistaken(glyph: Glyph, text: str, seen: Seen) -> bool:
    """A map of the wrong code page claims signs for accented letters, and those for quotes."""
    if seen.chance < LIKELY or sum(map(str.isalpha, seen.text)) < SHORTEST_WORD or len(text) > 1:
        return False
    if (claimed := chr(glyph.code)).isalpha():
        return not claimed.isascii() and text in "'\""
    return glyph.claim == ODD and text.isalpha() and not text.isascii() and folded(text).isascii()
