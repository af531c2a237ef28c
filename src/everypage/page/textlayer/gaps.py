"""Spells the glyphs for which a file gives no character, or only a ligature's first."""

import re

from everypage.ocr.read.alphabet import FOREIGN, ILLEGIBLE
from everypage.page.textlayer.close_ups import Seen
from everypage.page.textlayer.glyphs import SIGN, Glyph, folded
from everypage.page.textlayer.spelling import UNKNOWN

LIGATURES = ("ff", "fi", "fl", "ffi", "ffl", "ft", "fj", "ti", "tt", "tf", "Th")
LIKELY, SURE = 0.4, 0.85  # chances: enough for a ligature among known letters; for all else


def gap_spellings(glyphs: list[Glyph | None], gaps: set[Glyph], seen: Seen) -> list[str]:
    """Return what stands in a word's gaps, if the rest of it was read as it is stored."""
    parts = [
        "(.{1,3}?)" if g in gaps else ".?" if not g or g.claim == SIGN else f"(.{{{len(g.claim)}}})"
        for g in glyphs
    ]
    if not (found := re.fullmatch("".join(parts), seen.text.replace(" ", ""))):
        return []
    judged = [glyph for glyph in glyphs if glyph and glyph.claim != SIGN]
    spellings = []
    for glyph, text in zip(judged, found.groups(), strict=True):
        if glyph not in gaps:
            if folded(text) != glyph.claim:
                return []
        elif text in LIGATURES and seen.chance > LIKELY:
            spellings.append(text)
        elif glyph.claim == UNKNOWN and len(text) == 1 and text not in FOREIGN + ILLEGIBLE:
            spellings.append(
                text if seen.chance > (SURE if text.isalnum() else LIKELY) else UNKNOWN
            )
        else:
            return []
    return spellings
