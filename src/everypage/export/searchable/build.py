"""Puts the recognised words over each page, in place of any hidden layer that it had."""

import io
from pathlib import Path

import numpy as np
import pikepdf

from everypage.export.searchable.hidden import draws_text, remove_hidden_text
from everypage.export.searchable.images import pdf_of_images
from everypage.export.searchable.layer import Lettering
from everypage.model.errors import OutputError
from everypage.model.geometry import overlap
from everypage.model.records import Word
from everypage.page.textlayer.route import Learnt, route
from everypage.sources.files import opened
from everypage.sources.image import ImageFile
from everypage.sources.pdf.file import PdfFile
from everypage.sources.pdf.structure import is_signed, view_matrix
from everypage.sources.source import Source


def searchable_pdf(
    source: Source, words: dict[int, list[Word]], decrypt: bool, break_signature: bool
) -> bytes:
    original, file = source.data or Path(source.path).read_bytes(), opened(source, ())
    pdf = pdf_of_images(file, original) if isinstance(file, ImageFile) else _copy_of(file, original)
    with pdf:
        lettering, changed = (
            Lettering(pdf),
            isinstance(file, ImageFile) or (decrypt and pdf.is_encrypted),
        )
        for number, page in enumerate(pdf.pages, start=1):
            new = words.get(number, [])
            if new and draws_text(page.obj):
                new = _clear_way(pdf, page, file, number - 1, new)
            if new:
                lettering.add(page, new, np.linalg.inv(np.r_[view_matrix(page), [[0, 0, 1]]]))
                changed = True
        if not changed:
            return original
        if is_signed(pdf) and not break_signature:
            raise OutputError(
                "the PDF is signed, and a text layer would break the signature; "
                "allow that with --break-signature"
            )
        lettering.finish()
        keeps_encryption = pdf.is_encrypted and not decrypt
        pdf.save(
            saved := io.BytesIO(),
            encryption=keeps_encryption,
            deterministic_id=not pdf.is_encrypted,
        )
    return saved.getvalue()


def _copy_of(file: object, original: bytes) -> pikepdf.Pdf:
    if (
        not isinstance(file, PdfFile)
        or file.structure is None
        or len(file.structure.pages) != file.page_count()
    ):
        raise OutputError("the PDF is too damaged to add a text layer to; get a new copy")
    return pikepdf.open(io.BytesIO(original), password=file.password or "")


def _clear_way(
    pdf: pikepdf.Pdf, page: pikepdf.Page, file: object, index: int, words: list[Word]
) -> list[Word]:
    """Remove the page's hidden text, and return the words that its visible text lacks."""
    assert isinstance(file, PdfFile)
    sheet = file.sheet(index)
    stored = route(sheet, False, Learnt())
    sheet.close()
    remove_hidden_text(pdf, page, everything=not stored.words and not stored.disbelieved)
    return [
        word
        for word in words
        if word.source == "human" or not any(overlap(word, known) > 0.5 for known in stored.words)
    ]
