"""The values that an XFA form stores."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

import pikepdf
from pikepdf import Stream

from everypage.model import limits
from everypage.sources.pdf.filters import unpacked_size
from everypage.sources.pdf.structure import entry, listed


def xfa_values(pdf: pikepdf.Pdf) -> list[str] | None:
    """Return an XFA form's stored values as `name: value` lines, or None if it is no such form."""
    packets = listed(entry(pdf.Root, "/AcroForm", "/XFA"))
    if not packets:
        return [] if pdf.Root.get("/NeedsRendering") else None
    from defusedxml import DefusedXmlException, ElementTree

    named = {str(name): data for name, data in zip(packets[::2], packets[1::2], strict=False)}
    stream = named.get("datasets", packets[0])
    if (
        not isinstance(stream, Stream)
        or (unpacked_size(stream, limits.PAGE_CONTENT_BYTES) or 0) > limits.PAGE_CONTENT_BYTES
    ):
        return []
    try:
        root = ElementTree.fromstring(stream.read_bytes().strip())
    except ParseError, DefusedXmlException, pikepdf.PdfError:
        return []
    data = next((part for part in root.iter() if _local_name(part) == "data"), root)
    return list(_values(data))


def _local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _values(data: Element) -> Iterator[str]:
    waiting = [data]
    while waiting:
        element = waiting.pop()
        if len(element) and "xhtml" not in element[0].tag:
            waiting += reversed(element)
        elif value := " ".join(" ".join(element.itertext()).split()):
            is_picture = len(value) > 500 and len(value) / (1 + value.count(" ")) > 50
            yield f"{_local_name(element)}: {'(embedded data)' if is_picture else value}"
