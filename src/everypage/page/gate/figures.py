"""Holds a page on the chance that any of its figures is wrong."""

import math
import re
from collections.abc import Iterator, Sequence

from everypage.model.geometry import around
from everypage.model.records import Finding, Word
from everypage.profiles.profile import Profile

SURE = 95  # on real pages such figures beat their confidence, and would hold every long table
FIGURE = re.compile(r"\d")
# A number of any length, alone or as a date; what has letters among its digits is an identifier.
AMOUNT_OR_DATE = re.compile(r"[$€£¥%]|^[\W\d]+(st|nd|rd|th|[ap]m)?\W*$")


def doubtful_figures(words: Sequence[Word], profile: Profile) -> Iterator[Finding]:
    """Name those under their floor, and then the least sure until the rest are sure together."""
    figures = sorted((w for w in words if FIGURE.search(w.text)), key=lambda w: w.confidence)
    risks = [math.log(max(w.confidence, 0.1) / 100) if w.confidence < SURE else 0 for w in figures]
    together = sum(risks)
    for word, risk in zip(figures, risks, strict=True):
        is_amount = AMOUNT_OR_DATE.search(word.text)
        floor = profile.value_floor if is_amount else profile.identifier_floor
        if word.confidence < floor or (risk and 100 * math.exp(together) < profile.figures_floor):
            message = f'"{word.text}" may be misread. Check it against the page.'
            yield Finding("doubtful-value", message, around([word]))
            together -= risk
