"""Spells a word from the characters that a file stores for it."""

import re
import unicodedata

import numpy as np

from everypage.model.pixels import Floats, Integers
from everypage.model.wording import is_right_to_left, other_way_round
from everypage.sources.sheet import TextLayer

UNKNOWN = "\ufffd"
NOISE = re.compile("[\x00-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd-\uffff\U000f0000-\U0010ffff]")
JOINED_FORMS = re.compile("[\ufb00-\ufdff\ufe70-\ufefc]+")  # ligatures, and Arabic's shapes
ACCENTS = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸˛^~",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328\u0302\u0303",
        strict=True,
    )
)
LOOSE_ACCENT = re.compile(f"[{re.escape(''.join(ACCENTS))}]")
ACCENT_REACH_EMS = 0.4  # from its middle to its letter's top or bottom
DOTTED = str.maketrans("ıȷ", "ij")


def spelled(letters: list[str], lefts: Floats) -> str:
    """`lefts` are the letters' places along the line, which settle a right-to-left word's order."""
    text = "".join(letters).strip()
    if is_right_to_left(text):
        # The letters of one ligature share a place, and PDFium gives them from left to right.
        drawn = [letters[at] for at in np.argsort(lefts.round(1), kind="stable")]
        text = other_way_round("".join(drawn).strip(), mirrored=False)
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = JOINED_FORMS.sub(
        lambda forms: unicodedata.normalize("NFKC", forms[0]).replace(" ", ""), text
    )
    return unicodedata.normalize("NFC", NOISE.sub(UNKNOWN, text))


def composed_accents(layer: TextLayer, members: Integers, text: str) -> dict[int, str]:
    """Return new spellings for accents that are glyphs of their own, and for their letters."""
    boxes, spellings = layer.boxes[members], {}
    for accent in LOOSE_ACCENT.finditer(text):
        x0, top, x1, bottom = boxes[at := accent.start()].tolist()
        x, y = (x0 + x1) / 2, (top + bottom) / 2
        run = layer.run_of.item(members.item(at))
        em = float(layer.run_sizes[run])
        reach = ACCENT_REACH_EMS * em
        under = (boxes[:, 0] - em / 8 < x) & (x < boxes[:, 2] + em / 8)
        under &= (boxes[:, 1] - reach < y) & (y < boxes[:, 3] + reach)
        letters = [
            each
            for each in np.flatnonzero(under).tolist()
            if text[each].isalpha() and text[each] not in ACCENTS
        ]
        if letters:
            sums = boxes[:, 0] + boxes[:, 2]
            base = min(
                letters, key=lambda each: abs(sums.item(each) - 2 * x) + abs(each - at) / 100
            )
            spellings[int(members[base])] = text[base].translate(DOTTED) + ACCENTS[accent[0]]
            spellings[int(members[at])] = ""
    return spellings
