"""Reads the web and mail addresses that parts of a page lead to."""

import ctypes
from collections.abc import Callable, Iterator

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from everypage.model.geometry import Box
from everypage.model.wording import followed


def links(page: pdfium.PdfPage, shown: Callable[..., Box]) -> Iterator[tuple[str, Box]]:
    """`shown` maps a PDF rectangle to the page."""
    place, link = ctypes.c_int(), raw.FPDF_LINK()
    while raw.FPDFLink_Enumerate(page, place, ctypes.byref(link)):
        action = raw.FPDFLink_GetAction(link)
        buffer = ctypes.create_string_buffer(raw.FPDFAction_GetURIPath(page.pdf, action, None, 0))
        raw.FPDFAction_GetURIPath(page.pdf, action, buffer, len(buffer))
        if not (target := followed(buffer.value)):
            continue
        quad, edges = raw.FS_QUADPOINTSF(), raw.FS_RECTF()
        lines = raw.FPDFLink_CountQuadPoints(link)
        for at in range(lines):
            raw.FPDFLink_GetQuadPoints(link, at, quad)
            xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
            yield target, shown(min(xs), min(ys), max(xs), max(ys))
        if not lines and raw.FPDFLink_GetAnnotRect(link, edges):
            yield target, shown(edges.left, edges.bottom, edges.right, edges.top)
