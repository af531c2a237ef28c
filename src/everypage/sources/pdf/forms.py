"""Form fields and annotations: their stored values, and flattening them into the page."""

import ctypes
from collections.abc import Callable, Iterator
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from everypage.model.geometry import Box
from everypage.model.records import Word
from everypage.sources.sheet import Extras

UNDRAWN = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)
TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
NOT_SHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
PASSWORD_FIELD = 1 << 13


def annotations(page: pdfium.PdfPage) -> Iterator[Any]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        try:
            yield annotation
        finally:
            raw.FPDFPage_CloseAnnot(annotation)


def has_drawn_annotations(page: pdfium.PdfPage) -> bool:
    return any(raw.FPDFAnnot_GetSubtype(each) not in UNDRAWN for each in annotations(page))


def note_fields(page: pdfium.PdfPage, shown: Callable[..., Box], extras: Extras) -> None:
    """Add the page's checkboxes and typed values. `shown` maps a PDF rectangle to the page."""
    form = page.formenv
    for widget in annotations(page) if form else ():
        is_widget = raw.FPDFAnnot_GetSubtype(widget) == raw.FPDF_ANNOT_WIDGET
        if not is_widget or raw.FPDFAnnot_GetFlags(widget) & NOT_SHOWN:
            continue
        raw.FPDFAnnot_GetRect(widget, edges := raw.FS_RECTF())
        box = shown(edges.left, edges.bottom, edges.right, edges.top)
        if box.x1 - box.x0 < 1 or box.bottom - box.top < 1:
            continue
        kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
        if kind in TICKED:
            state = _text(raw.FPDFAnnot_GetStringValue, widget, b"AS")
            ticked = state != "Off" if state else raw.FPDFAnnot_IsChecked(form, widget)
            size = min(box.x1 - box.x0, box.bottom - box.top)
            extras.checkboxes.append(Word("☒" if ticked else "☐", *box, 100.0, "native", size))
        elif kind == raw.FPDF_FORMFIELD_TEXTFIELD:
            value = _text(raw.FPDFAnnot_GetFormFieldValue, form, widget).strip()
            if value and not raw.FPDFAnnot_GetFormFieldFlags(form, widget) & PASSWORD_FIELD:
                extras.field_values.append((value, box))


def _text(getter: Callable[..., int], *arguments: Any) -> str:
    size = getter(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(ctypes.c_ushort)), size)
    return buffer.raw[:-2].decode("utf-16-le", "replace")


def flatten(page: pdfium.PdfPage) -> None:
    """Draw annotations into the page in memory, so that their text joins its text layer."""
    for annotation in annotations(page):
        if (flags := raw.FPDFAnnot_GetFlags(annotation)) & NOT_SHOWN:  # flattening knows only one
            raw.FPDFAnnot_SetFlags(annotation, flags | raw.FPDF_ANNOT_FLAG_HIDDEN)
    # Flattening overlooks inherited boxes, and draws markup only once that has been rendered.
    visible = page.get_bbox()
    page.set_mediabox(*visible)
    page.set_cropbox(*visible)
    page.render(scale=8 / max(page.get_size())).close()
    raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
