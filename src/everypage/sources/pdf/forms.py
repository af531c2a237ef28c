"""Form fields and annotations: their stored values, and flattening them into the page."""

import ctypes
import re
from collections.abc import Callable, Collection, Iterator
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from everypage.model.geometry import Box
from everypage.model.records import Word
from everypage.model.wording import printable
from everypage.sources.sheet import Extras

UNDRAWN = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)
UNCOMMENTED = (*UNDRAWN, raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT)  # their text is drawn
LARGEST_OPTION_POINTS = 12.0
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
            extras.choices.append(Word("☒" if ticked else "☐", *box, 100.0, "native", size))
            extras.choice_boxes.append(box)
        elif kind == raw.FPDF_FORMFIELD_LISTBOX and (options := list(_options(form, widget))):
            extras.choices += _listed(options, box)
            extras.choice_boxes.append(box)
        elif kind == raw.FPDF_FORMFIELD_COMBOBOX:
            chosen = (label for label, is_chosen in _options(form, widget) if is_chosen)
            if value := next(chosen, "") or _text(raw.FPDFAnnot_GetFormFieldValue, form, widget):
                extras.field_values.append((value.strip(), box))
        elif kind == raw.FPDF_FORMFIELD_TEXTFIELD:
            value = _text(raw.FPDFAnnot_GetFormFieldValue, form, widget).strip()
            if value and not raw.FPDFAnnot_GetFormFieldFlags(form, widget) & PASSWORD_FIELD:
                extras.field_values.append((value, box))


def _options(form: Any, widget: Any) -> Iterator[tuple[str, bool]]:
    for at in range(raw.FPDFAnnot_GetOptionCount(form, widget)):
        label = _text(raw.FPDFAnnot_GetOptionLabel, form, widget, at)
        yield label, bool(raw.FPDFAnnot_IsOptionSelected(form, widget, at))


def _listed(options: list[tuple[str, bool]], box: Box) -> Iterator[Word]:
    """Set a list box's options in its box, a line each, whether or not it has scrolled to them."""
    size = min(LARGEST_OPTION_POINTS, (box.bottom - box.top) / len(options))
    for row, (label, is_chosen) in enumerate(options):
        text, top = f"{'☒' if is_chosen else '☐'} {printable(label)}", box.top + row * size
        step = min(size / 2, (box.x1 - box.x0) / len(text))
        for word in re.finditer(r"\S+", text):
            edges = (box.x0 + word.start() * step, top, box.x0 + word.end() * step, top + size)
            x0, y0, x1, y1 = (round(edge, 2) for edge in edges)
            yield Word(word[0], x0, y0, x1, y1, 100.0, "native", round(size, 2))


def note_comments(page: pdfium.PdfPage, shown: Callable[..., Box], extras: Extras) -> None:
    """Add what a viewer shows on a click, and hide the sticky notes' icons, which it explains."""
    for note in annotations(page):
        kind = raw.FPDFAnnot_GetSubtype(note)
        if kind in UNCOMMENTED or raw.FPDFAnnot_GetFlags(note) & NOT_SHOWN:
            continue
        raw.FPDFAnnot_GetRect(note, edges := raw.FS_RECTF())
        if text := " ".join(_text(raw.FPDFAnnot_GetStringValue, note, b"Contents").split()):
            box = shown(edges.left, edges.bottom, edges.right, edges.top)
            extras.comments.append((printable(text), box))
        if kind == raw.FPDF_ANNOT_TEXT:
            raw.FPDFAnnot_SetFlags(note, raw.FPDF_ANNOT_FLAG_HIDDEN)


def hide(page: pdfium.PdfPage, places: Collection[int]) -> None:
    for at, annotation in enumerate(annotations(page) if places else ()):
        if at in places:
            raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)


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
