"""Writes words invisibly, each stretched over its ink.

Courier needs no embedding and has one width. Its codes are handed out to characters as they are
met, and a Unicode map says which is which, so any script can be written with it.
"""

from itertools import groupby

import pikepdf
from pikepdf import Dictionary, Name

from everypage.export.searchable.hidden import OURS, own_resources
from everypage.model.pixels import Floats
from everypage.model.records import Word

CODES = bytes([*range(32, 127), *range(174, 256)])
QUARTER_TURNS = ((1, 0), (0, 1), (-1, 0), (0, -1))
WIDTH_EMS = 0.6
BASELINE_EMS = 0.3  # below a word's middle


class Lettering:
    def __init__(self, pdf: pikepdf.Pdf) -> None:
        self._pdf = pdf
        self._places = {chr(code): at for at, code in enumerate(range(32, 127))}
        self._fonts = pdf.make_indirect(Dictionary())

    def add(self, page: pikepdf.Page, words: list[Word], from_view: Floats) -> None:
        """`from_view` maps points on the page as shown to the page's own coordinates."""
        rows = from_view[:2].ravel().tolist()
        drawing = "BT 3 Tr\n" + "\n".join(self._word(word, rows) for word in words) + "\nET"
        form = self._pdf.make_stream(drawing.encode(), Subtype=Name.Form, Type=Name.XObject)
        form.BBox, form.Resources = page.mediabox, Dictionary(Font=self._fonts)
        own_resources(page.obj, "/XObject")[OURS] = form
        # Drawn first, it is safe from whatever state the page's own instructions leave behind.
        page.contents_add(f"q {OURS} Do Q\n".encode(), prepend=True)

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
        shown = self._shown(word.text, size)
        return f"{along} {up} {start} Tm {shown} /F0 {size:g} Tf 30 Tz ( ) Tj 100 Tz"

    def _shown(self, text: str, size: float) -> str:
        if text.isascii() and text.isprintable():  # these are their own codes
            return f"/F0 {size:g} Tf <{text.encode().hex()}> Tj"
        places = [self._places.setdefault(letter, len(self._places)) for letter in text]
        return " ".join(
            f"/F{font} {size:g} Tf <{bytes(CODES[at % len(CODES)] for at in run).hex()}> Tj"
            for font, run in groupby(places, key=lambda at: at // len(CODES))
        )

    def finish(self) -> None:
        letters = list(self._places)
        for font, start in enumerate(range(0, len(letters), len(CODES))):
            pairs = zip(CODES, letters[start:], strict=False)
            entries = "".join(
                f"1 beginbfchar <{code:02x}> <{letter.encode('utf-16-be').hex()}> endbfchar\n"
                for code, letter in pairs
            )
            unicode_map = (
                "/CIDInit /ProcSet findresource begin 12 dict begin begincmap /CMapName "
                "/Everypage def\n"
                f"/CMapType 2 def 1 begincodespacerange <00> <ff> endcodespacerange\n{entries}"
                "endcmap CMapName currentdict /CMap defineresource pop end end"
            )
            self._fonts[f"/F{font}"] = self._pdf.make_indirect(
                Dictionary(
                    Type=Name.Font,
                    Subtype=Name.Type1,
                    BaseFont=Name.Courier,
                    Encoding=Name.WinAnsiEncoding,
                    ToUnicode=self._pdf.make_stream(unicode_map.encode()),
                )
            )
