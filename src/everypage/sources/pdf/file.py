"""PDF files: opened by PDFium to be drawn, and by qpdf to be checked."""

import io
import logging
import unicodedata
from collections.abc import Callable, Iterator
from typing import BinaryIO

import pikepdf
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from pikepdf.models.metadata import decode_pdf_date

from everypage.model import limits
from everypage.model.errors import InputError, PasswordError
from everypage.model.geometry import Box
from everypage.model.records import Finding, Metadata
from everypage.sources.metadata import metadata_of
from everypage.sources.pdf import structure
from everypage.sources.pdf.damage import Inspector, has_lost_objects
from everypage.sources.pdf.filters import unpacked_size
from everypage.sources.pdf.fonts import Fonts
from everypage.sources.pdf.page import PdfSheet
from everypage.sources.pdf.xfa import xfa_values
from everypage.sources.sheet import PageError
from everypage.sources.source import Bookmark, Member

REOPEN_PAGES = 100  # PDFium keeps every object that it has parsed until the document closes
DAMAGED_FILE = (
    "The file is damaged or cut short and was repaired; parts may be missing. Get a new copy."
)
DAMAGED_PAGE = "Part of this page's data is damaged, so some of it may be missing. Get a new copy."
XFA_FORM = (
    "This is an XFA form, which only Adobe's viewer shows in full. Its stored values follow the "
    "first page's text; check them in that viewer."
)

logging.getLogger("pypdfium2").setLevel(logging.ERROR)
logging.getLogger("pikepdf").setLevel(logging.CRITICAL)


class PdfFile:
    def __init__(self, opener: Callable[[], BinaryIO], password: str | None) -> None:
        self._opener, self.password = opener, password
        self.key = b""  # the password as qpdf takes it
        self.structure = self._open_structure()
        with opener() as file:
            file.seek(max(0, file.seek(0, io.SEEK_END) - 65_536))
            tail = file.read().rpartition(b"%%EOF")
        self._damaged = not tail[1] or b" obj" in tail[2] or self.structure is None
        with opener() as file:
            self._damaged |= self.structure is not None and has_lost_objects(self.structure, file)
        self._inspector = Inspector()
        self._pdf, self._sheets = self._open_drawing(), 0
        self._damaged |= not raw.FPDF_DocumentHasValidCrossReferenceTable(self._pdf)
        self._damaged |= self.structure is not None and len(self.structure.pages) != len(self._pdf)

    def _open_structure(self) -> pikepdf.Pdf | None:
        self._structure_file = self._opener()
        for password in dict.fromkeys(_spellings(self.password or "")):
            try:
                pdf = pikepdf.open(self._structure_file, password=password[0])
            except pikepdf.PasswordError:
                continue
            except pikepdf.PdfError, RuntimeError, ValueError:
                return None
            self.key, self.password = password
            return pdf
        if self.password:
            raise PasswordError("the password is wrong; give the right one with --password")
        raise PasswordError("the PDF needs a password; give it with --password")

    @property
    def secret(self) -> bytes | None:
        """The file's own key, if it takes a password. The owner's and the user's give the same."""
        if self.structure is None:
            return self.password.encode(errors="replace") if self.password else None
        return self.structure.encryption.encryption_key if self.key else None

    def _open_drawing(self) -> pdfium.PdfDocument:
        try:
            pdf = pdfium.PdfDocument(self._opener(), self.password, autoclose=True)
        except pdfium.PdfiumError:
            if self.structure is None:
                raise InputError(
                    "the PDF is damaged beyond repair, or locked by a plug-in; get a new copy"
                ) from None
            if not self.structure.pages:
                raise InputError("the PDF has no pages; get a new copy") from None
            self.structure.save(recovered := io.BytesIO())
            pdf, self._damaged = pdfium.PdfDocument(recovered.getvalue()), True
        pdf.init_forms()
        self._fonts = Fonts(pdf.raw)
        return pdf

    @property
    def metadata(self) -> Metadata:
        info = structure.entry(self.structure.trailer if self.structure else None, "/Info")
        values = (
            structure.entry(info, k) for k in ("/Title", "/Author", "/CreationDate", "/ModDate")
        )
        title, author, *dates = (str(v) if isinstance(v, pikepdf.String) else None for v in values)
        return metadata_of(title, author, dates[0], dates[1], decode_pdf_date)

    def page_count(self) -> int:
        return len(self._pdf)

    def members(self) -> list[Member]:
        files = structure.embedded_files(self.structure) if self.structure else []
        sizes = (unpacked_size(stream, limits.UPLOAD_BYTES) or 0 for _, stream in files)
        return [
            Member(name, stream.read_bytes, size)
            for (name, stream), size in zip(files, sizes, strict=True)
        ]

    def bookmarks(self) -> list[Bookmark]:
        marks = ((mark, mark.get_dest()) for mark in self._pdf.get_toc() if _is_local(mark))
        pages = ((mark, target.get_index() if target else None) for mark, target in marks)
        return [
            Bookmark(m.get_title(), m.level + 1, page + 1) for m, page in pages if page is not None
        ]

    def sheet(self, index: int) -> PdfSheet:
        if (count := self._sheets + 1) % REOPEN_PAGES == 0:
            self._fonts.close()
            self._pdf.close()
            self._pdf = self._open_drawing()
        self._sheets = count
        entry = self.structure.pages[index].obj if self.structure and not self._damaged else None
        intact = entry is None or self._inspector.is_intact(entry)
        unit = 1.0 if entry is None else structure.user_unit(entry)
        switched_off = [
            at
            for at, note in enumerate(structure.listed(structure.entry(entry, "/Annots")))
            if self.structure
            and structure.is_switched_off(self.structure, structure.entry(note, "/OC"))
        ]
        may_have_layers = entry is None or structure.names_layers(entry)
        try:
            sheet = PdfSheet(self._pdf, self._fonts, index, unit, switched_off, may_have_layers)
        except pdfium.PdfiumError:
            raise PageError(
                "damaged", "This page is missing from the file or damaged. Get a new copy."
            ) from None
        whole, extras = Box(0, 0, sheet.width, sheet.height), sheet.extras
        if self._damaged or not intact:
            extras.findings.append(
                Finding("damaged", DAMAGED_PAGE if not intact else DAMAGED_FILE, whole)
            )
        if index == 0 and self.structure and (values := xfa_values(self.structure)) is not None:
            extras.findings.append(Finding("xfa-form", XFA_FORM, whole))
            extras.unshown += values
        return sheet

    def close(self) -> None:
        self._fonts.close()
        self._pdf.close()
        if self.structure:
            self.structure.close()
        self._structure_file.close()


def _spellings(password: str) -> Iterator[tuple[bytes, str]]:
    """Yield the bytes that a password may be stored as, each with the text that PDFium wants."""
    yield b"", ""
    for text in (password, *(unicodedata.normalize(form, password) for form in ("NFKC", "NFD"))):
        for encoding in ("utf-8", "pdfdoc", "cp1252"):
            stored = text.encode(encoding, "ignore")
            if stored.decode(encoding) == text:
                yield stored, text if encoding == "utf-8" else stored.decode("latin-1")


def _is_local(bookmark: pdfium.PdfBookmark) -> bool:
    action = raw.FPDFBookmark_GetAction(bookmark)
    return not action or bool(raw.FPDFAction_GetType(action) == raw.PDFACTION_GOTO)
