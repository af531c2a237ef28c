"""Keeps a document's fonts loaded from page to page, with what has been learnt of each."""

import ctypes
from collections import Counter
from collections.abc import Hashable
from typing import Any

import pypdfium2.raw as raw


class Fonts:
    """PDFium frees a font with the last object that uses it, and reuses its address."""

    def __init__(self, document: Any) -> None:
        self._document = document
        self._holders: list[Any] = []
        self._notes: dict[int, Counter[Hashable]] = {}

    def notes_on(self, font: int) -> Counter[Hashable]:
        if font not in self._notes:
            handle = ctypes.cast(font, raw.FPDF_FONT)
            if not (holder := raw.FPDFPageObj_CreateTextObj(self._document, handle, 1)):
                return Counter()
            self._holders.append(holder)
            self._notes[font] = Counter()
        return self._notes[font]

    def close(self) -> None:
        while self._holders:
            raw.FPDFPageObj_Destroy(self._holders.pop())
