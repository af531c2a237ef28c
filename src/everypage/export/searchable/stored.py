"""Lists the words that pages store, hidden or not, each with the stretch that draws it."""

import io
from collections.abc import Collection
from contextlib import closing
from typing import NamedTuple

import numpy as np
import pikepdf

from everypage.export.searchable import drawing
from everypage.model.records import Word
from everypage.page.textlayer.words import grouped
from everypage.sources.pdf.file import PdfFile
from everypage.sources.pdf.page import PdfSheet


class StoredWord(NamedTuple):
    word: Word
    stretches: list[int]


def stored_words(data: bytes, key: bytes, indices: Collection[int]) -> dict[int, list[StoredWord]]:
    """Label the stretches in a copy of the file, and let PDFium say where their words are."""
    with pikepdf.open(io.BytesIO(data), password=key) as copy:
        with_text = []
        for index in indices:
            page, stretches = drawing.parsed(copy, copy.pages[index].obj)
            if stretches:
                drawing.label(copy, page)
                copy.pages[index].obj.Annots = []
                with_text.append(index)
        if not with_text:
            return {}
        as_it_is = pikepdf.StreamDecodeLevel.none
        copy.save(labelled := io.BytesIO(), compress_streams=False, stream_decode_level=as_it_is)
    content = labelled.getvalue()
    with closing(PdfFile(lambda: io.BytesIO(content), None)) as file:
        return {index: _words(file.sheet(index)) for index in with_text}


def _words(sheet: PdfSheet) -> list[StoredWord]:
    with closing(sheet):
        if not (layer := sheet.text_layer()):
            return []
        numbers = np.array(sheet.run_labels(drawing.LABEL))[layer.run_of]
    if not len(members := np.flatnonzero(numbers >= 0)):
        return []
    found = grouped(layer, members)
    return [
        StoredWord(word, sorted(set(numbers[found.characters(at)].tolist())))
        for at, word in enumerate(found.words)
        if word.text
    ]
