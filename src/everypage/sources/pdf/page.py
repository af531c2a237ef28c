"""One PDF page as a sheet, drawn by PDFium."""

import ctypes
import math
from collections.abc import Collection, Iterator
from ctypes import c_int, c_void_p
from functools import cached_property
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL.Image import Image

from everypage.model import limits
from everypage.model.geometry import Box
from everypage.model.pixels import Integers, Picture, Tagged
from everypage.sources.pdf import forms
from everypage.sources.pdf.calls import unchecked
from everypage.sources.pdf.fonts import Fonts
from everypage.sources.pdf.links import links
from everypage.sources.pdf.objects import objects_on, painting_of, upright_rotation
from everypage.sources.pdf.structure import view_of
from everypage.sources.pdf.tags import tags_by_content
from everypage.sources.pdf.text import text_layer
from everypage.sources.sheet import Extras, PageError, Painting, TextLayer

DRAWING_SCALE = 240 / 72  # outlines and type have no resolution of their own
FINEST_SCALE = 600 / 72
BILEVEL = {"CCITTFaxDecode", "JBIG2Decode"}
SCAN_SHARE = 0.25  # of a page, under pictures
TELLING_SHARE = 0.01  # of a page; a smaller picture, such as a logo, does not set the resolution

_content_number = unchecked(raw.FPDFPageObj_GetMarkedContentID, c_int, c_void_p)
_set_active = unchecked(raw.FPDFPageObj_SetIsActive, c_int, c_void_p, c_int)


class _Placed(NamedTuple):
    share: float  # of the page
    scale: float  # pixels a point
    box: Box


class PdfSheet:
    def __init__(
        self,
        document: pdfium.PdfDocument,
        fonts: Fonts,
        index: int,
        unit: float,
        switched_off: Collection[int],
        may_have_layers: bool,
    ) -> None:
        """`switched_off` are the annotations on layers that are off, which PDFium would draw."""
        self._fonts, self._may_have_layers = fonts, may_have_layers
        self._page, self.extras = document[index], Extras()
        self._unit = unit
        self.width, self.height = (round(side * unit, 2) for side in self._page.get_size())
        self.to_view = view_of(self._page.get_bbox(), self._page.get_rotation(), unit)
        forms.hide(self._page, switched_off)
        self.extras.links += links(self._page, self._shown)
        if forms.has_drawn_annotations(self._page):
            forms.note_comments(self._page, self._shown, self.extras)
            forms.note_fields(self._page, self._shown, self.extras)
            forms.flatten(self._page)
            self._page.close()
            self._page = document[index]
        self._runs: list[int] = []
        self._layer: TextLayer | None = None

    def _shown(self, left: float, bottom: float, right: float, top: float) -> Box:
        xs, ys = np.sort(self.to_view @ [[left, right], [bottom, top], [1, 1]]).round(2).tolist()
        return Box(xs[0], ys[0], xs[1], ys[1]).within(self.width, self.height)

    def text_layer(self) -> TextLayer | None:
        try:
            text_page = self._upright_text()
        except pdfium.PdfiumError:
            return None  # so the page is recognised instead
        found = text_layer(text_page.raw, self.to_view, self._fonts)
        text_page.close()
        if not found:
            return None
        self._layer, self._runs = found[0], found[1].tolist()
        return self._layer

    def _upright_text(self) -> pdfium.PdfTextPage:
        """PDFium parts words in the wrong places where they run up or down the page as shown."""
        objects, kinds = self._objects
        shown, upright = (
            self._page.get_rotation(),
            upright_rotation(objects[kinds == raw.FPDF_PAGEOBJ_TEXT]),
        )
        if upright in (None, shown):
            return self._page.get_textpage()
        self._page.set_rotation(upright)
        try:
            return self._page.get_textpage()
        finally:
            self._page.set_rotation(shown)

    def tags(self) -> Tagged:
        if not self._layer or not (tags := tags_by_content(self._page)):
            return Tagged()
        own = list(map(tags.get, map(_content_number, self._runs)))
        return Tagged(list(filter(None, own)), self._layer.run_boxes[list(map(bool, own))])

    def run_labels(self, prefix: str) -> list[int]:
        """Return the number in each run's marked-content name that starts so, or else -1."""
        return [_label(ctypes.cast(run, raw.FPDF_PAGEOBJECT), prefix) for run in self._runs]

    @cached_property
    def _objects(self) -> tuple[Integers, Integers]:
        return objects_on(self._page.raw)

    @cached_property
    def _drawn(self) -> list[tuple[int, int]]:
        """The type and address of each top-level object that is not text."""
        objects, kinds = self._objects
        is_drawn = kinds != raw.FPDF_PAGEOBJ_TEXT
        return list(zip(kinds[is_drawn].tolist(), objects[is_drawn].tolist(), strict=True))

    def painting(self) -> Painting | None:
        if self._may_have_layers or forms.has_drawn_annotations(self._page):
            return None
        runs, size = np.array(self._runs, np.uintp), (self.width, self.height)
        return painting_of(*self._objects, runs, self.to_view, size)

    def has_drawing(self) -> bool:
        return bool(self._drawn) or forms.has_drawn_annotations(self._page)

    @cached_property
    def _images(self) -> list[_Placed]:
        return list(self._measured_images())

    def _image_objects(self) -> Iterator[pdfium.PdfImage]:
        for kind, found in self._drawn:
            if kind in (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM):
                drawn = pdfium.PdfObject(ctypes.cast(found, raw.FPDF_PAGEOBJECT), self._page)
                is_form = kind == raw.FPDF_PAGEOBJ_FORM
                yield from (
                    self._page.get_objects([raw.FPDF_PAGEOBJ_IMAGE], form=drawn)
                    if is_form
                    else [drawn]
                )

    def _measured_images(self) -> Iterator[_Placed]:
        for image in self._image_objects():
            columns, rows = image.get_px_size()
            if columns * rows > limits.IMAGE_PIXELS:
                message = (
                    f"This page holds a picture of {columns:,} x {rows:,} pixels and the limit is "
                    f"{limits.IMAGE_PIXELS:,}."
                )
                raise PageError("too-large", message)
            matrix, form = image.get_matrix(), image.container
            while form:
                matrix, form = matrix.multiply(form.get_matrix()), form.container
            across = math.hypot(matrix.a, matrix.b) * self._unit
            down = math.hypot(matrix.c, matrix.d) * self._unit
            if across > 0 and down > 0:
                share = across * down / (self.width * self.height)
                box = self._shown(*matrix.on_rect(0, 0, 1, 1))
                yield _Placed(share, max(columns / across, rows / down), box)

    def has_scan(self) -> bool:
        return sum(image.share for image in self._images) > SCAN_SHARE

    def picture_boxes(self) -> list[Box]:
        return [image.box for image in self._images]

    def own_scale(self) -> float:
        covered = 0.0
        for share, scale, _ in sorted(self._images, key=lambda image: -image.scale):
            if (covered := covered + share) > TELLING_SHARE:
                # A coarse background may lie under fine outlines or type.
                alone = (
                    len(self._drawn) == 1
                    and not self._runs
                    and self._drawn[0][0] == raw.FPDF_PAGEOBJ_IMAGE
                )
                return min(FINEST_SCALE, scale if alone or scale > 1.9 else DRAWING_SCALE)
        return DRAWING_SCALE

    @cached_property
    def _may_have_colour(self) -> bool:
        """A page that is one bilevel scan has none, and draws faster as grey."""
        if any(kind != raw.FPDF_PAGEOBJ_IMAGE for kind, _ in self._drawn):
            return True
        return any(not BILEVEL & set(image.get_filters()) for image in self._image_objects())

    def picture(
        self,
        scale: float,
        box: Box | None = None,
        hiding: Collection[int] = (),
        colour: bool = False,
    ) -> Picture:
        enlarged = any(own < scale * 0.99 or own > scale * 1.01 for _, own, _ in self._images)
        width, height = max(1, round(self.width * scale)), max(1, round(self.height * scale))
        left, top, right, bottom = (
            (round(edge * scale) for edge in box) if box else (0, 0, width, height)
        )
        rows, columns = max(1, bottom - top), max(1, right - left)
        colour = colour and self._may_have_colour
        pixels = np.full((rows, columns, 3) if colour else (rows, columns), 255, np.uint8)
        kind = raw.FPDFBitmap_BGR if colour else raw.FPDFBitmap_Gray
        start = ctypes.c_void_p(pixels.ctypes.data)
        bitmap = raw.FPDFBitmap_CreateEx(columns, rows, kind, start, pixels.strides[0])
        hidden = [self._runs[run] for run in hiding]
        if hidden and len(hidden) == len(self._runs):
            objects, kinds = self._objects
            hidden = list({*hidden, *objects[kinds == raw.FPDF_PAGEOBJ_TEXT].tolist()})
        flags = raw.FPDF_ANNOT | (0 if enlarged else raw.FPDF_RENDER_NO_SMOOTHIMAGE)
        flags |= raw.FPDF_REVERSE_BYTE_ORDER if colour else 0
        list(map(_set_active, hidden, repeat(0)))
        raw.FPDF_RenderPageBitmap(bitmap, self._page, -left, -top, width, height, 0, flags)
        list(map(_set_active, hidden, repeat(1)))
        raw.FPDFBitmap_Destroy(bitmap)
        return Picture(pixels, scale, left / scale, top / scale)

    def for_people(self, scale: float) -> Image:
        return self._page.render(scale=scale * self._unit).to_pil().convert("RGB")  # type: ignore[no-any-return]

    def close(self) -> None:
        self._page.close()


def _label(drawn: Any, prefix: str) -> int:
    for index in range(raw.FPDFPageObj_CountMarks(drawn)):
        buffer, size = (ctypes.c_ushort * 32)(), ctypes.c_ulong()
        raw.FPDFPageObjMark_GetName(raw.FPDFPageObj_GetMark(drawn, index), buffer, 64, size)
        name = bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")
        if name.startswith(prefix) and name[len(prefix) :].isdecimal():
            return int(name[len(prefix) :])
    return -1
