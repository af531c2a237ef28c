"""Writes words invisibly, each stretched over its ink.

Courier needs no embedding and has one width. Its codes are handed out to characters as they are
met, and a Unicode map says which is which, so any script can be written with it.
"""

from itertools import groupby

import numpy as np
import pikepdf
from pikepdf import Name

from everypage.export.searchable.drawing import added
from everypage.export.searchable.fonts import courier
from everypage.model.records import Word
from everypage.model.wording import other_way_round
from everypage.sources.pdf.structure import view_matrix

CODES = bytes([*range(32, 127), *range(174, 256)])
QUARTER_TURNS = ((1, 0), (0, 1), (-1, 0), (0, -1))
WIDTH_EMS = 0.6
BASELINE_EMS = 0.3  # below a word's middle
Tag = tuple[Name, int] | None


class Lettering:
    """The words to add to one page."""

    def __init__(
        self, pdf: pikepdf.Pdf, page: pikepdf.Page, fonts: dict[str, pikepdf.Object]
    ) -> None:
        """`fonts` are those made so far for this file, by their letters."""
        self._pdf, self._page, self._fonts = pdf, page, fonts
        self._places = {chr(code): at for at, code in enumerate(range(32, 127))}
        self._names: list[Name] = []

    def write(self, groups: dict[Tag, list[Word]]) -> None:
        for letter in (letter for words in groups.values() for w in words for letter in w.text):
            self._places.setdefault(letter, len(self._places))
        alphabet = "".join(self._places)
        for letters in (
            alphabet[at : at + len(CODES)] for at in range(0, len(alphabet), len(CODES))
        ):
            if letters not in self._fonts:
                codes = (bytes([code]) for code in CODES)
                self._fonts[letters] = courier(self._pdf, dict(zip(codes, letters, strict=False)))
            self._names.append(added(self._page.obj, "/Font", self._fonts[letters]))
        from_view = np.linalg.inv(np.r_[view_matrix(self._page), [[0, 0, 1]]])[:2].ravel().tolist()
        lines = ["q BT 3 Tr"]
        for tag, words in groups.items():
            shown = [self._word(word, from_view) for word in words]
            if tag:
                shown = [f"{tag[0].unparse().decode()} <</MCID {tag[1]}>> BDC", *shown, "EMC"]
            lines += shown
        # Drawn first, it is safe from whatever state the page's own instructions leave behind.
        self._page.contents_add("\n".join([*lines, "ET Q\n"]).encode(), prepend=True)

    def _word(self, word: Word, from_view: list[float]) -> str:
        # Each word is set level, because Poppler splits a sloping one into letters.
        dx, dy = QUARTER_TURNS[round(word.angle / 90) % 4]
        size, length, (a, c, e, b, d, f) = word.size, word.length, from_view
        x = (word.x0 + word.x1) / 2 - dx * length / 2 - dy * BASELINE_EMS * size
        y = (word.top + word.bottom) / 2 - dy * length / 2 + dx * BASELINE_EMS * size
        stretch = length / (WIDTH_EMS * len(word.text) * size)
        along = f"{(a * dx + c * dy) * stretch:.2f} {(b * dx + d * dy) * stretch:.2f}"
        up = f"{a * dy - c * dx:.2f} {b * dy - d * dx:.2f}"
        start = f"{a * x + c * y + e:.2f} {b * x + d * y + f:.2f}"
        shown = self._shown(other_way_round(word.text), size)
        return f"{along} {up} {start} Tm {shown} {self._names[0]} {size:g} Tf 30 Tz ( ) Tj 100 Tz"

    def _shown(self, text: str, size: float) -> str:
        places = [self._places[letter] for letter in text]
        return " ".join(
            f"{self._names[font]} {size:g} Tf "
            f"<{bytes(CODES[at % len(CODES)] for at in run).hex()}> Tj"
            for font, run in groupby(places, key=lambda at: at // len(CODES))
        )
